sources += files(
  'dialog_loop_test.cc',
  'screen_modes_test.cc',
  'submit_detector_test.cc',
)
