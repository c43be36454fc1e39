#include "core/policy/narrowing.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "core/base/path.h"
#include "core/policy/rule_id.h"

namespace cordon {
namespace {

Source InnerRun() { return {Level::kFlags, "of the inner run"}; }

NetworkRules NetworkRulesOf(const Narrowing& narrowing) {
  NetworkRules rules = {.mode = {narrowing.network, InnerRun()}};
  for (const std::string& pattern : narrowing.allowed_domains) {
    rules.allow.push_back({pattern, InnerRun()});
  }
  for (const std::string& pattern : narrowing.denied_domains) {
    rules.deny.push_back({pattern, InnerRun()});
  }
  return rules;
}

}  // namespace

NarrowingPolicy::NarrowingPolicy(Narrowing narrowing, const FileRules& outer)
    : narrowing_(std::move(narrowing)),
      same_workspace_(narrowing_.workspace == outer.workspace),
      network_(NetworkRulesOf(narrowing_)) {
  if (!same_workspace_) {
    narrowing_.external = std::max(narrowing_.external, Outcome::kAsk);
  }
}

bool NarrowingPolicy::IsEnforceable() const {
  return !narrowing_.has_own_read_rules &&
         (same_workspace_ || !narrowing_.has_project_read_rules);
}

std::optional<Verdict> NarrowingPolicy::JudgeChange(
    const std::string& path, const Verdict& outer) const {
  const auto holds_path = [&](const auto& root) {
    return IsWithin(path, root);
  };
  const auto& writable = narrowing_.writable;
  Verdict verdict = {narrowing_.workspace_changes, FileRuleId::kReadOnly,
                     InnerRun(), "the workspace is read-only"};
  if (!holds_path(narrowing_.workspace)) {
    // A linked worktree's git dir lies outside, and is the workspace's.
    const bool is_ours =
        std::any_of(writable.begin(), writable.end(), holds_path) ||
        (same_workspace_ && !IsBy(outer, FileRuleId::kExternal) &&
         !IsBy(outer, FileRuleId::kWritable));
    verdict = {is_ours ? Outcome::kAllow : narrowing_.external,
               FileRuleId::kExternal, InnerRun(),
               "it is outside the workspace"};
  }
  if (RemovesUsersFile(outer.rule) && narrowing_.deletion > verdict.outcome) {
    verdict = {narrowing_.deletion, FileRuleId::kDeletion, InnerRun(),
               "it existed before this run"};
  }
  if (verdict.outcome <= outer.outcome) return std::nullopt;
  return verdict;
}

std::optional<Verdict> NarrowingPolicy::JudgeConnection(
    const std::string& target, const Verdict& outer) const {
  const absl::StatusOr<Destination> destination = ParseDestination(target);
  Verdict verdict = destination.ok() && !absl::StartsWith(target, "/")
                        ? network_.Judge(*destination)
                        : network_.JudgeUnixSocket(target);
  const bool left_alone = narrowing_.network == NetworkMode::kAll &&
                          verdict.outcome != Outcome::kDeny;
  if (left_alone || verdict.outcome <= outer.outcome) return std::nullopt;
  return verdict;
}

}  // namespace cordon
