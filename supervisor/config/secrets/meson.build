sources += files(
  'expand.cc',
  'git_logins.cc',
  'npmrc.cc',
  'placeholder.cc',
  'plan_builder.cc',
  'remotes.cc',
  'rule_syntax.cc',
  'signing_keys.cc',
  'trust_stores.cc',
)
