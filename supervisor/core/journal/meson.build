sources += files(
  'backup_writer.cc',
  'checkpoints.cc',
  'entry_io.cc',
  'file_bytes.cc',
  'hold.cc',
  'journal.cc',
  'line_diff.cc',
  'tree.cc',
)
subdir('edits')
subdir('format')
subdir('provenance')
