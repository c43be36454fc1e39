#include "agents/shell/agent_shell.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "agents/approval_store.h"
#include "agents/hooks/conversation.h"
#include "agents/hooks/file_tools.h"
#include "agents/shell/shell_run.h"
#include "agents/shell/shell_state.h"
#include "config/load.h"
#include "core/base/fd.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/run/supervise.h"
#include "modes/decide/clearance.h"
#include "modes/decide/decide.h"

namespace cordon::agents {
namespace {

constexpr absl::string_view kTickets = "hook-tickets";
// Those of prompts that were turned down are never taken.
constexpr absl::Duration kTicketLifetime = absl::Hours(24);
constexpr size_t kMaxReportBytes = 8 << 20;

std::string TicketFor(const ShellOrder& order) {
  return ShellJoin(ToArguments(order));
}

// Whether the agent's shell is waiting to hear of the command's state. Only
// this process may tell it: a detached supervisor would keep it waiting.
bool TakeCarryPipe() {
  if (fcntl(kCarryFd, F_SETFD, FD_CLOEXEC) != 0) return false;
  pthread_atfork(nullptr, nullptr, [] {
    static bool closed = false;
    if (!std::exchange(closed, true)) close(kCarryFd);
  });
  return true;
}

void SuggestRequest(const std::string& command, const Verdict& verdict) {
  if (!IsGrantable(verdict.remedy) && verdict.remedy != "--ask") return;
  Say(absl::StrCat(
      "if the task needs this, ask the user by running, as a command of its "
      "own: ",
      RequestLine(verdict.remedy, command)));
}

// A line that starts with an export is on no allowlist, as is right when a new
// PATH could make it mean anything. The values stay out of the log.
std::string JudgedLine(const ShellOrder& order, const std::string& saved) {
  std::vector<std::string> names = ExportedNames(saved);
  std::erase_if(names, [&order](const std::string& name) {
    return HookFacts(order.agent)["harmless_exports"].Contains(name);
  });
  if (names.empty()) return order.command;
  return absl::StrCat("export ", absl::StrJoin(names, " "), "; ",
                      order.command);
}

// Runs the order with the exports of earlier commands, and passes on its state.
absl::StatusOr<int> RunCarrying(const Rules& rules, const ShellOrder& order,
                                Carried carried) {
  ASSIGN_OR_RETURN(const std::string directory, CurrentDirectory());
  std::string saved =
      carried == Carried::kDirectoryAndExports ? GetEnv(kExportsVariable) : "";
  if (order.ask && carried == Carried::kDirectoryAndExports) {
    // Confined code set them, and the person who approved did not see them.
    if (!saved.empty()) {
      Say("this command runs without what earlier ones exported: " +
          absl::StrJoin(ExportedNames(std::exchange(saved, {})), ", "));
    }
    carried = Carried::kDirectory;
  }

  Launch launch = {.task = order.task};
  launch.label = order.command;
  launch.agent = std::string(Name(order.agent));
  launch.task_title = Conversation(rules.files.dirs, order.task).Title();
  // The agent can type into its commands' terminal.
  launch.approval.ask_on_terminal = false;
  launch.approval.on_refusal = [&order](const Action&, const Verdict& verdict) {
    SuggestRequest(order.command, verdict);
  };
  UniqueFd report;
  if (carried != Carried::kNothing) {
    report.Reset(memfd_create("shell-state", 0));
    if (!report.valid()) return ErrnoError("memfd_create");
    launch.inherited_fds = {report.get()};
  }
  launch.command = {ShellProgram(), "-c",
                    ReportingScript(RestoreExports(saved), order.command,
                                    carried, report.get())};

  const modes::Call call = {.text = JudgedLine(order, saved),
                            .directory = directory};
  ASSIGN_OR_RETURN(const int status,
                   RunShell(rules, call, std::move(launch),
                            order.ask ? Consent::kGiven : Consent::kNone));

  if (report.valid() && lseek(report.get(), 0, SEEK_SET) == 0) {
    const std::string state =
        ReadAll(report.get(), kMaxReportBytes).value_or("");
    WriteAll(kCarryFd, AdoptState(state, carried, directory)).IgnoreError();
  }
  return status;
}

}  // namespace

Request JudgeOrder(const Rules& rules, ShellOrder& order,
                   const std::string& directory) {
  const modes::Call call = {.text = order.command, .directory = directory};
  Request request = ToRequest(
      call, modes::Decide(rules, call, {order.task, CanConfine(rules)}));
  Verdict& verdict = request.verdict;
  if (verdict.outcome == Outcome::kDeny) return request;

  std::vector<std::string> reasons;
  if (verdict.outcome == Outcome::kAsk) {
    order.ask = true;
    reasons.push_back(verdict.reason);
  } else if (order.NeedsApproval()) {
    verdict = {Outcome::kAsk, "request"};
    request.decider = Decider::kPolicy;
  }
  if (!order.grants.empty()) {
    reasons.push_back("the agent asks that it may " + Describe(order.grants));
    // So that a lasting approval to the command alone does not cover these.
    std::vector<std::string> words = {"cordon", "shell"};
    for (const Grant& grant : order.grants)
      words.insert(words.end(), {grant.flag, grant.value});
    if (order.ask) words.emplace_back("--ask");
    words.insert(words.end(), {"-c", order.command});
    request.action.target = ShellJoin(words);
  }
  if (order.ask) {
    reasons.emplace_back(
        modes::TeamRequiresConfinement(rules)
            ? "it would run with only the file protections and "
              "the team's rules"
            : "it may run outside the sandbox");
  }
  if (order.NeedsApproval()) verdict.reason = absl::StrJoin(reasons, "; ");
  return request;
}

Request JudgeUnconfined(const Rules& rules, const std::string& command,
                        const std::string& task) {
  const modes::Call call = {.text = command};
  Request request = ToRequest(
      call, modes::Decide(rules, call,
                          {task, absl::FailedPreconditionError(
                                     "no preToolUse hook has confined it")}));
  if (modes::TeamRequiresConfinement(rules)) {
    request.verdict.outcome = Outcome::kDeny;
  }
  return request;
}

absl::Status IssueTicket(const UserDirs& dirs, const ShellOrder& order) {
  const ApprovalStore tickets(dirs, kTickets);
  tickets.ForgetOlderThan(kTicketLifetime);
  return tickets.Add(TicketFor(order));
}

absl::StatusOr<int> RunOrder(const ShellOrder& order) {
  const Carried carried =
      CarriedBy(order.agent) != Carried::kNothing && TakeCarryPipe()
          ? CarriedBy(order.agent)
          : Carried::kNothing;
  config::Flags flags = {.workspace = order.workspace};
  AddGrants(order.grants, flags);
  ASSIGN_OR_RETURN(const std::string directory, CurrentDirectory());
  ASSIGN_OR_RETURN(config::Loaded loaded, config::Load(flags, directory));
  for (const std::string& warning : loaded.warnings) Say(warning);

  const UserDirs& dirs = loaded.rules.files.dirs;
  if (order.NeedsApproval() &&
      !ApprovalStore(dirs, kTickets).Take(TicketFor(order))) {
    Say("refused the command: the user has not approved it");
    return kExitRefused;
  }
  // A failure here costs only a question.
  ClaimExpectedFiles(dirs, loaded.rules.files.workspace, order.task)
      .IgnoreError();
  absl::StatusOr<int> status = RunCarrying(loaded.rules, order, carried);
  const absl::string_view advice = HookFacts(order.agent)["sandbox_off"].text();
  if (!status.ok() && !advice.empty()) {
    Say(
        absl::StrCat("the command did not run. If the agent's own sandbox is "
                     "on, the user must ",
                     advice));
  }
  return status;
}

}  // namespace cordon::agents
