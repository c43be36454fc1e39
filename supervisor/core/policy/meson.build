sources += files(
  'builtin.cc',
  'environment_policy.cc',
  'glob.cc',
  'limit_rules.cc',
  'limit_verdicts.cc',
  'masking.cc',
  'narrowing.cc',
  'pattern_list.cc',
  'rule_id.cc',
  'syscall_verdicts.cc',
  'verdict.cc',
)
subdir('files')
subdir('network')
subdir('git')
subdir('secrets')
