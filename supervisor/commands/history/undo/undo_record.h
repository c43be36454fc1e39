// What an undo's own run record says: what it set out to do, written before it
// touched anything.

#ifndef CORDON_COMMANDS_HISTORY_UNDO_UNDO_RECORD_H_
#define CORDON_COMMANDS_HISTORY_UNDO_UNDO_RECORD_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "commands/history/read/span.h"
#include "commands/history/undo/undo.h"
#include "core/base/status.h"
#include "core/base/user_dirs.h"
#include "core/events/run_store.h"

namespace cordon::journal {

struct UndoRecord {
  Span::Kind kind;
  std::string id;
  UndoRequest request;
};

RunInfo DescribeUndo(const Span& span, const UndoRequest& request);

// Nothing, if `run` is not an undo.
std::optional<UndoRecord> ReadUndoRecord(const RunInfo& run);

// The undos of `span` that were killed, and have not been finished since.
absl::StatusOr<std::vector<RunInfo>> InterruptedUndos(const Span& span);

struct NextUndo {
  enum class Meaning { kTakeBack, kReverseUndo, kContinueUndo, kFinishUndo };

  Meaning meaning;
  Span span;
  UndoRequest request;
};

// What `cordon undo` means by itself: the workspace's latest run. After an undo
// that was killed or took back only a part, it is still that undo's span.
absl::StatusOr<NextUndo> FindNextUndo(const UserDirs& dirs,
                                      const std::string& workspace);

// Maps each of `runs` that stands wholly undone to the undo that did it. They
// are the latest runs of one workspace, newest first.
absl::flat_hash_map<std::string, std::string> FindUndoneRuns(
    const UserDirs& dirs, const std::vector<RunInfo>& runs);

}  // namespace cordon::journal

#endif  // CORDON_COMMANDS_HISTORY_UNDO_UNDO_RECORD_H_
