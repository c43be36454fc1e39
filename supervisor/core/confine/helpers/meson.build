sources += files(
  'helper_process.cc',
  'helper_sandbox.cc',
)
