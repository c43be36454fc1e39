sources += files(
  'caller.cc',
  'caller_actor.cc',
  'caller_cache.cc',
  'ipc_objects.cc',
  'own_terminals.cc',
  'process_targets.cc',
)
