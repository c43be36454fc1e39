sources += files(
  'made_files.cc',
  'provenance.cc',
)
