#include "core/run/nested.h"

#include <sys/prctl.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "core/base/nesting.h"
#include "core/base/processes.h"
#include "core/base/spawn.h"
#include "core/base/text.h"
#include "core/events/json_record.h"
#include "core/limits/limit_enforcer.h"
#include "core/run/environment/environment.h"
#include "core/run/signals.h"

namespace cordon {
namespace {

constexpr int kNarrowingVersion = 1;
constexpr size_t kMostInnerRuns = 256;

std::string EncodeNarrowing(const Narrowing& narrowing) {
  std::string text;
  RecordWriter(text, kNarrowingVersion)
      .Bytes("workspace", narrowing.workspace)
      .BytesList("writable", narrowing.writable)
      .Number("deletion", static_cast<int>(narrowing.deletion))
      .Number("external", static_cast<int>(narrowing.external))
      .Number("changes", static_cast<int>(narrowing.workspace_changes))
      .Number("network", static_cast<int>(narrowing.network))
      .BytesList("allow", narrowing.allowed_domains)
      .BytesList("deny", narrowing.denied_domains)
      .Number("project_reads", narrowing.has_project_read_rules ? 1 : 0)
      .Number("own_reads", narrowing.has_own_read_rules ? 1 : 0)
      .End();
  return text;
}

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

// Waits for `command`, passing signals on and enforcing the inner run's limits.
int AwaitNestedCommand(pid_t command, const Rules& rules, Signals& signals) {
  ProcessTree tree(getpid(), ProcessTree::Root::kInit);
  LimitEnforcer limits(
      LimitsInForce(rules), tree,
      {.report = [](const LimitReport& report) { Say(report.Message()); },
       .await_all = [] {},
       .kill_tree = [&tree] { tree.Kill(tree.Describe()); }});
  const UniqueFd exit = OpenPidfd(command);
  while (exit.valid() &&
         !signals.PassOn(command, exit.get(), limits.wait_ms())) {
    limits.Check();
  }
  int status = 0;
  waitpid(command, &status, 0);
  while (limits.is_stopping() && waitpid(-1, nullptr, WNOHANG) >= 0) {
    absl::SleepFor(kMeasuringInterval);
    limits.Check();
  }
  return limits.timed_out() ? kTimedOutStatus : ExitStatusOf(status);
}

}  // namespace

absl::StatusOr<int> SuperviseNested(const Rules& rules, const Launch& launch) {
  const Errno sent = SendToSupervisor(EncodeNarrowing(NarrowingOf(rules)));
  if (sent.value() == ENOTSUP) {
    return absl::FailedPreconditionError(
        "a run inside a run cannot hide more files; give the outer run those "
        "rules");
  }
  if (sent.value() == EPERM) {
    return absl::FailedPreconditionError(
        "a run cannot start inside a run of the shim back end");
  }
  if (sent.value() == EAGAIN) {
    return absl::ResourceExhaustedError(absl::StrCat(
        "too many runs are nested in this one; the limit is ", kMostInnerRuns));
  }
  RETURN_IF_ERROR(sent.ToStatus("the outer supervisor"));

  // Orphans must stay below this process, for the narrowing to reach them.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  Signals signals;
  const ErrnoOr<pid_t> command =
      Spawn({launch.command, WithoutSecrets(environ, rules)});
  if (const int error = command.status().value()) {
    Say(absl::StrCat(launch.command[0], ": ", std::strerror(error)));
    return error == ENOENT ? 127 : 126;
  }
  const int exit_status = AwaitNestedCommand(*command, rules, signals);
  if (launch.lifetime == Lifetime::kCommand) KillDescendants();
  return exit_status;
}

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

Outcome NestedRuns::Settle(const Request& request) {
  const std::optional<Request> narrowed = Narrow(request);
  return next().Settle(narrowed ? *narrowed : request);
}

Outcome NestedRuns::Ask(const Request& request, Waiter& waiter) {
  const std::optional<Request> narrowed = Narrow(request);
  return next().Ask(narrowed ? *narrowed : request, waiter);
}

}  // namespace cordon
