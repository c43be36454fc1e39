sources += files(
  'make_room.cc',
  'plan.cc',
  'plan_groups.cc',
  'plan_sources.cc',
  'reflog.cc',
  'restore.cc',
  'undo.cc',
  'undo_record.cc',
)
