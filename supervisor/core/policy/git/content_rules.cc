#include "core/policy/git/content_rules.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "core/base/path.h"
#include "core/policy/files/agent_settings.h"
#include "core/policy/git/config_rules.h"
#include "core/policy/git/git_dir.h"
#include "core/policy/git/scripts.h"

namespace cordon {
namespace {

Verdict PassByContent(const char* rule) { return {Outcome::kAllow, rule}; }

absl::string_view BytesOf(const std::optional<FileVersion>& version) {
  return version ? absl::string_view(version->bytes) : "";
}

// Such a file passes or not by what it says, whoever had it before.
bool IsJudgedByMeaning(const FileRules& rules, const Judgement& judgement) {
  return judgement.guard == Guard::kGitRunState ||
         IsMixedAgentSettings(rules, judgement.target);
}

git::HookMatch MatchHook(const Judgement& judgement, absl::string_view text) {
  // A listed path may be the directory that core.hooksPath names.
  return judgement.guard == Guard::kGitHook || judgement.guard == Guard::kListed
             ? git::MatchStandardHook(Basename(judgement.target), text)
             : git::HookMatch::kNo;
}

// Whether a `.git` file with this text leads to hooks and config that are
// guarded, now and later.
bool LeadsToGuardedGitDir(const std::string& path, absl::string_view text,
                          ContentFacts& facts) {
  if (!absl::ConsumePrefix(&text, "gitdir: ") ||
      !absl::ConsumeSuffix(&text, "\n") ||
      text.find_first_of({"\n\r\0", 3}) != absl::string_view::npos) {
    return false;
  }
  const std::string target = NormalizePath(JoinPath(Dirname(path), text));
  while (absl::ConsumePrefix(&text, "../")) {
  }
  // A link on the way could be pointed elsewhere later.
  return !absl::StrContains(text, "..") && !facts.LeadsThroughLink(target) &&
         facts.GuardOf(target + "/config") == Guard::kGitConfig &&
         facts.GuardOf(target + "/commondir") == Guard::kGitCommonDir &&
         facts.GuardOf(target + "/hooks/any") == Guard::kGitHook;
}

Verdict JudgeGitLink(const ContentChange& change, ContentFacts& facts) {
  const Judgement& judgement = change.judgement;
  const absl::string_view text = BytesOf(change.after);
  if (judgement.guard == Guard::kGitCommonDir
          ? text == kWorktreeCommonDir
          : LeadsToGuardedGitDir(judgement.target, text, facts)) {
    return PassByContent("git-pointer");
  }
  Verdict verdict = judgement.verdict;
  verdict.reason =
      "it would lead git to hooks and config that are not protected";
  return verdict;
}

bool IsVersionOfTheUsers(const ContentChange& change, ContentFacts& facts) {
  const std::string& path = change.judgement.target;
  if (change.after) {
    const auto is_same = [&](const FileVersion& version) {
      return change.after->IsSameAs(version);
    };
    const std::vector<FileVersion> earlier = facts.EarlierVersions(path);
    if ((change.before && is_same(*change.before)) ||
        std::any_of(earlier.begin(), earlier.end(), is_same)) {
      return true;
    }
  } else if (change.program != Program::kGit) {
    return false;  // Nearly every file was absent from some commit.
  }
  return EnclosingDotGit(path).empty() &&
         facts.IsUsersVersion(path, change.after);
}

}  // namespace

bool IsGitLinking(const Judgement& judgement, Program program) {
  const bool is_link =
      judgement.guard == Guard::kGitPointer ||
      (judgement.guard == Guard::kGitCommonDir &&
       Basename(Dirname(Dirname(judgement.target))) == "worktrees");
  return is_link && program == Program::kGit &&
         (judgement.zone == Zone::kWorkspace ||
          judgement.zone == Zone::kDisposable);
}

Verdict JudgeContent(const FileRules& rules, const ContentChange& change,
                     ContentFacts& facts) {
  const Judgement& judgement = change.judgement;
  const std::string& path = judgement.target;
  const absl::string_view before = BytesOf(change.before);
  const absl::string_view after = BytesOf(change.after);
  Verdict verdict = judgement.verdict;
  if (!judgement.only_guard_asks) return verdict;
  if (change.after && IsGitLinking(judgement, change.program)) {
    return JudgeGitLink(change, facts);
  }

  if (change.after && judgement.guard == Guard::kGitConfig) {
    const auto risk =
        git::RiskOfConfigChange(before, after, [&](absl::string_view value) {
          return facts.IsOwnWorkTree(Dirname(path), value);
        });
    if (!risk) return PassByContent("harmless-settings");
    verdict.reason = *risk;
    return verdict;
  }
  if (judgement.guard == Guard::kGitRunState) {
    if (!git::AddsRebaseCommand(before, after)) {
      return PassByContent("harmless-settings");
    }
    verdict.reason = "your next `git rebase --continue` would run its commands";
    return verdict;
  }
  if (change.after &&
      AgentSettingsChangeIsHarmless(rules, path, before, after)) {
    return PassByContent("harmless-settings");
  }
  if (MatchHook(judgement, after) == git::HookMatch::kWhole &&
      (before.empty() ||
       MatchHook(judgement, before) == git::HookMatch::kWhole)) {
    return PassByContent("standard-hook");
  }
  return IsVersionOfTheUsers(change, facts) ? PassByContent("users-version")
                                            : verdict;
}

bool MayPassLater(const FileRules& rules, const ContentChange& change,
                  ContentFacts& facts) {
  const Judgement& judgement = change.judgement;
  const absl::string_view text = BytesOf(change.after);
  if (IsJudgedByMeaning(rules, judgement) ||
      IsGitLinking(judgement, change.program)) {
    return !absl::EndsWith(text, "\n");
  }
  const auto continues = [text](const FileVersion& version) {
    return absl::StartsWith(version.bytes, text);
  };
  const std::vector<FileVersion> earlier =
      facts.EarlierVersions(judgement.target);
  return (change.before && continues(*change.before)) ||
         std::any_of(earlier.begin(), earlier.end(), continues) ||
         MatchHook(judgement, text) == git::HookMatch::kBeginning;
}

bool ShouldStage(const FileRules& rules, const Judgement& judgement,
                 const GuardedOpen& open) {
  if (!judgement.only_guard_asks) return false;
  if (IsGitLinking(judgement, open.program) ||
      IsJudgedByMeaning(rules, judgement)) {
    return true;
  }
  const bool in_git_dir = !EnclosingDotGit(judgement.target).empty();
  if (open.appends || (in_git_dir && judgement.guard != Guard::kGitHook)) {
    return false;
  }
  if (MatchHook(judgement, "") != git::HookMatch::kNo) return true;
  if (open.program == Program::kGit && !in_git_dir) return true;
  // Programs that install hooks are often static. For other files, a writer
  // that could not be told of a refusal is better asked at once.
  return open.has_versions &&
         (open.uses_shim || in_git_dir || judgement.guard == Guard::kListed);
}

void PassIfInRemovedWorktree(const FileRules& rules, absl::string_view worktree,
                             Judgement& judgement) {
  if (judgement.only_guard_asks && judgement.guard != Guard::kListed &&
      IsWithin(judgement.target, worktree) &&
      !IsWithin(rules.workspace, worktree)) {
    judgement.verdict = Pass(FileRuleId::kGitTracked);
  }
}

RemovalTiming TimeRemoval(const Judgement& judgement, const Remover& remover,
                          FileFacts& facts) {
  if (remover.program == Program::kGit) {
    const auto& words = remover.arguments;
    if (!judgement.only_guard_asks ||
        std::count(words.begin(), words.end(), "rm") > 0) {
      return RemovalTiming::kAskNow;
    }
    return facts.IsTracked(judgement.target) ? RemovalTiming::kDefer
                                             : RemovalTiming::kJudgeNow;
  }
  if (remover.program == Program::kReplacer && judgement.only_guard_asks) {
    return RemovalTiming::kDefer;
  }
  // Hook managers generate such files, and start each time by removing them.
  const std::vector<std::string>& configured = facts.Redirections();
  const bool is_generated_hook =
      std::any_of(configured.begin(), configured.end(),
                  [&](const std::string& directory) {
                    return IsWithin(Dirname(judgement.target), directory);
                  }) &&
      facts.IsIgnored(judgement.target) && facts.IsUntracked(judgement.target);
  return is_generated_hook ? RemovalTiming::kDefer : RemovalTiming::kAskNow;
}

}  // namespace cordon
