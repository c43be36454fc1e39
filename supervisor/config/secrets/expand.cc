#include "config/secrets/expand.h"

#include <csignal>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "config/profiles/profile.h"
#include "config/secrets/plan_builder.h"
#include "config/secrets/preset.h"
#include "core/base/files.h"
#include "core/base/nesting.h"
#include "core/base/path.h"
#include "core/policy/secrets/secret_value.h"

namespace cordon::config {
namespace {

// Lists the variables that hold placeholders, inside a run.
constexpr char kPlaceholdersVariable[] = "CORDON_SECRETS";

constexpr char kTokenExample[] = "Aa0Zz0Aa0Zz0Aa0Zz0Aa0Zz0Aa0Zz0Aa0Zz0Aa0Z";

absl::Status AddNamedSecret(PlanBuilder& builder, const SecretRule& rule,
                            const Source& source,
                            Credential::Kind kind = Credential::Kind::kToken) {
  Credential credential = {.name = rule.name,
                           .source = source,
                           .kind = kind,
                           .command = rule.command};
  if (!rule.file.empty()) {
    ASSIGN_OR_RETURN(credential.value,
                     ReadFile(rule.file, 2 * kMaxSecretBytes));
  } else if (rule.command.empty()) {
    credential.value = GetEnv(rule.name.c_str());
    if (credential.value.empty()) {
      return absl::NotFoundError(
          "the variable is not set, and no settings name a file or a command "
          "for it");
    }
  }
  const absl::StatusOr<std::string> placeholder =
      builder.Add(std::move(credential), rule.hosts, rule.name, kTokenExample);
  if (!placeholder.ok()) {
    return Annotate(placeholder.status(),
                    rule.file.empty() ? "the variable" : rule.file);
  }
  builder.plan().variables[rule.name] = *placeholder;
  return absl::OkStatus();
}

absl::Status AddAgentKeys(PlanBuilder& builder, const Source& source) {
  const std::string& profile = builder.rules().profile;
  std::vector<std::string> unset;
  const std::vector<ApiKey> keys = ApiKeysOf(profile);
  for (const ApiKey& key : keys) {
    if (GetEnv(key.variable.c_str()).empty()) {
      unset.push_back(key.variable);
      continue;
    }
    RETURN_IF_ERROR(Annotate(AddNamedSecret(builder, {key.variable, {key.host}},
                                            source, Credential::Kind::kApiKey),
                             key.variable));
  }
  if (unset.size() < keys.size()) return absl::OkStatus();
  if (profile.empty()) {
    return absl::NotFoundError("the command is no known agent; add --profile");
  }
  return absl::NotFoundError(absl::StrCat(
      "the profile ", profile, " has no API key", unset.empty() ? "" : " in ",
      absl::StrJoin(unset, " or "),
      "; a login that the agent keeps in a file, as with OAuth, is not "
      "covered"));
}

absl::Status AddPreset(PlanBuilder& builder, Preset preset,
                       const Source& source) {
  switch (preset) {
    case Preset::kNpm:
      return AddNpmLogins(builder, source);
    case Preset::kGit:
      return AddGitLogins(builder, source);
    case Preset::kGithub:
      return AddGithubLogin(builder, source);
    case Preset::kSsh:
      return AddSshKeys(builder, source);
    case Preset::kGpg:
      return AddGpgKeys(builder, source);
    case Preset::kAgent:
      break;
  }
  return AddAgentKeys(builder, source);
}

absl::Status AddAllSecrets(PlanBuilder& builder) {
  std::map<Preset, Source> presets;
  std::map<std::string, Setting<SecretRule>> named;
  for (const auto& [rule, source] : builder.rules().secrets.use) {
    if (rule.is_preset()) {
      presets[PresetNamed(rule.name).value()] = source;
      continue;
    }
    const auto [entry, is_new] = named.insert({rule.name, {rule, source}});
    if (is_new) continue;
    SecretRule& merged = entry->second.value;
    merged.hosts.insert(merged.hosts.end(), rule.hosts.begin(),
                        rule.hosts.end());
    if (rule.file.empty() && rule.command.empty()) continue;
    merged.file = rule.file;
    merged.command = rule.command;
  }
  for (const auto& [name, rule] : named) {
    RETURN_IF_ERROR(Annotate(AddNamedSecret(builder, rule.value, rule.source),
                             "secret " + name));
  }
  for (const auto& [preset, source] : presets) {
    const absl::Status status = AddPreset(builder, preset, source);
    // Settings apply to every project, and most have only some of the logins.
    if (absl::IsNotFound(status) && source.level != Level::kFlags) continue;
    RETURN_IF_ERROR(Annotate(
        status,
        absl::StrCat("secret ", kPresetNames[static_cast<int>(preset)])));
  }
  return absl::OkStatus();
}

// The outer run's supervisor serves a run inside it, and has all the secrets
// that there will be.
absl::Status KeepPlaceholders(const std::string& lent, Rules& rules) {
  const std::set<std::string> names =
      absl::StrSplit(lent, ',', absl::SkipEmpty());
  for (const auto& [rule, source] : rules.secrets.use) {
    if (source.level == Level::kFlags && !rule.is_preset() &&
        !names.contains(rule.name)) {
      return absl::FailedPreconditionError(absl::StrCat(
          "secret ", rule.name, ": give it to the outermost run instead"));
    }
  }
  for (const std::string& name : names)
    rules.environment.pass.push_back({name});
  return absl::OkStatus();
}

}  // namespace

absl::Status ExpandSecrets(Rules& rules) {
  const std::string lent = GetEnv(kPlaceholdersVariable);
  if (rules.secrets.use.empty() && lent.empty()) return absl::OkStatus();
  if (IsInsideRun()) return KeepPlaceholders(lent, rules);
  std::signal(SIGCHLD, SIG_DFL);  // Or no command's status could be read.
  PlanBuilder builder(rules);
  RETURN_IF_ERROR(AddAllSecrets(builder));
  SecretPlan& plan = builder.plan();
  if (plan.credentials.empty() && !plan.ssh && !plan.gpg)
    return absl::OkStatus();
  std::vector<std::string> names;
  for (const auto& [name, value] : plan.variables) {
    if (absl::c_any_of(plan.credentials,
                       [&value = value](const Credential& credential) {
                         return credential.placeholder == value;
                       })) {
      names.push_back(name);
    }
  }
  plan.variables[kPlaceholdersVariable] = absl::StrJoin(names, ",");
  if (!plan.credentials.empty()) RETURN_IF_ERROR(AddTrustStores(builder));

  // It must exist before the Landlock ruleset is built.
  const std::string parent(Dirname(plan.directory));
  RETURN_IF_ERROR(MakeDirectories(parent));
  const Source& source = rules.secrets.use.front().source;
  rules.files.readable.push_back({parent, source});
  rules.files.protect.push_back({parent, source});
  rules.files.quiet_writes.push_back({parent, source});
  rules.secrets.plan = std::make_shared<SecretPlan>(std::move(plan));
  return absl::OkStatus();
}

absl::Status CheckHoldsNoValue(const Rules& rules,
                               const std::vector<std::string>& words) {
  if (rules.secrets.plan == nullptr) return absl::OkStatus();
  for (const Credential& credential : rules.secrets.plan->credentials) {
    const auto holds_value = [&credential](const std::string& word) {
      return absl::StrContains(word, credential.value);
    };
    if (credential.value.empty() || absl::c_none_of(words, holds_value))
      continue;
    return absl::InvalidArgumentError(
        absl::StrCat("secret ", credential.name,
                     ": its value is in the command line, where the run could "
                     "read it; have the "
                     "run's own shell expand the variable, with single quotes: "
                     "sh -c '...'"));
  }
  return absl::OkStatus();
}

}  // namespace cordon::config
