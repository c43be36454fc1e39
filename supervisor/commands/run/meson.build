sources += files(
  'inner_run.cc',
  'run_confined.cc',
)
