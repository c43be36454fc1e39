sources += files(
  'agent.cc',
  'approval_session.cc',
  'approval_store.cc',
  'launch.cc',
)
subdir('hooks')
subdir('install')
subdir('mcp')
subdir('shell')
