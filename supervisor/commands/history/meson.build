sources += files(
  'after_run.cc',
  'retention.cc',
)
subdir('read')
subdir('report')
subdir('undo')
