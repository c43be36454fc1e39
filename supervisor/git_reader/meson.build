sources += files(
  'commit_graph.cc',
  'files.cc',
  'index.cc',
  'index_flags.cc',
  'object.cc',
  'object_set.cc',
  'object_store.cc',
  'pack.cc',
  'refs.cc',
  'requests.cc',
)
private_programs += {
  'cordon-git-reader': {
    'sources': files('main.cc'),
    'dependencies': [dependency('libcrypto'), dependency('zlib')],
  },
}
