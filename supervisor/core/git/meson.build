sources += files(
  'configured_paths.cc',
  'history.cc',
  'index.cc',
  'layout.cc',
  'reader.cc',
  'repositories.cc',
  'stored_contents.cc',
  'users_versions.cc',
)
