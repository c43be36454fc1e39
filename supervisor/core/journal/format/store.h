// The journal's files in one run's directory.

#ifndef CORDON_CORE_JOURNAL_FORMAT_STORE_H_
#define CORDON_CORE_JOURNAL_FORMAT_STORE_H_

#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <string>

#include "absl/strings/string_view.h"
#include "core/base/fd.h"
#include "core/base/status.h"
#include "core/journal/format/exit_time_marker.h"
#include "core/journal/format/record.h"

namespace cordon::journal {

inline constexpr absl::string_view kJournalName = "journal";
inline constexpr absl::string_view kStampName = "last-alive";
// Old bytes that may exist nowhere else.
inline constexpr absl::string_view kKeptFolder = "kept";
// Old bytes that can be made again, in a folder for each checkpoint.
inline constexpr absl::string_view kOutputFolder = "output";
// Copies of small files as the run left them.
inline constexpr absl::string_view kResultsFolder = "results";
// In the project's directory: one copy of each large file that runs append to.
// The journals of all those runs link to it.
inline constexpr absl::string_view kAppendedFolder = "appended";

// Writes a run's journal. Thread-safe.
class Store {
 public:
  // `restore_record` makes `directory` again, should it have been removed.
  Store(std::string directory, std::function<absl::Status()> restore_record);

  const std::string& directory() const { return directory_; }

  // Goes on with a journal that another process began.
  absl::Status Reopen();

  // Dates the record, and holds it back until the next Flush.
  void Add(JournalRecord record);
  // After a failure the records stay queued, and the next call tries again.
  absl::Status Flush();

  // Makes `folder` in the run's directory.
  absl::Status MakeFolder(absl::string_view folder);

  // If the run's directory has been removed, makes it again, with all the
  // records so far. The bytes that were kept in it are gone.
  absl::Status Repair();
  // Whether that has had to be done since the last call. It looks at most every
  // few milliseconds, so that it can be called before each change.
  bool WasRepaired();

  // Writes the last record.
  absl::Status Close();

 private:
  absl::Status CreateJournal();
  absl::Status RepairLocked();

  const std::string directory_;
  const std::function<absl::Status()> restore_record_;

  std::mutex mutex_;
  UniqueFd file_;
  off_t size_ = 0;
  std::string queued_;
  int64_t last_time_ns_ = 0;
  int64_t next_check_ns_ = 0;
  bool was_repaired_ = false;
  std::optional<ExitTimeMarker> stamp_;
};

// Removes a file or a folder of the store, with all that is in it.
absl::Status RemoveStored(const std::string& path);

}  // namespace cordon::journal

#endif  // CORDON_CORE_JOURNAL_FORMAT_STORE_H_
