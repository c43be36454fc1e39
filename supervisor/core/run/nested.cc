#include "core/run/nested.h"

#include <algorithm>
#include <csignal>

#include "core/base/processes.h"
#include "core/events/json_record.h"

namespace cordon {
namespace {

std::optional<Narrowing> DecodeNarrowing(absl::string_view text) {
  const std::optional<Record> record = Record::Parse(text);
  if (!record || record->version() != kNarrowingVersion) return std::nullopt;
  const auto up_to = [&record](const char* key, auto last) {
    return static_cast<decltype(last)>(std::clamp<int64_t>(
        record->Number(key).value_or(0), 0, static_cast<int64_t>(last)));
  };
  return Narrowing{
      record->Bytes("workspace"),        record->BytesList("writable"),
      up_to("deletion", Outcome::kDeny), up_to("external", Outcome::kDeny),
      up_to("changes", Outcome::kDeny),  up_to("network", NetworkMode::kNone),
      record->BytesList("allow"),        record->BytesList("deny"),
      up_to("project_reads", true),      up_to("own_reads", true)};
}

}  // namespace

Errno NestedRuns::Register(const Caller& caller, absl::string_view message) {
  if (message.empty()) return Errno();
  std::optional<Narrowing> narrowing = DecodeNarrowing(message);
  if (!narrowing) return Errno(EPROTO);
  NarrowingPolicy policy(*std::move(narrowing), rules_);
  if (!policy.IsEnforceable()) return Errno(ENOTSUP);
  ASSIGN_OR_RETURN(Caller process, Caller::Open(caller.pid()));
  const std::lock_guard lock(mutex_);
  std::erase_if(inner_, [](Inner& inner) { return !inner.process.Refresh(); });
  if (inner_.size() == kMostInnerRuns) return Errno(EAGAIN);
  inner_.push_back({std::move(process), std::move(policy)});
  has_any_ = true;
  return Errno();
}

std::optional<Request> NestedRuns::Narrow(const Request& request) {
  const Action& action = request.action;
  if (!has_any_ || request.verdict.outcome == Outcome::kDeny ||
      action.op == Op::kRead || action.op == Op::kListen) {
    return std::nullopt;
  }
  const std::lock_guard lock(mutex_);
  std::erase_if(inner_, [](Inner& inner) { return !inner.process.Refresh(); });
  has_any_ = !inner_.empty();
  std::optional<Request> narrowed;
  for (const Inner& inner : inner_) {
    const Verdict& so_far = narrowed ? narrowed->verdict : request.verdict;
    std::optional<Verdict> stricter =
        action.op == Op::kConnect
            ? inner.policy.JudgeConnection(action.target, so_far)
            : inner.policy.JudgeChange(action.target, so_far);
    if (!stricter && action.op == Op::kRename && !action.from.empty()) {
      stricter = inner.policy.JudgeChange(action.from, so_far);
    }
    if (stricter && IsDescendant(action.pid, inner.process.pid())) {
      narrowed = request;
      narrowed->verdict = *std::move(stricter);
    }
  }
  return narrowed;
}

Outcome NestedRuns::TryDecide(const Request& request) {
  const std::optional<Request> narrowed = Narrow(request);
  return next().TryDecide(narrowed ? *narrowed : request);
}

Outcome NestedRuns::Ask(const Request& request, Waiter& waiter) {
  const std::optional<Request> narrowed = Narrow(request);
  return next().Ask(narrowed ? *narrowed : request, waiter);
}

}  // namespace cordon
