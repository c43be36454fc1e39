#include "core/policy/secrets/secret_policy.h"

#include <fnmatch.h>

#include <algorithm>
#include <optional>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "core/policy/builtin.h"

namespace cordon {
namespace {

// A server may resolve these after the path has been judged.
bool HasDotSegment(absl::string_view path) {
  return absl::StrContains(path, "/..") || absl::StrContains(path, '\\');
}

bool IsInRepository(absl::string_view path, absl::string_view repository) {
  if (!absl::ConsumePrefix(&path, repository)) return false;
  absl::ConsumePrefix(&path, ".git");
  return absl::StartsWith(path, "/") && !HasDotSegment(path);
}

bool OnlyReads(absl::string_view method) {
  return method == "GET" || method == "HEAD" || method == "OPTIONS";
}

// For something that `--push branches` asks about.
Verdict HoldPush(const Setting<PushMode>& mode, const char* rule,
                 absl::string_view reason) {
  Verdict verdict = {Outcome::kAllow, rule, mode.source, std::string(reason)};
  if (mode.value == PushMode::kAllow) return verdict;
  verdict.outcome =
      mode.value == PushMode::kDeny ? Outcome::kDeny : Outcome::kAsk;
  if (mode.source.level != Level::kTeam) verdict.remedy = "--push allow";
  return verdict;
}

bool IsDefaultBranch(const std::string& name, absl::string_view announced) {
  // Servers on some file systems take one letter case for another.
  return announced == kNoDefaultBranch
             ? BuiltinPolicies()["logins"]["git"]["default_branches"].Contains(
                   name)
             : absl::EqualsIgnoreCase(name, announced);
}

}  // namespace

bool IsLoopbackHost(absl::string_view host) {
  const std::optional<IpAddress> address = IpAddress::Parse(host);
  return host == "localhost" ||
         (address && address->scope() == IpAddress::Scope::kLoopback);
}

bool IsSecretHost(const Credential& credential,
                  const Destination& destination) {
  std::vector<std::string> names = {"localhost", "127.0.0.1", "::1"};
  if (std::find(names.begin(), names.end(), destination.host) == names.end()) {
    names = {destination.host};
  }
  for (const DomainPattern& pattern : credential.hosts) {
    for (const std::string& name : names) {
      if (pattern.Matches({name, destination.port})) return true;
    }
  }
  return false;
}

Verdict JudgeSecretUse(const Credential& credential, absl::string_view path) {
  const std::vector<std::string>& repositories = credential.repositories;
  if (repositories.empty() ||
      std::any_of(repositories.begin(), repositories.end(),
                  [path](const std::string& repository) {
                    return IsInRepository(path, repository);
                  })) {
    return {Outcome::kAllow, secret_rule::kUse, credential.source};
  }
  return {Outcome::kDeny, secret_rule::kScope, credential.source,
          "the login is only for the remotes that the project had when the "
          "run started; for another, run `git remote add` outside Cordon and "
          "start again"};
}

Verdict SecretUnavailableVerdict(const Credential& credential,
                                 absl::string_view why) {
  return {Outcome::kDeny, secret_rule::kUnavailable, credential.source,
          std::string(why)};
}

Verdict JudgeSigning(const Source& source) {
  return {Outcome::kAllow, secret_rule::kUse, source};
}

Verdict HelperRefusalVerdict(const std::string& rule, const Source& source,
                             const std::string& reason) {
  return {Outcome::kDeny, rule, source, reason};
}

Carrier ChooseCarrier(Opening opening, absl::string_view host,
                      Credential::Kind kind) {
  if (opening == Opening::kTls ||
      (opening == Opening::kHttp && IsLoopbackHost(host))) {
    return Carrier::kSecretsHelper;
  }
  // The relay would not see whose key a request carries.
  return kind == Credential::Kind::kApiKey && opening != Opening::kServerFirst
             ? Carrier::kNone
             : Carrier::kRelay;
}

Verdict UnencryptedApiVerdict(const Source& source) {
  return {Outcome::kDeny, secret_rule::kProtocol, source,
          "the agent's API is reached only over TLS"};
}

Verdict JudgeRefUpdate(const Setting<PushMode>& mode, const RefUpdate& update,
                       absl::string_view default_branch, Ancestry ancestry) {
  const bool exists = !update.old_id.empty();
  if (update.new_id.empty()) {
    return HoldPush(mode, secret_rule::kDelete, "it deletes the reference");
  }
  if (absl::StartsWith(update.name, "refs/tags/")) {
    return HoldPush(mode, secret_rule::kTag, "it is a tag");
  }
  if (!absl::StartsWith(update.name, "refs/heads/")) {
    return HoldPush(mode, secret_rule::kOtherReference, "it is not a branch");
  }
  if (exists && ancestry != Ancestry::kFastForward) {
    return HoldPush(mode, secret_rule::kForce,
                    ancestry == Ancestry::kRewrite
                        ? "it is forced, and drops commits from the remote"
                        : "it may be forced: its history cannot be read");
  }
  if (IsDefaultBranch(update.name, default_branch)) {
    return HoldPush(mode, secret_rule::kDefaultBranch,
                    "it is the default branch");
  }
  if (exists && default_branch == kUnknownDefaultBranch) {
    return HoldPush(mode, secret_rule::kDefaultBranch,
                    "the server did not say which branch is its default");
  }
  if (mode.value <= PushMode::kBranches) {
    return {Outcome::kAllow, secret_rule::kPush, mode.source};
  }
  Verdict verdict =
      HoldPush(mode, secret_rule::kPush,
               mode.value == PushMode::kAsk ? "every push needs approval"
                                            : "pushing is switched off");
  if (!verdict.remedy.empty()) verdict.remedy = "--push branches";
  return verdict;
}

Verdict JudgeSshLogin(const Setting<PushMode>& mode) {
  return HoldPush(mode, secret_rule::kLogin,
                  "a direct login could push anything unseen; git needs none "
                  "while GIT_SSH_COMMAND stays as Cordon set it");
}

bool IsSensitiveGithubCall(absl::string_view method, absl::string_view path,
                           const std::vector<std::string>& mutations) {
  if (OnlyReads(method)) return false;
  if (HasDotSegment(path)) return true;
  const BuiltinNode& github = BuiltinPolicies()["logins"]["github"];
  if (method == "POST" && (path == "/graphql" || path == "/api/graphql")) {
    return !std::all_of(mutations.begin(), mutations.end(),
                        [&github](const std::string& name) {
                          return github["routine_mutations"].Contains(name);
                        });
  }
  // GitHub Enterprise Server has its API below this.
  absl::ConsumePrefix(&path, "/api/v3");
  const std::string call = absl::StrCat(method, " ", path);
  const BuiltinNode& routine = github["routine_calls"];
  return std::none_of(routine.begin(), routine.end(), [&](const auto& glob) {
    // Built-in texts are string literals, so they end in a NUL.
    return fnmatch(glob.text().data(), call.c_str(), FNM_PATHNAME) == 0;
  });
}

bool WritesReference(absl::string_view method, absl::string_view path) {
  return !OnlyReads(method) && (absl::StrContains(path, "/refs/heads/") ||
                                absl::StrContains(path, "/refs/tags/"));
}

Verdict JudgeSensitiveCall(const Setting<PushMode>& mode) {
  return HoldPush(mode, secret_rule::kApi,
                  "the call can merge, delete, or change a repository or its "
                  "settings");
}

}  // namespace cordon
