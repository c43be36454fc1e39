sources += files(
  'caller_test.cc',
  'decoder_test.cc',
  'kernel_coverage_test.cc',
  'resolver_test.cc',
)
