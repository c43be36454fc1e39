sources += files(
  'bubblewrap.cc',
  'command_image.cc',
  'early_sandbox.cc',
  'init.cc',
  'init_protocol.cc',
  'namespaces.cc',
  'sandbox.cc',
  'start_command.cc',
  'subreaper.cc',
)
