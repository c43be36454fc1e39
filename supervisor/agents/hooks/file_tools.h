// An agent's own file tools work outside any run, so the hook judges their
// paths beforehand, by the policy that a run would use.

#ifndef CORDON_AGENTS_HOOKS_FILE_TOOLS_H_
#define CORDON_AGENTS_HOOKS_FILE_TOOLS_H_

#include <string>
#include <utility>
#include <vector>

#include "agents/hooks/tool_call.h"
#include "core/approval/approver.h"
#include "core/base/status.h"
#include "core/broker/files/facts.h"
#include "core/events/run_store.h"
#include "core/journal/format/record.h"
#include "core/journal/provenance/provenance.h"
#include "core/policy/files/file_policy.h"

namespace cordon::agents {

class FileToolJudge {
 public:
  // `rules` outlives this object. Relative paths start in `directory`.
  FileToolJudge(const FileRules& rules, std::string task,
                std::string directory);

  // A request for each file that `intent` may touch.
  absl::StatusOr<std::vector<Request>> Judge(const Intent& intent);

  // Puts what the judged calls may change into the journal of `run`. It stays
  // unfinished until the event after the tool (conversation.h).
  absl::Status KeepOldBytes(const RunInfo& run) const;

  // The judged calls may now be made, so what they create is to be the task's.
  absl::Status ExpectFiles() const;

 private:
  FileObject Examine(const std::string& path);
  Request Note(Judgement judgement);
  Request JudgeAt(FileOp op, const std::string& path);

  const std::string task_;
  const std::string directory_;
  const FilePolicy policy_;
  Provenance provenance_;
  DiskFacts facts_;
  bool joined_ = false;
  std::vector<std::string> expected_;
  std::vector<std::pair<std::string, journal::Content>> to_keep_;
};

// For a hook that has no event after the tool. At the task's next call, this
// makes the task the owner of the expected files that have appeared.
absl::Status ClaimExpectedFiles(const UserDirs& dirs,
                                const std::string& workspace,
                                const std::string& task);

// The event after a tool says exactly what it made, so the guess can go.
void ForgetExpectedFiles(const UserDirs& dirs, const std::string& task);

}  // namespace cordon::agents

#endif  // CORDON_AGENTS_HOOKS_FILE_TOOLS_H_
