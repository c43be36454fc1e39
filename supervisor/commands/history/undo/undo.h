// Taking a span back. An undo is on record as a run of its own, so it can be
// taken back in turn, and the next undo can finish one that was killed.

#ifndef CORDON_COMMANDS_HISTORY_UNDO_UNDO_H_
#define CORDON_COMMANDS_HISTORY_UNDO_UNDO_H_

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "commands/history/read/span.h"
#include "core/base/status.h"
#include "core/base/user_dirs.h"
#include "core/events/run_store.h"

namespace cordon::journal {

struct UndoRequest {
  enum class LaterEdits { kKeep, kOverwrite };

  // Canonical, each with all below it. Empty for the whole span.
  std::vector<std::string> paths;
  LaterEdits later_edits = LaterEdits::kKeep;
  // If set, the undo fails with Aborted, and changes nothing, unless it would
  // do exactly what the preview with this fingerprint said.
  std::string fingerprint;
};

struct UndoResult {
  struct Change {
    enum class Kind { kRestored, kRemoved };

    std::string path;
    Kind kind;
    bool replaces_later_edit = false;
  };
  struct Left {
    std::string path;  // A repository or a build folder is one entry.
    std::string reason;
  };

  size_t Count(Change::Kind kind) const;

  std::vector<Change> changes;  // Both are sorted by path.
  std::vector<Left> left;
  bool span_changed_nothing = false;
  bool force_would_help = false;
  // Files of the runs that were not kept, because the disk was full.
  size_t discarded = 0;
  std::string fingerprint;
  std::string undo_id;  // The run that records it; "" if there is none.
};

using Progress = std::function<void(size_t done, size_t total)>;

// Changes nothing. Both refuse a single run that is still going.
absl::StatusOr<UndoResult> PreviewUndo(const Span& span,
                                       const UndoRequest& request);
// Holds the file calls of the project's live runs meanwhile.
absl::StatusOr<UndoResult> Undo(
    const Span& span, const UndoRequest& request,
    const Progress& progress = [](size_t, size_t) {});

}  // namespace cordon::journal

#endif  // CORDON_COMMANDS_HISTORY_UNDO_UNDO_H_
