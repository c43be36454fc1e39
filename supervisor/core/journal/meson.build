sources += files(
  'checkpoints.cc',
  'entry_io.cc',
  'file_bytes.cc',
  'hold.cc',
  'journal.cc',
  'keeper.cc',
  'line_diff.cc',
  'tree.cc',
)
subdir('edits')
subdir('format')
subdir('provenance')
