#include "agents/approval_session.h"

#include <unistd.h>

#include <utility>

#include "absl/memory/memory.h"
#include "absl/strings/str_cat.h"
#include "agents/shell/shell_run.h"
#include "core/approval/question.h"
#include "core/base/nesting.h"
#include "core/base/waiter.h"

namespace cordon::agents {
namespace {

class CallbackWaiter : public Waiter {
 public:
  explicit CallbackWaiter(absl::FunctionRef<bool()> wanted) : wanted_(wanted) {}

  void WillBlock() override {}
  bool StillWaiting() override { return wanted_(); }

 private:
  absl::FunctionRef<bool()> wanted_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<ApprovalSession>> ApprovalSession::Open(
    const Rules& rules, std::string caller, RunInfo info,
    ApprovalOptions options) {
  auto self = absl::WrapUnique(new ApprovalSession(std::move(options)));
  if (IsInsideRun()) return self;
  self->caller_ = std::move(caller);
  info.workspace = rules.files.workspace;
  info.backend = "none";
  ASSIGN_OR_RETURN(self->run_,
                   LiveRun::Create(rules.files.dirs, std::move(info)));
  ASSIGN_OR_RETURN(
      self->service_,
      OpenApprovalService(self->run_->info(), rules, self->options_, nullptr));
  return self;
}

ApprovalSession::~ApprovalSession() {
  service_.reset();
  if (run_) run_->Finish(exit_status_).IgnoreError();
}

void ApprovalSession::NameActor(Request& request) const {
  request.action.pid = getpid();
  request.action.exe = caller_;
}

Outcome ApprovalSession::TryDecide(Request request) {
  if (!service_) return request.verdict.outcome;
  NameActor(request);
  const Outcome outcome = service_->TryDecide(request);
  service_->Flush();
  return outcome;
}

bool ApprovalSession::Allows(Request request,
                             absl::FunctionRef<bool()> wanted) {
  if (!service_) return request.verdict.outcome == Outcome::kAllow;
  NameActor(request);
  Outcome outcome = service_->TryDecide(request);
  if (outcome == Outcome::kAsk) {
    CallbackWaiter waiter(wanted);
    outcome = service_->Ask(request, waiter);
  }
  service_->Flush();
  return outcome == Outcome::kAllow;
}

Request ToQuestion(const modes::Call& call, const modes::Ruling& ruling) {
  constexpr size_t kMaxShownBytes = 2000;
  Impact impact = {.command_line = call.details.substr(0, kMaxShownBytes)};
  if (call.details.size() > kMaxShownBytes) {
    impact.summary = absl::StrCat("only the start of ", call.details.size(),
                                  " bytes of arguments is shown");
  }
  Request request = ToRequest(call, ruling);
  request.impact = [impact] { return impact; };
  return request;
}

std::string ExplainRefusal(const Request& request) {
  constexpr size_t kMaxShownBytes = 500;
  const Verdict& verdict = request.verdict;
  return absl::StrCat(
      "cordon: refused to ",
      DescribeAction(request.action).substr(0, kMaxShownBytes), " (rule ",
      verdict.rule.name(), "): ", verdict.reason, ". ",
      verdict.outcome == Outcome::kDeny
          ? "A rule forbids it, so do not try another way; tell the user."
      : IsInsideRun()
          ? "It needs the user's approval, which cannot be asked for from "
            "inside a run. Do not try another way; the user can add it to the "
            "allowlist."
          : "It needs the user's approval, and none was given. Do not try "
            "another way; ask the user, who can answer in `cordon watch` when "
            "you try again.");
}

}  // namespace cordon::agents
