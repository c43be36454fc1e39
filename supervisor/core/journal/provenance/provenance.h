#ifndef CORDON_CORE_JOURNAL_PROVENANCE_PROVENANCE_H_
#define CORDON_CORE_JOURNAL_PROVENANCE_PROVENANCE_H_

#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/btree_map.h"
#include "absl/container/flat_hash_set.h"
#include "core/base/file_info.h"
#include "core/base/user_dirs.h"
#include "core/journal/format/record.h"
#include "core/journal/provenance/made_files.h"
#include "core/policy/files/file_facts.h"

namespace cordon {

// Knows who made a file. It goes by the file's identity, so the user's file
// stays the user's wherever it is moved, and by its change time, so a run's
// file becomes the user's once anybody else changes it. Thread-safe.
class Provenance {
 public:
  // Knows only what it is told.
  Provenance() = default;
  // Also knows what the project's other runs made, and tells them in turn.
  Provenance(UserDirs dirs, std::string workspace, std::string task);

  // `path` matters only for a file with several names.
  Origin OriginOf(const FileInfo& info);
  Origin OriginOfName(const FileInfo& info, const std::string& path);

  // The run made the file at `path`. It is the run's own unless it takes the
  // place of one that was noted as replaced.
  void NoteCreated(const FileInfo& info, const std::string& path);
  // The run gave one of the user's files the further name `path`.
  void NoteLinked(const FileInfo& info, const std::string& path);
  // The next file at `path` takes the place of one of the user's.
  void NoteReplaced(const std::string& path);
  // The file has taken the place of one of the user's.
  void Disown(const FileInfo& info);

  // The rest is for the journal.

  // The run is about to change the file, and so its change time.
  void WillChange(const FileInfo& info);
  // The run has finished changing the file, which last changed by `changed_ns`.
  void Release(FileId id, int64_t changed_ns);
  // Somebody else has written the file while the run has it open.
  void NoteForeignWrite(FileId id);
  // The file's last name is gone.
  void Forget(FileId id);
  // The directory is empty, and so as good as one that the run made.
  void Adopt(FileId id);
  // The file has come from a place that the journal is not told about.
  void NoteArrived(FileId id);
  // For a file that the run has made, or of which WillChange has been told.
  journal::Maker MakerOf(FileId id);
  void NoteCheckpoint();
  // Tells other runs what has been released since the last call.
  void Publish();
  // At the end of the run.
  void Compact();

 private:
  struct Known {
    int64_t changed_ns;  // As the run left it, or kStillChanging.
    uint32_t interval;   // The checkpoints before it was made, or kNotNew.
    Origin origin : 8;
    bool is_published = false;
  };
  static constexpr int64_t kStillChanging = INT64_MAX;
  static constexpr uint32_t kNotNew = UINT32_MAX;

  Origin Find(const FileInfo& info, uint64_t name);
  MadeFiles& Project();
  void Queue(const MadeFiles::Key& key, Known& known, int64_t changed_ns);

  const UserDirs dirs_{};
  const std::string workspace_;
  const std::string task_;

  std::mutex mutex_;
  // A B-tree, so that a million files take 50 MB and growing copies nothing.
  absl::btree_map<MadeFiles::Key, Known> known_;
  absl::flat_hash_set<std::string> replaced_;
  uint32_t interval_ = 0;
  std::optional<MadeFiles> project_;
  std::optional<TaskOwnersV1> task_owners_v1_;
  std::vector<MadeFiles::Record> unpublished_;
};

}  // namespace cordon

#endif  // CORDON_CORE_JOURNAL_PROVENANCE_PROVENANCE_H_
