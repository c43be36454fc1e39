sources += files(
  'decoder.cc',
  'filter_rules.cc',
  'kernel_coverage.cc',
  'metadata_decoder.cc',
  'syscall_table.cc',
)
