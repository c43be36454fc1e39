// What undoing a span would do, decided before anything is touched.

#ifndef CORDON_COMMANDS_HISTORY_UNDO_PLAN_H_
#define CORDON_COMMANDS_HISTORY_UNDO_PLAN_H_

#include <deque>
#include <string>
#include <vector>

#include "absl/container/node_hash_map.h"
#include "absl/strings/string_view.h"
#include "commands/history/read/history.h"
#include "commands/history/undo/undo.h"
#include "core/base/file_info.h"
#include "core/base/status.h"

namespace cordon::journal {

// The start of the name under which undo has a file while it works.
inline constexpr absl::string_view kTemporaryPrefix = ".cordon-undo-";

enum class StepAction {
  kNone,  // Not chosen, or already as it was.
  kRestore,
  kRemove,
  // The rest leave the path as it is, for a reason that the user is told.
  kEditedLater,
  kEditedBetweenRuns,
  kMovedAndEdited,
  kInUse,
  kNotKept,
  kOutputNotKept,
  kSharesFate,  // With another file of its group.
  kHoldsOtherFiles,
  kHoldsOnlyCopy,
  kParentReplaced,
  kFailed,
};

// Why a path that does go back is still not as it was before the span.
enum class Caveat {
  kNone,
  kStopsAtUsersEdit,
  kOtherNamesChanged,
  kChangedInStore
};

struct Step;

// How one regular file comes back, for all of its names.
struct FilePlan {
  enum class Source {
    kNone,
    kHolder,  // It is at one of `holders`.
    kTwin,    // It is at `path`, a name that undo does not touch.
    kLink,    // It is at `path` in the store.
    kCopy,    // Its bytes are at the start of `path` in the store.
  };
  // What must be done to the file itself, unless it is made from a copy.
  enum class Repair { kNothing, kMetadata, kTruncate, kRewrite };

  bool has_other_names() const {
    return version->entry.info.links > wanted_at.size();
  }

  const FileHistory* history = nullptr;
  const Version* version = nullptr;
  std::vector<Step*> wanted_at;
  std::vector<Step*> holders;  // Where it is now.
  Source source = Source::kNone;
  std::string path;
  Repair repair = Repair::kMetadata;
};

// How one name comes back.
struct Step {
  const NameHistory* name = nullptr;
  const Entry* wanted = nullptr;
  Maker maker = Maker::kUser;  // Of what is wanted.
  FilePlan* file = nullptr;    // If a regular file is wanted.
  FileInfo now;
  FilePlan* file_now = nullptr;
  // What is there is a copy of `file`, and has only names that it is to have.
  bool has_copy = false;
  bool edited_later = false;
  StepAction action = StepAction::kNone;
  Caveat caveat = Caveat::kNone;
  // For kInUse the process, for kSharesFate the reason, for kFailed the error.
  std::string detail;
  std::string group;  // For kSharesFate: the path that stands for its group.

  const std::string& path() const { return name->path; }
  bool acts() const {
    return action == StepAction::kRestore || action == StepAction::kRemove;
  }
  bool is_left() const { return action > StepAction::kRemove; }
  // Whether what is at the path now will lose this name.
  bool vacates() const {
    return acts() && now.mode != 0 &&
           (file == nullptr || file != file_now ||
            file->source != FilePlan::Source::kHolder);
  }
};

struct Plan {
  Step* Find(absl::string_view path);

  std::deque<Step> steps;  // Sorted by path.
  absl::node_hash_map<const FileHistory*, FilePlan> files;
};

absl::Status MakePlan(History& history, const UndoRequest& request, Plan& plan);

// Why a step is_left() or has a caveat, as a clause.
std::string WhyLeft(const Step& step);

}  // namespace cordon::journal

#endif  // CORDON_COMMANDS_HISTORY_UNDO_PLAN_H_
