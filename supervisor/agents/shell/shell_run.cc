#include "agents/shell/shell_run.h"

#include <unistd.h>

#include <memory>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "agents/shell/unconfined.h"
#include "commands/run/run_confined.h"
#include "config/run_mode.h"
#include "core/approval/approval_service.h"
#include "core/base/nesting.h"
#include "core/base/text.h"
#include "core/events/run_store.h"
#include "core/terminal/terminal.h"
#include "modes/decide/clearance.h"
#include "modes/decide/decide.h"
#include "modes/reviewer/activity.h"
#include "modes/shell/invocation.h"
#include "modes/shell/shell_script.h"

namespace cordon::agents {
namespace {

using modes::Decision;

std::vector<modes::Activity> ActivitiesOf(const modes::Call& call) {
  return modes::DescribeCommands(
      modes::FindInvocations(modes::ParseShell(call.text)));
}

bool CannotWorkConfined(const std::vector<modes::Activity>& activities) {
  return absl::c_any_of(activities, [](const modes::Activity& activity) {
    return activity.need != modes::Need::kNothing;
  });
}

class ShellRun {
 public:
  ShellRun(const Rules& rules, const modes::Call& call, Launch launch)
      : rules_(rules),
        call_(call),
        launch_(std::move(launch)),
        asking_(launch_.approval),
        confinement_(CanConfine(rules)) {}

  absl::StatusOr<int> Run(Consent consent) {
    const modes::Ruling ruling =
        modes::Decide(rules_, call_, {launch_.task, confinement_});
    request_ = ToRequest(call_, ruling);
    if (ruling.decision == Decision::kDeny) return Refuse();
    if (ruling.decision == Decision::kSandbox) return RunConfined(rules_);
    if (ruling.decision == Decision::kAsk) return RunWithConsent(consent);
    if (modes::NothingNeedsConfinement(rules_) && !IsInsideRun()) {
      return DecideWithoutSandbox();
    }
    const std::vector<modes::Activity> activities = ActivitiesOf(call_);
    const Rules cleared = modes::ClearedBy(ruling, activities, rules_);
    if (!CannotWorkConfined(activities)) return RunConfined(cleared);

    constexpr char kNeed[] =
        "it needs root or a daemon, which the file protections withhold";
    if (consent != Consent::kNone) {
      request_ =
          ToRequest(call_, {Decision::kAsk, modes::Stage::kProtection, kNeed});
      return RunWithConsent(consent);
    }
    absl::StatusOr<int> status = RunConfined(cleared);
    if (status.ok() && *status != 0) {
      Say(absl::StrCat("the command is allowed, but ", kNeed,
                       "; `cordon shell --ask` puts it to the user"));
    }
    return status;
  }

 private:
  enum class Then { kRunIfAllowed, kStop };

  absl::StatusOr<int> RunConfined(const Rules& rules) {
    launch_.lifetime = Lifetime::kLastProcess;
    launch_.preamble = request_;
    return cordon::RunConfined(rules, launch_);
  }

  absl::StatusOr<int> Refuse() {
    request_.verdict.outcome = Outcome::kDeny;
    return DecideWithoutSandbox(Then::kStop);
  }

  absl::StatusOr<int> RunWithConsent(Consent consent) {
    Verdict& verdict = request_.verdict;
    const bool stays_confined = modes::TeamRequiresConfinement(rules_);
    if (stays_confined && !confinement_.ok()) {
      verdict.reason += "; the team's rules need the sandbox";
      return Refuse();
    }
    if (consent == Consent::kNone) {
      // The approval service still honours an approval that the person gave for
      // the task or project.
      asking_.mode = ApproveMode::kNever;
      verdict.remedy = "--ask";
    }
    request_.impact = [this, stays_confined] {
      return Impact{
          .command_line = call_.text,
          .summary = stays_confined
                         ? "It would run with the file protections on."
                         : "It would run outside the sandbox."};
    };
    if (consent != Consent::kGiven && !stays_confined)
      return DecideWithoutSandbox();
    if (consent != Consent::kGiven) {
      ASSIGN_OR_RETURN(const int answer, DecideWithoutSandbox(Then::kStop));
      if (answer != 0) return answer;
    }
    verdict.outcome = Outcome::kAllow;
    request_.decider = Decider::kUser;
    return stays_confined ? RunConfined(modes::WithLimitsLifted(rules_))
                          : DecideWithoutSandbox();
  }

