sources += files(
  'secret_policy.cc',
  'secret_value.cc',
  'ssh_policy.cc',
)
