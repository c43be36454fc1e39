sources += files(
  'descriptors.cc',
  'resolver.cc',
)
