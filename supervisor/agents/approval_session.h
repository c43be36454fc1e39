#ifndef CORDON_AGENTS_APPROVAL_SESSION_H_
#define CORDON_AGENTS_APPROVAL_SESSION_H_

#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "absl/functional/function_ref.h"
#include "core/approval/approval_service.h"
#include "core/approval/approver.h"
#include "core/base/status.h"
#include "core/events/run_store.h"
#include "core/policy/rules.h"
#include "modes/call.h"

namespace cordon::agents {

// A run that confines nothing. It gives a hook or a gate a log, and a way to
// put calls to `cordon watch`, `ui` and `approve`; the terminal is the agent's.
// Inside another run there is no log and nobody to ask, since Cordon's state is
// out of reach. Thread-safe.
class ApprovalSession {
 public:
  // `caller` is who is said to make the calls. `info` needs only its command
  // and task. `rules` outlives the result.
  static absl::StatusOr<std::unique_ptr<ApprovalSession>> Open(
      const Rules& rules, std::string caller, RunInfo info,
      ApprovalOptions options);
  ~ApprovalSession();

  // As Approver::TryDecide.
  Outcome TryDecide(Request request);

  // Asks if need be, for as long as `wanted` holds.
  bool Allows(Request request, absl::FunctionRef<bool()> wanted);

  // Not inside another run.
  const RunInfo& run() const { return run_->info(); }

  void set_exit_status(int status) { exit_status_ = status; }

 private:
  explicit ApprovalSession(ApprovalOptions options)
      : options_(std::move(options)) {}

  void NameActor(Request& request) const;

  std::string caller_;
  std::optional<LiveRun> run_;
  const ApprovalOptions options_;
  std::unique_ptr<Approver> service_;
  int exit_status_ = 0;
};

// An MCP or fetch call, with its arguments for whoever is asked about it.
Request ToQuestion(const modes::Call& call, const modes::Ruling& ruling);

// What a model is told of a refused request, with what would allow it.
std::string ExplainRefusal(const Request& request);

}  // namespace cordon::agents

#endif  // CORDON_AGENTS_APPROVAL_SESSION_H_
