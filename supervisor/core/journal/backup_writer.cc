#include "core/journal/backup_writer.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/base/files.h"
#include "core/base/path.h"
#include "core/events/project_directory.h"
#include "core/journal/file_bytes.h"

namespace cordon::journal {
namespace {

// Up to this size a copy is cheap, and depends on nothing else staying as it
// is.
constexpr uint64_t kSmallFileBytes = 1 << 20;
// A longer copy first hands the caller's thread over to another.
constexpr uint64_t kQuickCopyBytes = 256 << 10;
constexpr int64_t kDiskCheckIntervalNs = 200'000'000;
// Kernels before 6.13 date a change no more finely than this.
constexpr int64_t kTimestampTickNs = 10'000'000;
constexpr size_t kIntervalsWithOutput = 3;
constexpr size_t kLongestNameInStore = 100;

bool Suffices(Kept kept, Risk risk) {
  return kept == Kept::kCopy || kept == Kept::kSkipped ||
         (kept == Kept::kLength && risk == Risk::kAppend) ||
         (kept == Kept::kLink && risk == Risk::kRemoval);
}

bool CanBeMadeAgain(const Subject& subject, Maker maker, Risk risk) {
  if (subject.content == Content::kWork) return false;
  return maker != Maker::kUser ||
         (subject.content == Content::kAgentState && risk != Risk::kRemoval &&
          subject.info.size > kSmallFileBytes);
}

// A link would follow what is written under the file's other names, and show in
// their link count.
bool IsBetterLinked(const Subject& subject) {
  return subject.info.links == 1 || subject.content == Content::kOutput;
}

absl::Status FillCopy(int from, int to, const FileInfo& info, uint64_t limit,
                      Waiter& waiter) {
  struct stat source;
  if (fstat(from, &source) != 0) return ErrnoError("cannot read it");
  if (source.st_ino != info.id.inode) {
    return absl::AbortedError("it was replaced meanwhile");
  }
  const uint64_t bytes = std::min(source.st_size, source.st_blocks * 512);
  if (bytes > kQuickCopyBytes && CloneBytes(from, to)) return absl::OkStatus();
  if (bytes > limit) {
    return absl::OutOfRangeError(absl::StrCat(
        "it is larger than the ", limit >> 20, " MiB that are copied"));
  }
  if (bytes > kQuickCopyBytes) waiter.WillBlock();
  return CopyBytes(from, to, source.st_size).ToStatus("cannot copy it");
}

}  // namespace

absl::Status BackupWriter::Keep(const Subject& subject, Maker maker, Risk risk,
                                Waiter& waiter) {
  const FileInfo& info = subject.info;
  std::unique_lock lock(mutex_);
  const auto is_free = [&] {
    const auto found = states_.find(info.id);
    return found == states_.end() || !found->second.is_being_kept;
  };
  if (!is_free()) {
    lock.unlock();
    waiter.WillBlock();
    lock.lock();
    done_keeping_.wait(lock, is_free);
  }
  const auto [found, is_first] = states_.try_emplace(info.id);
  const State old = found->second;
  // Undo leaves an agent's state alone, so checkpoints do not apply to it.
  if (!is_first &&
      (old.interval == interval_ || subject.content == Content::kAgentState)) {
    if (Suffices(old.kept, risk)) return absl::OkStatus();
    if (old.kept == Kept::kFailed &&
        (old.info.size != info.size ||
         old.info.modified_ns != info.modified_ns)) {
      return absl::DataLossError("its old contents were not kept");
    }
  }
  found->second.is_being_kept = true;
  const uint32_t interval = interval_;
  lock.unlock();

  absl::Status failure;
  const JournalRecord record =
      Save(subject, maker, risk, old.kept == Kept::kCopy ? old.place : "",
           waiter, failure);
  store_.Add(record);

  lock.lock();
  const bool is_reused = !old.place.empty() && record.path == old.place;
  const bool is_linked = record.kept == Kept::kLink;
  states_[info.id] = {
      .kept = record.kept,
      .may_have_changed = (is_reused && old.may_have_changed) ||
                          record.kept != Kept::kCopy ||
                          risk == Risk::kWriteUnderWay ||
                          NowNs() - info.changed_ns < kTimestampTickNs,
      .interval = interval,
      .left_ns = info.changed_ns,
      .info = info,
      .place = record.path,
      .link = is_linked ? record.path : old.link,
      .names_at_link = is_linked ? info.links : old.names_at_link};
  done_keeping_.notify_all();
  return record.kept == Kept::kFailed ? failure : absl::OkStatus();
}

JournalRecord BackupWriter::Save(const Subject& subject, Maker maker, Risk risk,
                                 const std::string& earlier_copy,
                                 Waiter& waiter, absl::Status& failure) {
  const FileInfo& info = subject.info;
  const auto as = [&](Kept kept, std::string place = "", uint64_t digest = 0) {
    return JournalRecord{.kind = JournalRecord::Kind::kKept,
                         .path = std::move(place),
                         .entry = {.info = info},
                         .kept = kept,
                         .digest = digest};
  };
  const bool is_output = CanBeMadeAgain(subject, maker, risk);
  const Kept not_kept = is_output ? Kept::kSkipped : Kept::kFailed;
  const std::string folder =
      is_output ? OutputFolder() : std::string(kKeptFolder);
  if (folder.empty()) return as(not_kept);

  if (risk == Risk::kRemoval && IsBetterLinked(subject)) {
    absl::StatusOr<std::string> place = Link(subject, folder);
    if (place.ok()) return as(Kept::kLink, *std::move(place));
  }
  const ErrnoOr<UniqueFd> from =
      OpenRegularFile(subject.parent_fd, subject.name, O_RDONLY);
  if (!from.ok()) {
    failure = from.status().ToStatus("cannot read it");
    return as(not_kept);
  }
  if (risk == Risk::kAppend && info.size > kSmallFileBytes) {
    if (!is_output && subject.content != Content::kAgentState) {
      absl::StatusOr<std::string> place =
          ShareCopy(from->get(), subject, waiter);
      if (place.ok()) return as(Kept::kCopy, *std::move(place));
    }
    return as(Kept::kLength, "", PrefixDigest(from->get(), info.size));
  }
  const uint64_t limit =
      risk == Risk::kWriteUnderWay ? kMaxOpenCopyBytes : kMaxCopyBytes;
  if (!earlier_copy.empty() && info.size <= kMaxOpenCopyBytes &&
      IsCopyOf(JoinPath(store_.directory(), earlier_copy), from->get(),
               info.size)) {
    return as(Kept::kCopy, earlier_copy);
  }
  if (is_output) {
    if (output_bytes_ + info.size > kMaxOutputCopyBytes) return as(not_kept);
    output_bytes_ += info.size;
  }
  absl::StatusOr<std::string> place =
      Copy(from->get(), subject, folder, limit, waiter);
  if (place.ok()) return as(Kept::kCopy, *std::move(place));
  failure = place.status();
  if (risk == Risk::kRemoval) place = Link(subject, folder);
  return place.ok() ? as(Kept::kLink, *std::move(place)) : as(not_kept);
}

absl::StatusOr<std::string> BackupWriter::Link(const Subject& subject,
                                               absl::string_view folder) {
  return NewPlace(folder, subject.name, [&subject](const std::string& path) {
    return linkat(subject.parent_fd, subject.name.c_str(), AT_FDCWD,
                  path.c_str(), 0) == 0;
  });
}

void BackupWriter::KeepResult(const Subject& subject) {
  const ErrnoOr<UniqueFd> from =
      OpenRegularFile(subject.parent_fd, subject.name, O_RDONLY);
  if (!from.ok()) return;
  NullWaiter waiter;
  absl::StatusOr<std::string> place =
      Copy(from->get(), subject, kResultsFolder, kMaxCopyBytes, waiter);
  if (!place.ok()) return;
  store_.Add({.kind = JournalRecord::Kind::kKept,
              .path = *std::move(place),
              .entry = {.info = subject.info},
              .kept = Kept::kResult});
}

absl::StatusOr<std::string> BackupWriter::Copy(int from, const Subject& subject,
                                               absl::string_view folder,
                                               uint64_t limit, Waiter& waiter) {
  UniqueFd to;
  ASSIGN_OR_RETURN(
      std::string place,
      NewPlace(folder, subject.name, [&to](const std::string& path) {
        to.Reset(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                      kPrivateFileMode));
        return to.valid();
      }));
  const absl::Status filled =
      FillCopy(from, to.get(), subject.info, limit, waiter);
  if (filled.ok()) return place;
  unlink(JoinPath(store_.directory(), place).c_str());
  return filled;
}

