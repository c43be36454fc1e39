#ifndef CORDON_CORE_JOURNAL_JOURNAL_H_
#define CORDON_CORE_JOURNAL_JOURNAL_H_

#include <functional>
#include <memory>
#include <shared_mutex>
#include <string>

#include "core/base/file_info.h"
#include "core/base/status.h"
#include "core/base/user_dirs.h"
#include "core/base/waiter.h"
#include "core/events/run_store.h"
#include "core/journal/format/record.h"
#include "core/journal/provenance/provenance.h"

namespace cordon::journal {

// An existing file, directory, link or special file, pinned by the broker.
struct Subject {
  int parent_fd;  // O_PATH, in the supervisor's own mount namespace.
  const std::string& name;
  const std::string& path;  // Canonical.
  const FileInfo& info;
  Actor actor = Actor::kOther;  // Who is changing it.
  Content content = Content::kWork;
};

// What becomes of a file whose name goes away.
enum class Removal {
  kUnlinked,
  kMovedAway,  // To where the journal is not told of its later changes.
};

enum class Write { kAnywhere, kAppend };

// When the journal notes how the run left a path.
enum class Tracking {
  kAtFinish,
  // Soon after the run finishes changing it, on a thread of the journal's own.
  // That thread also holds the run's file calls for a checkpoint or an undo.
  kLive,
};

struct JournalOptions {
  UserDirs dirs;
  Tracking tracking = Tracking::kAtFinish;
  // Makes the run's directory and record again, if somebody removes them.
  std::function<absl::Status()> restore_record;
};

// Records what a run is about to change, so that it can be taken back. Each
// Will... returns only when its record would survive `kill -9`. The change may
// then still fail, or never be made. Thread-safe.
//
// It notes states, not steps: how a path was before a change, how the run left
// it, and the bytes of a file before they are first at risk. So a change that
// fails needs no correction, and a file that only moves needs no copy.
//
// An error means that something could not be kept, and says why.
class Journal {
 public:
  // Touches the disk only at the first record.
  static std::unique_ptr<Journal> Open(const RunInfo& run,
                                       JournalOptions options);

  virtual ~Journal() = default;

  // Callers hold this, shared or exclusively, from a Will... until they have
  // made the change. The journal locks it exclusively to know that no change is
  // under way.
  virtual std::shared_mutex& file_tree_mutex() = 0;
  virtual Provenance& provenance() = 0;

  // `path` does not exist.
  virtual absl::Status WillCreate(const std::string& path,
                                  Content content = Content::kWork) = 0;
  // The run has made this file, which is or will be at `path`.
  virtual void DidCreate(const FileInfo& info, const std::string& path) = 0;
  virtual absl::Status WillWrite(const Subject& subject, Waiter& waiter,
                                 Write write = Write::kAnywhere) = 0;
  virtual absl::Status WillChangeMetadata(const Subject& subject) = 0;
  // Also for a file that a rename replaces. A directory that moves away is
  // kept with all that is in it.
  virtual absl::Status WillRemove(const Subject& subject, Waiter& waiter,
                                  Removal removal) = 0;
  // For these three, nothing is at `to`, or WillRemove has been told of it.
  // `arriving` is what files at `to` count as.
  virtual absl::Status WillLink(const Subject& from, const std::string& to,
                                Content arriving = Content::kWork) = 0;
  virtual absl::Status WillRename(const Subject& from, const std::string& to,
                                  Content arriving = Content::kWork) = 0;
  // A rename from a place of which nothing is kept.
  virtual absl::Status WillMoveIn(const Subject& from, const std::string& to,
                                  Content arriving = Content::kWork) = 0;
  virtual absl::Status WillExchange(const Subject& a, const Subject& b) = 0;

  // Notes how the run has left each path that it has finished changing. With
  // Tracking::kLive this happens by itself.
  virtual void NoteReleased() = 0;

  // Once the tree has ended: notes how the run left the remaining paths, and
  // drops copies that turned out needless.
  virtual absl::Status Finish() = 0;
};

}  // namespace cordon::journal

#endif  // CORDON_CORE_JOURNAL_JOURNAL_H_
