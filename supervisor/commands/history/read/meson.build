sources += files(
  'areas.cc',
  'contents.cc',
  'history.cc',
  'history_builder.cc',
  'journal_file.cc',
  'journal_v1.cc',
  'span.cc',
)
