#include "commands/run/run_confined.h"

#include <memory>
#include <utility>

#include "commands/history/after_run.h"
#include "commands/run/inner_run.h"
#include "config/secrets/expand.h"
#include "core/base/nesting.h"
#include "modes/reviewer/connection_review.h"

namespace cordon {

absl::StatusOr<int> RunConfined(Rules rules, Launch launch) {
  RETURN_IF_ERROR(config::ExpandSecrets(rules));
  RETURN_IF_ERROR(config::CheckHoldsNoValue(rules, launch.command));
  if (IsInsideRun()) return SuperviseNested(rules, launch);
  launch.wrap_approver = [&rules](std::unique_ptr<Approver> approver,
                                  const RunInfo& run) {
    return modes::ReviewConnections(std::move(approver), rules, run);
  };
  launch.after_run = [&rules](const RunInfo& run) {
    journal::AfterRun(rules.files.dirs, run);
  };
  return Supervise(rules, launch);
}

}  // namespace cordon
