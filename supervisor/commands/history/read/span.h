// A stretch of a project's history: what `diff`, `undo` and `report` work on.

#ifndef CORDON_COMMANDS_HISTORY_READ_SPAN_H_
#define CORDON_COMMANDS_HISTORY_READ_SPAN_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "core/base/status.h"
#include "core/base/user_dirs.h"
#include "core/events/run_store.h"
#include "core/journal/checkpoints.h"

namespace cordon::journal {

// In place of a task's id or a checkpoint's, it means the latest one.
inline constexpr absl::string_view kLatest = "last";

struct Span {
  enum class Kind { kRun, kTask, kSinceCheckpoint };

  Kind kind = Kind::kRun;
  std::string id;  // Of the run, the task or the checkpoint.
  UserDirs dirs;
  std::string workspace;      // Where the project is now.
  std::vector<RunInfo> runs;  // Oldest first.
  int64_t since_ns = 0;       // What the runs did earlier is not part of it.
  std::string label;          // Of the checkpoint, or the task's title.
  bool has_removed_runs = false;  // Retention has removed some of its runs.
};

// `workspace` is the project that the user is in, if any. It tells where the
// run's project is now, should its folder have been renamed. An undo comes with
// the killed undos that it finished.
absl::StatusOr<Span> SpanOfRun(const UserDirs& dirs,
                               const std::string& workspace, RunInfo run);
// The latest run; but if that is an undo within a run that went on, that run.
absl::StatusOr<Span> SpanOfLatestWork(const UserDirs& dirs,
                                      const std::string& workspace);
// NotFound for a task or checkpoint that the project does not have.
absl::StatusOr<Span> SpanOfTask(const UserDirs& dirs,
                                const std::string& workspace,
                                const std::string& task);
// `checkpoint` is an id or a label.
absl::StatusOr<Span> SpanSince(const UserDirs& dirs,
                               const std::string& workspace,
                               const std::string& checkpoint);

// Those to which undo can still go back, oldest first.
absl::StatusOr<std::vector<Checkpoint>> UsableCheckpoints(
    const UserDirs& dirs, const std::string& workspace);

// The words that name the span after `cordon undo`: {"--task", "t"}.
std::vector<std::string> UndoArguments(const Span& span);

// What a run is called: its label, or else its command, cut to fit a table.
std::string RunTitle(const RunInfo& run);

// "run 1a2b3c4d (make test)", "task t (3 runs)" or "since checkpoint good".
std::string Describe(const Span& span);

}  // namespace cordon::journal

#endif  // CORDON_COMMANDS_HISTORY_READ_SPAN_H_
