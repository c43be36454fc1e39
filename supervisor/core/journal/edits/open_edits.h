#ifndef CORDON_CORE_JOURNAL_EDITS_OPEN_EDITS_H_
#define CORDON_CORE_JOURNAL_EDITS_OPEN_EDITS_H_

#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "core/base/fd.h"
#include "core/base/file_info.h"
#include "core/journal/backup_writer.h"
#include "core/journal/edits/writers.h"
#include "core/journal/format/record.h"
#include "core/journal/format/store.h"
#include "core/journal/journal.h"
#include "core/journal/provenance/provenance.h"

namespace cordon::journal {

// An edit of a path opens with a record of how the path was, and closes with a
// record of how the run left it. Whatever happens to the path between two
// edits is somebody else's doing. This class holds the open ones. Thread-safe.
class OpenEdits {
 public:
  // What the run is about to do with a file.
  enum class Use { kName, kAppend, kWrite, kRemove, kMoveAway };

  enum class Moment {
    kRunning,  // File calls go on, and processes have files open.
    kPaused,   // As kRunning, but for an instant no file call is under way.
    kHeld,     // File calls are held, but processes have files open.
    kEnded,
  };

  // A path whose edit stays open, since the run has the file open for writing.
  struct InUse {
    std::string path;
    Content content;
    Risk risk;
  };

  OpenEdits(Store& store, Provenance& provenance, BackupWriter& backups)
      : store_(store), provenance_(provenance), backups_(backups) {}

  bool empty();

  // Opens an edit of the subject's path, if none is open. Returns who made it.
  Maker Open(const Subject& subject, Use use);
  // Likewise for a path where nothing is, or that has an open edit.
  void OpenForNew(const std::string& path, Content content);
  // The file is about to be, or has just been, given the name `path`.
  void Attach(const std::string& path, const FileInfo& info, Use use);

  // Close() spares edits that are opened or used after this call.
  void StartRound();
  // Closes the edits that the run has finished changing. Every file call from
  // before StartRound() must have returned.
  std::vector<InUse> Close(Moment moment);
  // Whether the last Close() met a directory whose mode hides an edit. Only at
  // a moment without file calls can that be opened up.
  bool needs_pause() const { return needs_pause_; }

  // Readable once a file that the last Close() left open has been written; -1
  // until there has been such a file. Only for the thread that calls Close().
  int writes_fd() const { return writes_.get(); }

  // Records where an edit that stayed open over a checkpoint stands now.
  Maker Restate(const Subject& subject);

  // The first few small files that the run wrote, as it left them.
  absl::flat_hash_map<std::string, FileInfo> TakeResults();

 private:
  struct Name {
    uint64_t round = 0;
    Content content = Content::kWork;
    bool expects_new_file = false;
    int64_t next_pause_ns = 0;
    absl::InlinedVector<FileId, 1> files;  // Those that it led or will lead to.
  };
  struct File {
    uint64_t round = 0;
    uint32_t names = 0;  // The open edits that list it.
    std::optional<Risk> writing;
    bool loses_last_name = false;
    int64_t seen_ns = 0;  // Its change time, once a name has led to it.
    Writer writer;        // The run's process that last had it open.
    int64_t next_search_ns = 0;
    // The writer's WriteCallsOf, and the file's change time just after.
    std::optional<std::pair<uint64_t, int64_t>> last_look;
    bool has_foreign_writes = false;
    // Its change time, for as long as the run has not changed it.
    int64_t unwritten_ns = 0;
  };
  class Round;

  void AttachLocked(Name& name, const FileInfo& info, Use use);
  void Detach(FileId id);
  void RecordBefore(const Subject& subject, Continuity continuity);
  void RecordAfter(const std::string& path, const Name& name, Entry entry,
                   uint64_t digest);
  void CloseName(const std::string& path, const FileInfo& left);

  Store& store_;
  Provenance& provenance_;
  BackupWriter& backups_;

  UniqueFd writes_;  // An inotify instance.
  bool needs_pause_ = false;

  std::mutex mutex_;
  uint64_t round_ = 0;
  absl::flat_hash_map<std::string, Name> names_;
  absl::flat_hash_map<FileId, File> files_;
  absl::flat_hash_map<std::string, FileInfo> results_;
};

}  // namespace cordon::journal

#endif  // CORDON_CORE_JOURNAL_EDITS_OPEN_EDITS_H_
