sources += files(
  'content_facts.cc',
  'file_versions.cc',
  'index_view.cc',
  'paused_rebase.cc',
  'staged_change.cc',
  'staging.cc',
)
