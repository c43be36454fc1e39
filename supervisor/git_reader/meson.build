git_reader_needs = [dependency('libcrypto'), dependency('zlib')]
git_reader = declare_dependency(
  dependencies: git_reader_needs,
  link_with: static_library(
    'git_reader',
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
    dependencies: [supervisor, precompiled['cold'], git_reader_needs],
    override_options: off_the_hot_path,
  ),
)
private_programs += {
  'cordon-git-reader': {'sources': files('main.cc'), 'dependencies': git_reader},
}
