sources += files(
  'amounts.cc',
  'cursor_files.cc',
  'fields.cc',
  'formats.cc',
  'keys.cc',
  'path_entries.cc',
  'pattern_typos.cc',
  'reader.cc',
  'secret_entries.cc',
)