  // Logs, refuses or asks about the request in a run of its own, which has no
  // sandbox and no other event.
  absl::StatusOr<int> DecideWithoutSandbox(Then then = Then::kRunIfAllowed) {
    absl::StatusOr<LiveRun> run =
        LiveRun::Create(rules_.files.dirs, {.workspace = rules_.files.workspace,
                                            .command = launch_.command,
                                            .label = launch_.label,
                                            .task = launch_.task,
                                            .agent = launch_.agent,
                                            .task_title = launch_.task_title,
                                            .backend = "none"});
    if (!run.ok() && request_.verdict.outcome != Outcome::kAllow) {
      // As inside another run, where the state is out of reach.
      Say("refused the command: " + request_.verdict.reason);
      return kExitRefused;
    }
    RETURN_IF_ERROR(run.status());
    ASSIGN_OR_RETURN(const Outcome outcome, TryDecide(run->info()));
    int status = outcome == Outcome::kAllow ? 0 : kExitRefused;
    if (outcome == Outcome::kAllow && then == Then::kRunIfAllowed) {
      ASSIGN_OR_RETURN(
          status,
          RunUnconfined(launch_.command,
                        ReviewerKeyVariable(rules_.modes.reviewer.value)));
    }
    // The command has run, and its status matters more than the record.
    run->Finish(status).IgnoreError();
    return status;
  }

  // The approval service's threads and the terminal are gone when this returns.
  absl::StatusOr<Outcome> TryDecide(const RunInfo& run) {
    std::unique_ptr<Terminal> terminal;
    if (request_.verdict.outcome == Outcome::kAsk &&
        asking_.mode != ApproveMode::kNever) {
      ASSIGN_OR_RETURN(terminal, Terminal::Open());
    }
    ASSIGN_OR_RETURN(const std::unique_ptr<Approver> service,
                     OpenApprovalService(run, rules_, asking_, terminal.get()));
    NullWaiter waiter;
    return service->DecideOrAsk(request_, waiter);
  }

  const Rules& rules_;
  const modes::Call& call_;
  Launch launch_;
  ApprovalOptions asking_;  // For the question about the command itself.
  const absl::Status confinement_;
  Request request_;
};

}  // namespace

std::string ShellProgram() {
  for (const char* path : {"/bin/bash", "/usr/bin/bash", "/usr/local/bin/bash",
                           "/run/current-system/sw/bin/bash"}) {
    if (access(path, X_OK) == 0) return path;
  }
  return "/bin/sh";
}

absl::StatusOr<int> RunShell(const Rules& rules, const modes::Call& call,
                             Launch launch, Consent consent) {
  return ShellRun(rules, call, std::move(launch)).Run(consent);
}

Request ToRequest(const modes::Call& call, const modes::Ruling& ruling) {
  constexpr Op kOps[] = {Op::kShell, Op::kMcp, Op::kFetch, Op::kConnect};
  constexpr Outcome kOutcomes[] = {Outcome::kAllow, Outcome::kAllow,
                                   Outcome::kAsk, Outcome::kDeny};
  return {.action = {.pid = getpid(),
                     .exe = "cordon",
                     .op = kOps[static_cast<int>(call.kind)],
                     .target = call.text},
          .verdict = {.outcome = kOutcomes[static_cast<int>(ruling.decision)],
                      .rule = std::string(Name(ruling.stage)),
                      .source = ruling.source,
                      .reason = ruling.reason},
          .decider = ruling.stage == modes::Stage::kReviewer
                         ? Decider::kReviewer
                         : Decider::kPolicy};
}

}  // namespace cordon::agents
