sources += files(
  'ceiling.cc',
  'load.cc',
  'merge.cc',
  'run_mode.cc',
  'shown_warnings.cc',
  'sources.cc',
)
subdir('edit')
subdir('profiles')
subdir('recipes')
subdir('settings')
subdir('syntax')
subdir('trust')
subdir('live')
subdir('secrets')
