#ifndef CORDON_CORE_JOURNAL_BACKUP_WRITER_H_
#define CORDON_CORE_JOURNAL_BACKUP_WRITER_H_

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/strings/string_view.h"
#include "core/base/file_info.h"
#include "core/base/status.h"
#include "core/base/user_dirs.h"
#include "core/base/waiter.h"
#include "core/journal/format/record.h"
#include "core/journal/format/store.h"
#include "core/journal/journal.h"

namespace cordon::journal {

// The most that is copied of one file. Links and reflinks have no limit.
inline constexpr uint64_t kMaxCopyBytes = uint64_t{2} << 30;
// Likewise, of a file that a run has open for writing at a checkpoint.
inline constexpr uint64_t kMaxOpenCopyBytes = 64 << 20;
// Of all build output together, between two checkpoints.
inline constexpr uint64_t kMaxOutputCopyBytes = 64 << 20;
// With less free space than this, no build output is kept.
inline constexpr uint64_t kShortDiskBytes = 256 << 20;
// Of a file as the run left it.
inline constexpr uint64_t kMaxResultBytes = 256 << 10;

// What is about to happen to a file's bytes.
enum class Risk { kAppend, kWrite, kWriteUnderWay, kRemoval };

// Puts a file's bytes into the store before they are at risk, once between two
// checkpoints, in the cheapest way that is safe. Thread-safe.
class BackupWriter {
 public:
  BackupWriter(Store& store, UserDirs dirs, std::string workspace)
      : store_(store),
        dirs_(std::move(dirs)),
        workspace_(std::move(workspace)) {}

  // `subject` is a regular file from before the last checkpoint.
  absl::Status Keep(const Subject& subject, Maker maker, Risk risk,
                    Waiter& waiter);
  // Copies the file as the run left it. It is only for `diff`, so it may fail.
  void KeepResult(const Subject& subject);

  // The run starts to change the file again. If somebody else has changed it
  // since it was released, it will be kept afresh.
  void WillChange(const FileInfo& info);
  // The run has finished changing the file, which last changed by `changed_ns`.
  void Release(FileId id, int64_t changed_ns);
  // The file's last name is gone.
  void Forget(FileId id);
  // If the file has lost no name since it was linked, the removal failed, and
  // the link would pass for another of its names and follow its later writes.
  void DropNeedlessLink(const FileInfo& now);
  // The copy that would be dropped if the file stays as `now`; "" if there is
  // none, or it is too large to compare.
  std::string UnusedCopyOf(const FileInfo& now);
  // Its copy stays, even if the file seems never to have been written.
  void NeedCopy(FileId id);

  void NoteCheckpoint();
  // Removes build output that was kept before the last few checkpoints.
  void DropOldOutput();
  // At the end of the run: removes the copies of files that were never written.
  void DropNeedlessCopies();

 private:
  struct State {
    Kept kept = Kept::kFailed;
    bool is_being_kept = false;
    bool may_have_changed = false;  // Since it was copied.
    uint32_t interval = 0;
    int64_t left_ns =
        0;          // Its change time when the run last finished changing it.
    FileInfo info;  // When it was kept.
    std::string place;  // In the run's directory.
    // The link's place, even if a copy has been made since, and how many names
    // the file had without it.
    std::string link;
    uint32_t names_at_link = 0;
  };
  using Create = absl::FunctionRef<bool(const std::string& path)>;

  JournalRecord Save(const Subject& subject, Maker maker, Risk risk,
                     const std::string& earlier_copy, Waiter& waiter,
                     absl::Status& failure);
  absl::StatusOr<std::string> Copy(int from, const Subject& subject,
                                   absl::string_view folder, uint64_t limit,
                                   Waiter& waiter);
  absl::StatusOr<std::string> Link(const Subject& subject,
                                   absl::string_view folder);
  absl::StatusOr<std::string> ShareCopy(int from, const Subject& subject,
                                        Waiter& waiter);
  absl::StatusOr<std::string> NewPlace(absl::string_view folder,
                                       const std::string& name, Create create);
  // The folder for bytes that can be made again; "" if the disk is short.
  std::string OutputFolder();
  void DropIfNeedless(const State& state);

  Store& store_;
  const UserDirs dirs_;
  const std::string workspace_;
  std::atomic<uint64_t> serial_ = 0;
  std::atomic<uint64_t> output_bytes_ = 0;

  std::mutex mutex_;
  std::condition_variable done_keeping_;
  absl::flat_hash_map<FileId, State> states_;
  uint32_t interval_ = 0;
  std::vector<uint32_t> output_intervals_;
  int64_t disk_checked_ns_ = 0;
  bool is_disk_short_ = false;
};

}  // namespace cordon::journal

#endif  // CORDON_CORE_JOURNAL_BACKUP_WRITER_H_
