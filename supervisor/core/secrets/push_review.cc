#include "core/secrets/push_review.h"

#include <algorithm>
#include <map>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/base/text.h"
#include "core/git/history.h"

namespace cordon::secrets {
namespace {

constexpr size_t kReferencesShown = 10;
constexpr size_t kShortIdDigits = 10;

using Updates = std::vector<const RefUpdate*>;

// Commits are verified by their hashes, so any repository's proof will do.
absl::StatusOr<git::History> HistoryOf(const Context& context, const Push& push,
                                       const std::string& tip,
                                       const std::string& base) {
  absl::StatusOr<git::History> history =
      git::ReadHistory(push.directory, tip, base);
  if (history.ok()) return history;
  return git::ReadHistory(context.rules().files.workspace, tip, base);
}

Ancestry AncestryOf(const Context& context, const Push& push,
                    const RefUpdate& update) {
  if (update.old_id.empty() || update.new_id.empty() ||
      !absl::StartsWith(update.name, "refs/heads/")) {
    return Ancestry::kUnknown;
  }
  const absl::StatusOr<git::History> history =
      HistoryOf(context, push, update.new_id, update.old_id);
  if (!history.ok()) return Ancestry::kUnknown;
  return history->reaches_base ? Ancestry::kFastForward : Ancestry::kRewrite;
}

std::string ShortId(const std::string& id) {
  return id.empty() ? "(none)" : id.substr(0, kShortIdDigits);
}

Impact ImpactOf(const Context& context, const Push& push,
                const Updates& updates) {
  Impact impact = {.command_line = push.command_line};
  size_t added = 0;
  size_t dropped = 0;
  const auto list = [&](const char* sign, const std::string& tip,
                        const std::string& base, size_t& count) {
    if (tip.empty() || updates.size() > kReferencesShown) return;
    const absl::StatusOr<git::History> history =
        HistoryOf(context, push, tip, base);
    if (!history.ok()) return;
    count += history->count;
    for (const std::string& commit : history->commits) {
      absl::StrAppend(&impact.diff, sign, Printable(commit), "\n");
    }
  };
  for (const RefUpdate* update : updates) {
    absl::StrAppend(&impact.diff, update->name, " ", ShortId(update->old_id),
                    " -> ", ShortId(update->new_id), "\n");
    list("+ ", update->new_id, update->old_id, added);
    list("- ", update->old_id, update->new_id, dropped);
  }
  impact.summary = Counted(updates.size(), "reference");
  if (added > 0)
    absl::StrAppend(&impact.summary, ", ", Counted(added, "commit"));
  if (dropped > 0) {
    absl::StrAppend(&impact.summary, ", drops ", Counted(dropped, "commit"));
  }
  return impact;
}

Request RequestFor(const Context& context, const Push& push,
                   const Verdict& verdict, const Updates& updates) {
  Request request = {.action = push.action, .verdict = verdict};
  request.action.op = Op::kPush;
  std::string& target = request.action.target = push.remote;
  const size_t shown = std::min(updates.size(), kReferencesShown);
  for (size_t i = 0; i < shown; ++i) {
    absl::StrAppend(&target, " ", updates[i]->name);
  }
  if (shown < updates.size()) {
    absl::StrAppend(&target, " and ", updates.size() - shown, " more");
  }
  request.impact = [&] { return ImpactOf(context, push, updates); };
  return request;
}

}  // namespace

std::vector<std::string> DecidePush(const Context& context, const Push& push,
                                    Waiter& waiter) {
  struct Group {
    Verdict verdict;
    Updates updates;
  };
  std::map<std::string, Group> groups;
  std::vector<std::string> reasons;
  for (const RefUpdate& update : push.updates) {
    const Verdict verdict =
        JudgeRefUpdate(context.rules().secrets.push, update,
                       push.default_branch, AncestryOf(context, push, update));
    reasons.push_back(verdict.outcome == Outcome::kAllow ? "" : verdict.reason);
    groups.try_emplace(verdict.rule.name(), Group{verdict})
        .first->second.updates.push_back(&update);
  }
  // What needs no answer is logged last, once it is sure to go on.
  Approver& approver = context.approver();
  for (const bool needs_answer : {true, false}) {
    for (const auto& [rule, group] : groups) {
      if (needs_answer == (group.verdict.outcome == Outcome::kAllow)) continue;
      const Request request =
          RequestFor(context, push, group.verdict, group.updates);
      if (approver.DecideOrAsk(request, waiter) != Outcome::kAllow)
        return reasons;
    }
  }
  return {};
}

}  // namespace cordon::secrets