// The old length alone would do, but a program can still truncate or overwrite
// the file through a descriptor for appending, with no call that is trapped. So
// there is one real copy, and each run adds to it what the file has gained.
absl::StatusOr<std::string> BackupWriter::ShareCopy(int from,
                                                    const Subject& subject,
                                                    Waiter& waiter) {
  const FileInfo& info = subject.info;
  waiter.WillBlock();
  const std::string folder =
      JoinPath(ProjectDirectory(dirs_, workspace_), kAppendedFolder);
  const std::string shared =
      absl::StrCat(folder, "/", absl::Hex(info.id.inode), "-",
                   absl::Hex(info.id.device_and_birth));
  const UniqueFd copy(open(shared.c_str(), O_RDWR | O_CLOEXEC));
  if (const ErrnoOr<FileInfo> had = StatAt(copy.get());
      had.ok() && had->size <= info.size && info.size <= kMaxCopyBytes &&
      HaveSameBytes(copy.get(), from, had->size) &&
      CopyBytes(from, copy.get(), info.size, had->size).ok()) {
    return NewPlace(kKeptFolder, subject.name, [&](const std::string& path) {
      return linkat(AT_FDCWD, PathOfFd(copy.get()).c_str(), AT_FDCWD,
                    path.c_str(), AT_SYMLINK_FOLLOW) == 0;
    });
  }
  ASSIGN_OR_RETURN(std::string place,
                   Copy(from, subject, kKeptFolder, kMaxCopyBytes, waiter));
  unlink(shared.c_str());
  // If this fails, the next run makes a copy of its own.
  if (MakeDirectories(folder).ok()) {
    std::ignore =
        link(JoinPath(store_.directory(), place).c_str(), shared.c_str());
  }
  return place;
}

