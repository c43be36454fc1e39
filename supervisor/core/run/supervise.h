#ifndef CORDON_CORE_RUN_SUPERVISE_H_
#define CORDON_CORE_RUN_SUPERVISE_H_

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/approval/approval_service.h"
#include "core/base/status.h"
#include "core/confine/init/command_image.h"
#include "core/policy/rules.h"

namespace cordon {

class EarlySandbox;

struct Launch {
  std::vector<std::string> command;
  // For the run's record; see RunInfo.
  std::string task;
  std::string label;
  std::string agent;
  std::string task_title;
  ApprovalOptions approval;
  // Under kLastProcess, Supervise still returns when the command ends, and the
  // jobs go on under a detached supervisor.
  Lifetime lifetime = Lifetime::kCommand;
  std::optional<int> max_landlock_abi;
  std::vector<int> inherited_fds;  // Beyond stdio.
  EarlySandbox* early = nullptr;   // Optional; only for Lifetime::kCommand.
  // A decision taken before the run, which opens its log.
  std::optional<Request> preamble;

  // Both are optional, and are called in the supervisor's process.
  // Puts a reviewer in front of the approval service.
  std::function<std::unique_ptr<Approver>(std::unique_ptr<Approver>,
                                          const RunInfo&)>
      wrap_approver;
  // Called once the tree has ended and the run's record is complete.
  std::function<void(const RunInfo&)> after_run;
};

// Runs a command confined and returns its exit status. An error means that it
// did not run. Forks, so the process must not have started a thread. Under
// Lifetime::kCommand the calling process becomes the supervisor, and stays
// restricted afterwards; see RestrictSupervisor.
absl::StatusOr<int> Supervise(const Rules& rules, const Launch& launch);

// Supervise's first step: checks `launch`, and undoes what the parent may have
// left behind, such as a closed standard stream.
absl::Status PrepareToLaunch(const Launch& launch);

// Whether Supervise has a back end to use on this host; if not, why, and the
// fix. Cheap enough for every `cordon check`.
absl::Status CanConfine(const Rules& rules);

}  // namespace cordon

#endif  // CORDON_CORE_RUN_SUPERVISE_H_
