sources += files(
  'environment_policy_test.cc',
  'file_deletion_test.cc',
  'file_hiding_test.cc',
  'file_moves_test.cc',
  'file_policy_test.cc',
  'fixed_verdicts_test.cc',
  'special_files_test.cc',
)
