sources += files(
  'exit_time_marker.cc',
  'record.cc',
  'store.cc',
)
