sources += files(
  'close_edits.cc',
  'open_edits.cc',
  'tracker.cc',
  'writers.cc',
)
