#include "config/secrets/plan_builder.h"

#include <optional>
#include <random>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "config/secrets/placeholder.h"
#include "core/base/files.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/base/waiter.h"
#include "core/git/repository.h"
#include "core/policy/builtin.h"
#include "core/policy/secrets/secret_value.h"
#include "core/secrets/user_command.h"

namespace cordon::config {
namespace {

// An active virtual environment puts the workspace on the PATH, where the run
// could leave a `gh` of its own for Cordon to start outside.
std::string TrustedPath(const FileRules& files) {
  std::vector<std::string> folders =
      absl::StrSplit(GetEnv("PATH") + ":/usr/bin:/bin", ':');
  std::erase_if(folders, [&files](const std::string& folder) {
    return !absl::StartsWith(folder, "/") ||
           RunCanWrite(files, NormalizePath(folder)) ||
           RunCanWrite(files, CanonicalPath(folder));
  });
  // An empty PATH would stand for the current directory.
  return folders.empty() ? "/dev/null" : absl::StrJoin(folders, ":");
}

}  // namespace

bool RunCanWrite(const FileRules& files, const std::string& path) {
  const auto holds = [&path](const Setting<std::string>& root) {
    return IsWithin(path, root.value);
  };
  if (holds({files.workspace}) || holds({files.dirs.cache}) ||
      absl::c_any_of(files.writable, holds) ||
      absl::c_any_of(files.agent_state, holds)) {
    return true;
  }
  std::vector<std::string> temp = BuiltinPolicies()["files"]["temp"].Strings();
  if (const std::string own = GetEnv("TMPDIR"); absl::StartsWith(own, "/")) {
    temp.push_back(CanonicalPath(own));
  }
  return absl::c_any_of(temp, [&](const std::string& root) {
    return holds({root}) &&
           !(IsWithin(files.dirs.home, root) && holds({files.dirs.home}));
  });
}

PlanBuilder::PlanBuilder(Rules& rules) : rules_(rules) {
  // Beside Cordon's state, which a run cannot read, and not in a temporary
  // folder, where it could put another socket under an allowed name.
  plan_.directory =
      absl::StrCat(rules.files.dirs.state, "-public/",
                   absl::Hex(std::random_device()(), absl::kZeroPad8));
  plan_.trusted_path = TrustedPath(rules.files);
  // Left to search, git could take files that an earlier run wrote for a bare
  // repository, and run the credential helper that they name.
  const std::optional<git::Layout> layout =
      git::Discover(rules.files.workspace);
  git_directory_ = layout ? layout->work_tree : "/";
}

std::string PlanBuilder::PathOf(absl::string_view file) const {
  return JoinPath(plan_.directory, file);
}

absl::StatusOr<std::string> PlanBuilder::Run(std::string script,
                                             std::vector<std::string> arguments,
                                             absl::string_view input) const {
  NullWaiter waiter;
  return secrets::RunUserCommand({std::move(script), std::move(arguments),
                                  git_directory_, plan_.trusted_path},
                                 input, waiter);
}

absl::StatusOr<std::string> PlanBuilder::Add(
    Credential credential, const std::vector<std::string>& hosts,
    absl::string_view seed, absl::string_view example) {
  if (credential.command.empty()) {
    ASSIGN_OR_RETURN(credential.value, CleanSecretValue(credential.value));
    example = credential.value;
  }
  credential.placeholder = MakePlaceholder(seed, example);
  for (const std::string& host : hosts) {
    ASSIGN_OR_RETURN(const DomainPattern pattern, DomainPattern::Parse(host));
    credential.hosts.push_back(pattern);
    AllowHost(pattern.ToString(), credential.source);
  }
  return plan_.credentials.emplace_back(std::move(credential)).placeholder;
}

void PlanBuilder::AllowHost(const std::string& pattern, Source source) {
  std::vector<Setting<std::string>>& allow = rules_.network.allow;
  const auto is_listed = [&](const auto& rule) {
    return rule.value == pattern;
  };
  if (rules_.modes.team_caps.network || absl::c_any_of(allow, is_listed))
    return;
  // An entry of the team's would become the whole allow list.
  if (source.level == Level::kTeam) source.level = Level::kUser;
  allow.push_back({pattern, std::move(source)});
  rules_.secrets.allowed.push_back(allow.back());
}

void PlanBuilder::AllowSocket(absl::string_view file, const Source& source) {
  rules_.network.sockets.push_back({PathOf(file), source});
  rules_.secrets.sockets.push_back(rules_.network.sockets.back());
}

void PlanBuilder::AddGitLogin(const std::string& url, const std::string& user,
                              const std::string& placeholder) {
  const std::string key = absl::StrCat("credential.", url, ".helper");
  // The empty value drops the user's own helpers, which cannot work inside and
  // would be asked to store the placeholder.
  plan_.git_config.emplace_back(key, "");
  plan_.git_config.emplace_back(
      key, absl::StrCat("!f() { cat >/dev/null; ",
                        ShellJoin({"printf", "username=%s\\npassword=%s\\n",
                                   user, placeholder}),
                        "; }; f"));
}

}  // namespace cordon::config
