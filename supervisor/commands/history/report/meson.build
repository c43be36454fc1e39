sources += files(
  'diff.cc',
  'diff_patch.cc',
  'report.cc',
  'report_format.cc',
)
