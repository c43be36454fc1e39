# What targets need beyond the supervisor.
fuzz_dependencies = [git_reader, secrets_relay]

# Each has NAME_fuzz.cc and seeds/NAME.
fuzz_targets = [
  'config_edit',
  'config',
  'control',
  'dns_message',
  'domain_pattern',
  'event',
  'git_config',
  'git_index',
  'hook_input',
  'hook_settings',
  'http_head',
  'instruction',
  'journal',
  'mcp_session',
  'model_reply',
  'pattern_list',
  'screen_modes',
  'secret_formats',
  'secret_request',
  'secret_response',
  'shell',
  'shell_state',
  'shim_request',
  'tls_hello',
]
