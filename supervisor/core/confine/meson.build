sources += files(
  'capabilities.cc',
  'confinement.cc',
  'confinement_plan.cc',
  'filter.cc',
  'host_probes.cc',
  'landlock.cc',
  'masked_view.cc',
  'read_grants.cc',
)
subdir('helpers')
subdir('init')
