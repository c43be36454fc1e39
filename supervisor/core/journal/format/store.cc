#include "core/journal/format/store.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <system_error>
#include <tuple>
#include <utility>

#include "core/base/file_info.h"
#include "core/base/files.h"
#include "core/base/path.h"
#include "core/journal/file_bytes.h"

namespace cordon::journal {

Store::Store(std::string directory,
             std::function<absl::Status()> restore_record)
    : directory_(std::move(directory)),
      restore_record_(std::move(restore_record)) {}

absl::Status Store::Reopen() {
  const std::lock_guard lock(mutex_);
  const std::string path = JoinPath(directory_, kJournalName);
  file_.Reset(open(path.c_str(), O_RDWR | O_CLOEXEC));
  size_ = lseek(file_.get(), 0, SEEK_END);
  return size_ < 0 ? ErrnoError(path) : absl::OkStatus();
}

void Store::Add(JournalRecord record) {
  const std::lock_guard lock(mutex_);
  // Readers merge the journals of concurrent runs by time, so within one
  // journal it must not go back with the clock.
  last_time_ns_ = std::max(last_time_ns_, NowNs());
  record.time_ns = last_time_ns_;
  EncodeRecord(record, queued_);
}

absl::Status Store::Flush() {
  const std::lock_guard lock(mutex_);
  if (queued_.empty()) return absl::OkStatus();
  if (!file_.valid()) RETURN_IF_ERROR(CreateJournal());
  for (size_t done = 0; done < queued_.size();) {
    const ssize_t written = TEMP_FAILURE_RETRY(
        pwrite(file_.get(), &queued_[done], queued_.size() - done,
               size_ + static_cast<off_t>(done)));
    if (written < 0) {
      absl::Status failure = ErrnoError("cannot write the journal");
      // Half a record would read as damage.
      std::ignore = ftruncate(file_.get(), size_);
      return failure;
    }
    done += written;
  }
  size_ += static_cast<off_t>(queued_.size());
  queued_.clear();
  return absl::OkStatus();
}

absl::Status Store::CreateJournal() {
  const std::string path = JoinPath(directory_, kJournalName);
  const auto create = [&path] {
    return open(path.c_str(), O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC,
                kPrivateFileMode);
  };
  UniqueFd file(create());
  if (!file.valid() && errno == ENOENT && restore_record_) {
    RETURN_IF_ERROR(restore_record_());
    file.Reset(create());
  }
  if (!file.valid()) return ErrnoError(path);
  if (file_.valid()) {
    RETURN_IF_ERROR(CopyBytes(file_.get(), file.get(), size_).ToStatus(path));
    was_repaired_ = true;
  } else {
    queued_.insert(0, kJournalHeader.data(), kJournalHeader.size());
  }
  file_ = std::move(file);
  stamp_.emplace(JoinPath(directory_, kStampName));
  return absl::OkStatus();
}

absl::Status Store::MakeFolder(absl::string_view folder) {
  const std::lock_guard lock(mutex_);
  RETURN_IF_ERROR(file_.valid() ? RepairLocked() : CreateJournal());
  return MakeDirectories(JoinPath(directory_, folder));
}

absl::Status Store::Repair() {
  const std::lock_guard lock(mutex_);
  return RepairLocked();
}

bool Store::WasRepaired() {
  constexpr int64_t kCheckIntervalNs = 5'000'000;
  const std::lock_guard lock(mutex_);
  if (const int64_t now = NowNs(); file_.valid() && now >= next_check_ns_) {
    RepairLocked().IgnoreError();
    next_check_ns_ = now + kCheckIntervalNs;
  }
  return std::exchange(was_repaired_, false);
}

absl::Status Store::RepairLocked() {
  const ErrnoOr<FileInfo> info = StatAt(file_.get());
  return info.ok() && info->links == 0 ? CreateJournal() : absl::OkStatus();
}

absl::Status Store::Close() {
  RETURN_IF_ERROR(Repair());
  Add({.kind = JournalRecord::Kind::kEnd});
  RETURN_IF_ERROR(Flush());
  const std::lock_guard lock(mutex_);
  stamp_.reset();
  unlink(JoinPath(directory_, kStampName).c_str());
  return absl::OkStatus();
}

absl::Status RemoveStored(const std::string& path) {
  std::error_code error;
  std::filesystem::remove_all(path, error);
  return Errno(error.value()).ToStatus(path);
}

}  // namespace cordon::journal
