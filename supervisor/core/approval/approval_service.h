#ifndef CORDON_CORE_APPROVAL_APPROVAL_SERVICE_H_
#define CORDON_CORE_APPROVAL_APPROVAL_SERVICE_H_

#include <functional>
#include <memory>
#include <string>

#include "absl/time/time.h"
#include "core/approval/approver.h"
#include "core/base/status.h"
#include "core/events/run_store.h"
#include "core/policy/rules.h"
#include "core/terminal/terminal.h"

namespace cordon {

enum class ApproveMode { kAuto, kRemote, kNever };

struct ApprovalOptions {
  ApproveMode mode = ApproveMode::kAuto;
  absl::Duration timeout = absl::Seconds(120);
  std::string log_file;  // Events are written there too.
  bool trace = false;    // And to stderr.
  // False where the terminal may belong to an agent, who could type the
  // approval.
  bool ask_on_terminal = true;
  // Optional. Hears of each refusal that gets a line, from any thread.
  std::function<void(const Action&, const Verdict&)> on_refusal;
};

// All that a run tells and asks the user: its log, its refusal lines, its
// questions and its control socket. Destroying it flushes them.
// `terminal` is null if the run has none. All arguments outlive the result.
absl::StatusOr<std::unique_ptr<Approver>> OpenApprovalService(
    const RunInfo& run, const Rules& rules, const ApprovalOptions& options,
    Terminal* terminal);

}  // namespace cordon

#endif  // CORDON_CORE_APPROVAL_APPROVAL_SERVICE_H_
