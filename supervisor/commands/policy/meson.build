sources += files(
  'export.cc',
  'judge_path.cc',
  'report.cc',
  'seatbelt.cc',
  'suggest.cc',
)