// The file's own name is part of it, for a person who searches the store.
absl::StatusOr<std::string> BackupWriter::NewPlace(absl::string_view folder,
                                                   const std::string& name,
                                                   Create create) {
  std::string place =
      absl::StrCat(folder, "/", ++serial_, "-",
                   absl::string_view(name).substr(0, kLongestNameInStore));
  const std::string path = JoinPath(store_.directory(), place);
  if (create(path)) return place;
  if (errno == ENOENT) {
    RETURN_IF_ERROR(store_.MakeFolder(folder));
    if (create(path)) return place;
  }
  return ErrnoError("cannot copy it");
}

std::string BackupWriter::OutputFolder() {
  const std::lock_guard lock(mutex_);
  if (const int64_t now = NowNs();
      now - disk_checked_ns_ > kDiskCheckIntervalNs) {
    struct statvfs disk;
    is_disk_short_ = statvfs(store_.directory().c_str(), &disk) == 0 &&
                     disk.f_bavail * disk.f_frsize < kShortDiskBytes;
    disk_checked_ns_ = now;
    if (is_disk_short_ && !output_intervals_.empty()) {
      RemoveStored(JoinPath(store_.directory(), kOutputFolder)).IgnoreError();
      output_intervals_.clear();
    }
  }
  if (is_disk_short_) return "";
  if (output_intervals_.empty() || output_intervals_.back() != interval_) {
    output_intervals_.push_back(interval_);
  }
  return absl::StrCat(kOutputFolder, "/", interval_);
}

void BackupWriter::WillChange(const FileInfo& info) {
  const std::lock_guard lock(mutex_);
  const auto found = states_.find(info.id);
  if (found == states_.end() || found->second.is_being_kept ||
      info.changed_ns <= found->second.left_ns) {
    return;
  }
  DropIfNeedless(found->second);
  states_.erase(found);
}

void BackupWriter::Release(FileId id, int64_t changed_ns) {
  const std::lock_guard lock(mutex_);
  const auto found = states_.find(id);
  if (found == states_.end()) return;
  State& state = found->second;
  state.left_ns = changed_ns;
  state.may_have_changed |= changed_ns != state.info.changed_ns;
}

void BackupWriter::Forget(FileId id) {
  const std::lock_guard lock(mutex_);
  const auto found = states_.find(id);
  if (found != states_.end() && !found->second.is_being_kept) {
    states_.erase(found);
  }
}

void BackupWriter::DropNeedlessLink(const FileInfo& now) {
  const std::lock_guard lock(mutex_);
  const auto found = states_.find(now.id);
  if (found == states_.end()) return;
  State& state = found->second;
  if (state.is_being_kept || state.link.empty() ||
      now.links <= state.names_at_link) {
    return;
  }
  unlink(JoinPath(store_.directory(), std::exchange(state.link, "")).c_str());
  if (state.kept == Kept::kLink) states_.erase(found);
}

std::string BackupWriter::UnusedCopyOf(const FileInfo& now) {
  const std::lock_guard lock(mutex_);
  const auto found = states_.find(now.id);
  if (found == states_.end() || now.size > kMaxOpenCopyBytes) return "";
  const State& state = found->second;
  return state.kept == Kept::kCopy && !state.may_have_changed &&
                 state.info.changed_ns == now.changed_ns
             ? JoinPath(store_.directory(), state.place)
             : "";
}

void BackupWriter::NeedCopy(FileId id) {
  const std::lock_guard lock(mutex_);
  const auto found = states_.find(id);
  if (found != states_.end()) found->second.may_have_changed = true;
}

void BackupWriter::NoteCheckpoint() {
  const std::lock_guard lock(mutex_);
  ++interval_;
  output_bytes_ = 0;
}

void BackupWriter::DropOldOutput() {
  std::unique_lock lock(mutex_);
  while (output_intervals_.size() > kIntervalsWithOutput) {
    const uint32_t oldest = output_intervals_.front();
    output_intervals_.erase(output_intervals_.begin());
    lock.unlock();
    RemoveStored(
        absl::StrCat(store_.directory(), "/", kOutputFolder, "/", oldest))
        .IgnoreError();
    lock.lock();
  }
}

void BackupWriter::DropNeedlessCopies() {
  const std::lock_guard lock(mutex_);
  for (const auto& [id, state] : states_) DropIfNeedless(state);
  states_.clear();
}

// The record is written first, so that no copy is ever missing unexplained.
void BackupWriter::DropIfNeedless(const State& state) {
  if (state.kept != Kept::kCopy || state.may_have_changed) return;
  store_.Add({.kind = JournalRecord::Kind::kKept,
              .path = state.place,
              .entry = {.info = state.info},
              .kept = Kept::kDropped});
  if (store_.Flush().ok()) {
    unlink(JoinPath(store_.directory(), state.place).c_str());
  }
}

}  // namespace cordon::journal
