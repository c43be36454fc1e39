# `cordon` starts for every command that an agent runs, and each shared library
# costs it time, so it links these statically.
core_needs = [dependency('absl_statusor', static: true, include_type: 'system')]
static_names = ['libseccomp']
if core_needs[0].type_name() != 'internal'  # The wrap's one library has them all.
  static_names += [
    'absl_flat_hash_map',
    'absl_flat_hash_set',
    'absl_str_format',
    'absl_time',
  ]
endif
foreach name : static_names
  core_needs += dependency(name, static: true, include_type: 'system')
endforeach
foreach name : ['nlohmann_json', 'threads', 'dl']
  core_needs += dependency(name, include_type: 'system')
endforeach

linked = core_needs + [
  dependency('ncursesw', static: true, include_type: 'system'),
  dependency('yaml-cpp', static: true, include_type: 'system'),
  dependency('CLI11', include_type: 'system'),
]
# These are loaded on first use.
foreach name : ['libcurl', 'libidn2', 'libpsl']
  linked += dependency(name, include_type: 'system').partial_dependency(
    compile_args: true,
  )
endforeach

# For code that no brokered call passes through, -O2 only lengthens the build.
off_the_hot_path = get_option('optimization') == '0' ? [] : ['optimization=1']

if get_option('tests')
  gmock = dependency('gmock_main', include_type: 'system')
  # Tests spend their time compiling, not running.
  quickly = {'override_options': ['optimization=0'], 'cpp_args': ['-U_FORTIFY_SOURCE']}
endif
subdir('precompiled')

# Each folder is one translation unit, and lists its files in `sources`.
folders = {
  'core/base': [],
  'core/policy': [],
  'core/git': off_the_hot_path,
  'core/events': [],
  'core/terminal': off_the_hot_path,
  'core/approval': off_the_hot_path,
  'core/journal': [],
  'core/confine': off_the_hot_path,
  'core/broker': [],
  'core/net': off_the_hot_path,
  'core/secrets': off_the_hot_path,
  'core/limits': off_the_hot_path,
  'core/filters': off_the_hot_path,
  'core/run': off_the_hot_path,
  'relay': off_the_hot_path,
  'config': off_the_hot_path,
  'modes': off_the_hot_path,
  'agents': off_the_hot_path,
  'commands': off_the_hot_path,
  'commands/run': off_the_hot_path,
  'cli': off_the_hot_path,
}

# Programs that only Cordon starts. A folder adds one as
# {NAME: {'sources': ..., 'dependencies': ...}}.
private_programs = {}

includes = include_directories('.', '..')
core_parts = [
  static_library('builtin', builtin_policies, include_directories: includes),
]
outside_core = []
foreach folder, options : folders
  sources = []
  subdir(folder)
  part = static_library(
    folder.underscorify(),
    sources,
    include_directories: includes,
    dependencies: [linked, precompiled[options == [] ? 'hot' : 'cold']],
    override_options: options,
  )
  if folder.startswith('core/')
    core_parts += part
  else
    outside_core += part
  endif
endforeach

precompiled_filters = files('core/filters/none.cc')
if meson.can_run_host_binaries()
  # This program links all of the core and nothing else of Cordon's, so the build
  # fails if the core calls out of itself.
  precompiled_filters = custom_target(
    output: 'precompiled_filters.cc',
    capture: true,
    command: executable(
      'print-filters',
      'core/filters/main.cc',
      precompiled_filters,
      include_directories: includes,
      link_whole: core_parts,
      link_args: '-Wl,--no-gc-sections',
      dependencies: core_needs,
      override_options: off_the_hot_path,
    ),
  )
endif

# The trusted core: all that runs with the user's rights during a run.
core = static_library(
  'core',
  precompiled_filters,
  include_directories: includes,
  link_whole: core_parts,
  dependencies: core_needs,
)

supervisor = declare_dependency(
  include_directories: includes,
  link_with: [core, outside_core],
  dependencies: linked,
  link_args: ['-static-libstdc++', '-static-libgcc'],
)

subdir('git_reader')
subdir('ui')
