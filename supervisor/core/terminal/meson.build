sources += files(
  'dialog_loop.cc',
  'mode_restorer.cc',
  'pty.cc',
  'relay.cc',
  'screen_modes.cc',
  'submit_detector.cc',
  'terminal.cc',
  'user_terminal.cc',
)
