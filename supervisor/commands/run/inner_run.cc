#include "commands/run/inner_run.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "core/base/exit_status.h"
#include "core/base/nesting.h"
#include "core/base/processes.h"
#include "core/base/spawn.h"
#include "core/base/text.h"
#include "core/events/json_record.h"
#include "core/limits/limit_enforcer.h"
#include "core/policy/narrowing.h"
#include "core/run/environment/environment.h"
#include "core/run/nested.h"
#include "core/run/signals.h"

namespace cordon {
namespace {

Outcome IfExplicit(const Setting<Outcome>& setting) {
  return setting.source.level == Level::kBuiltin ? Outcome::kAllow
                                                 : setting.value;
}

// The outer run does not find out for an inner one whether git holds a file.
Outcome OutcomeOf(Deletions deletions) {
  if (deletions == Deletions::kAllow) return Outcome::kAllow;
  return deletions == Deletions::kDeny ? Outcome::kDeny : Outcome::kAsk;
}

std::vector<std::string> ValuesOf(const PathList& settings) {
  std::vector<std::string> values;
  values.reserve(settings.size());
  for (const auto& setting : settings) values.push_back(setting.value);
  return values;
}

Narrowing NarrowingOf(const Rules& rules) {
  const FileRules& files = rules.files;
  const auto is_flag = [](const auto& setting) {
    return setting.source.level == Level::kFlags;
  };
  const bool read_only = files.workspace_access.value == Writability::kReadOnly;
  return {.workspace = files.workspace,
          .writable = ValuesOf(files.writable),
          .deletion = IfExplicit(
              {OutcomeOf(files.deletions.value), files.deletions.source}),
          .external = IfExplicit(files.external),
          .workspace_changes = read_only ? Outcome::kDeny : Outcome::kAllow,
          .network = rules.network.mode.source.level == Level::kBuiltin
                         ? NetworkMode::kAll
                         : rules.network.mode.value,
          .allowed_domains = ValuesOf(rules.network.allow),
          .denied_domains = ValuesOf(rules.network.deny),
          .has_project_read_rules =
              !files.hide_patterns.empty() ||
              files.read_boundary.source.level == Level::kProject,
          .has_own_read_rules =
              std::any_of(files.hidden.begin(), files.hidden.end(), is_flag)};
}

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
  return limits.timed_out() ? kExitTimedOut : ExitStatusOf(status);
}

}  // namespace

absl::StatusOr<int> SuperviseNested(const Rules& rules, const Launch& launch) {
  RETURN_IF_ERROR(PrepareToLaunch(launch));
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

}  // namespace cordon
