// A checkpoint is a moment in a project's history to which undo can go back.

#ifndef CORDON_CORE_JOURNAL_CHECKPOINTS_H_
#define CORDON_CORE_JOURNAL_CHECKPOINTS_H_

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "core/base/status.h"
#include "core/base/user_dirs.h"
#include "core/events/run_store.h"

namespace cordon::journal {

inline constexpr size_t kMaxLabelBytes = 200;

struct Checkpoint {
  enum class Source {
    kUser,      // `cordon checkpoint`, outside any run.
    kPrompt,    // An agent's hook, at a prompt of the user's.
    kTerminal,  // A line that the user submitted on a run's terminal.
    kInside,    // A confined program.
  };

  std::string id;
  int64_t time_ns = 0;
  std::string label;
  Source source = Source::kUser;
  std::string run;  // The run that added it, if one did.
  std::string task;
};

// "user", "prompt", "terminal" or "inside".
absl::string_view SourceName(Checkpoint::Source source);

// Fills in `id` and `time_ns`, and cuts a label that is too long. The file
// calls of the project's runs are held meanwhile, so the caller must not be in
// the middle of one.
absl::StatusOr<Checkpoint> AddCheckpoint(const UserDirs& dirs,
                                         const std::string& workspace,
                                         Checkpoint checkpoint);

// Oldest first.
absl::StatusOr<std::vector<Checkpoint>> ListCheckpoints(
    const UserDirs& dirs, const std::string& workspace);

// A message to the supervisor (core/base/nesting.h) that starts with this asks
// for a checkpoint. The rest of it is the label.
inline constexpr absl::string_view kCheckpointMessage = "checkpoint ";

// For a program inside a run.
absl::Status RequestCheckpoint(absl::string_view label);

// Adds the checkpoints that a run's terminal and programs ask for. Thread-safe.
class RunCheckpoints {
 public:
  RunCheckpoints(UserDirs dirs, RunInfo run);

  // ResourceExhausted if confined programs ask for more than 60 in a row, or
  // then for more than one a second.
  absl::Status Add(absl::string_view label, Checkpoint::Source source);

 private:
  bool TryTakeRateLimitToken();

  const UserDirs dirs_;
  const RunInfo run_;
  std::mutex mutex_;
  absl::Time used_until_ = absl::InfinitePast();
};

}  // namespace cordon::journal

#endif  // CORDON_CORE_JOURNAL_CHECKPOINTS_H_
