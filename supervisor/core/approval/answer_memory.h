#ifndef CORDON_CORE_APPROVAL_ANSWER_MEMORY_H_
#define CORDON_CORE_APPROVAL_ANSWER_MEMORY_H_

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/time/time.h"
#include "core/approval/approver.h"
#include "core/approval/coverage.h"
#include "core/approval/grants.h"
#include "core/base/user_dirs.h"
#include "core/events/run_store.h"

namespace cordon {

// How a request that needed an approval came out.
struct ApprovalResult {
  Outcome outcome = Outcome::kDeny;
  Decider decider = Decider::kPolicy;
  std::string how;  // A clause: "the user said no".
};

// The answers that a run need not ask for again. Not thread-safe.
class AnswerMemory {
 public:
  AnswerMemory(const UserDirs& dirs, const RunInfo& run)
      : grants_(dirs, run.workspace, run.task) {}

  std::optional<ApprovalResult> Recall(const Request& request);

  // For the process that did `action`, while it runs that program.
  void RememberForProcess(const Action& action, const Coverage& coverage,
                          const ApprovalResult& result);
  void RememberForRun(const Coverage& coverage);
  // The answers that other runs share.
  ApplicableGrants& grants() { return grants_; }

 private:
  struct Remembered {
    Coverage coverage;
    ApprovalResult result;
    absl::Time last_used;
  };
  struct ProcessAnswers {
    std::string exe;
    uint64_t start_ticks = 0;
    std::vector<Remembered> answers;
  };

  ProcessAnswers* FindProcess(const Action& action);
  std::optional<ApprovalResult> RecallGrant(const Request& request);

  absl::flat_hash_map<pid_t, ProcessAnswers> by_process_;
  std::vector<Coverage> for_run_;
  ApplicableGrants grants_;
};

}  // namespace cordon

#endif  // CORDON_CORE_APPROVAL_ANSWER_MEMORY_H_
