sources += files(
  'death_stamp.cc',
  'record.cc',
  'store.cc',
)
