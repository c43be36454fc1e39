#include "commands/history/retention.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "commands/history/read/history.h"
#include "commands/history/read/journal_file.h"
#include "commands/history/read/journal_v1.h"
#include "commands/records/run_query.h"
#include "core/base/files.h"
#include "core/base/hash.h"
#include "core/base/path.h"
#include "core/events/project_directory.h"
#include "core/git/stored_contents.h"
#include "core/journal/backup_writer.h"
#include "core/journal/file_bytes.h"
#include "core/journal/format/store.h"

namespace cordon::journal {
namespace {

constexpr absl::Duration kCollectionInterval = absl::Minutes(15);
// A run's directory exists for an instant before the run counts as live.
constexpr absl::Duration kStartingTime = absl::Minutes(1);
constexpr absl::Duration kOutputLifetime = absl::Hours(24);
// For a project, beside what its latest run with any kept.
constexpr uint64_t kOlderOutputBytes = 16 << 20;
constexpr size_t kRunsTrimmedAtOnce = 50;
constexpr absl::string_view kRemovedFolder = "removed";

// A file with several names is shared out among them. Stops past `enough`.
uint64_t DiskUsage(const std::string& path, uint64_t enough = UINT64_MAX) {
  struct stat info;
  if (lstat(path.c_str(), &info) != 0) return 0;
  uint64_t bytes = info.st_blocks * 512;
  if (!S_ISDIR(info.st_mode))
    return bytes / std::max<nlink_t>(info.st_nlink, 1);
  for (const std::string& child : PathsIn(path)) {
    if (bytes <= enough) bytes += DiskUsage(child, enough - bytes);
  }
  return bytes;
}

absl::Duration AgeOf(const std::string& path) {
  const ErrnoOr<FileInfo> info = StatAt(AT_FDCWD, path);
  return info.ok()
             ? std::max(absl::ZeroDuration(),
                        absl::Now() - absl::FromUnixNanos(info->modified_ns))
             : absl::InfiniteDuration();
}

std::string CollectionStamp(const UserDirs& dirs) {
  return JoinPath(dirs.state, "last-gc");
}

UniqueFd OpenOrMake(const std::string& path) {
  return UniqueFd(
      open(path.c_str(), O_RDONLY | O_CREAT | O_CLOEXEC, kPrivateFileMode));
}

// An empty file, dated as the latest removed run of `task`; "" is any task.
std::string RemovedMark(const UserDirs& dirs, const std::string& workspace,
                        const std::string& task) {
  return absl::StrCat(ProjectDirectory(dirs, workspace), "/", kRemovedFolder,
                      "/", absl::Hex(Fnv1a64(task), absl::kZeroPad16));
}

void MarkRemoved(const UserDirs& dirs, const RunInfo& run) {
  if (!HasJournal(run) || !PathExists(run.workspace)) return;
  const int64_t end_ns = LastChangeNs(run);
  for (const std::string& task : {std::string(), run.task}) {
    const std::string path = RemovedMark(dirs, run.workspace, task);
    const ErrnoOr<FileInfo> had = StatAt(AT_FDCWD, path);
    if (had.ok() && had->modified_ns >= end_ns) continue;
    MakeDirectories(std::string(Dirname(path))).IgnoreError();
    const timespec end = absl::ToTimespec(absl::FromUnixNanos(end_ns));
    const timespec times[] = {end, end};
    futimens(OpenOrMake(path).get(), times);
  }
}

// A run's age is that of its directory, which this leaves as it is.
void DropPart(const RunInfo& run, const std::string& path) {
  struct stat directory;
  if (stat(run.directory.c_str(), &directory) != 0) return;
  RemoveStored(path).IgnoreError();
  const timespec times[] = {directory.st_atim, directory.st_mtim};
  utimensat(AT_FDCWD, run.directory.c_str(), times, 0);
}

// Shares one budget among the runs of a project, newest first.
class OutputBudget {
 public:
  bool Admits(const std::string& folder) {
    struct statvfs disk;
    if (AgeOf(folder) > kOutputLifetime ||
        (statvfs(folder.c_str(), &disk) == 0 &&
         disk.f_bavail * disk.f_frsize < kShortDiskBytes)) {
      return false;
    }
    if (std::exchange(is_first_, false)) return true;
    if (used_ <= kOlderOutputBytes) {
      used_ += DiskUsage(folder, kOlderOutputBytes - used_);
    }
    return used_ <= kOlderOutputBytes;
  }

 private:
  bool is_first_ = true;
  uint64_t used_ = 0;
};

class Collector {
 public:
  Collector(const UserDirs& dirs, const Retention& retention,
            Collecting collecting)
      : dirs_(dirs), retention_(retention), collecting_(collecting) {}

  absl::StatusOr<Collected> Run() {
    RETURN_IF_ERROR(ListRuns());
    for (StoredRun& run : runs_) DropOutput(run);
    std::reverse(runs_.begin(), runs_.end());
    for (StoredRun& run : runs_) {
      if (run.age >= retention_.max_age) RETURN_IF_ERROR(Remove(run));
    }
    // From what is missed least to what is missed most, oldest first in each.
    RETURN_IF_ERROR(WhileTooLarge([this](StoredRun& run) {
      Drop(run, JoinPath(run.info.directory, kResultsFolder));
      Drop(run, JoinPath(run.info.directory, kOutputFolder));
      DropWhatGitHolds(run);
      return absl::OkStatus();
    }));
    RETURN_IF_ERROR(WhileTooLarge([this](StoredRun& run) {
      return run.copies == 0 ? Remove(run) : absl::OkStatus();
    }));
    RETURN_IF_ERROR(WhileTooLarge([this](StoredRun& run) {
      if (run.age >= retention_.protected_age) return Remove(run);
      ++collected_.spared_runs;
      return absl::OkStatus();
    }));
    if (collecting_ == Collecting::kForReal) Tidy();
    return collected_;
  }

 private:
  struct StoredRun {
    RunInfo info;  // Only `id` and `directory`, until Load.
    absl::Duration age;
    uint64_t bytes = 0;
    size_t copies = 0;
    // Live, removed, or the one that somebody may be about to undo.
    bool is_exempt = false;
    bool is_removable = true;
  };

  absl::Status ListRuns() {
    ASSIGN_OR_RETURN(const std::vector<std::string> ids, ListRunIds(dirs_));
    bool found_copies = false;
    for (const std::string& id : ids) {
      StoredRun run = {
          {.id = id, .directory = JoinPath(RunsDirectory(dirs_), id)}};
      run.age = AgeOf(run.info.directory);
      if (run.age == absl::InfiniteDuration()) continue;
      run.bytes = DiskUsage(run.info.directory);
      run.copies = PathsIn(JoinPath(run.info.directory, kKeptFolder)).size();
      run.is_removable =
          !IsLive(run.info) && (run.age > kStartingTime ||
                                !absl::IsNotFound(LoadRun(dirs_, id).status()));
      // However large the latest is, it does not push out all the others.
      const bool is_latest = run.copies > 0 &&
                             !std::exchange(found_copies, true) &&
                             retention_.protected_age > absl::ZeroDuration();
      run.is_exempt = is_latest || !run.is_removable;
      if (!is_latest) counted_bytes_ += run.bytes;
      ++collected_.remaining_runs;
      collected_.remaining_bytes += run.bytes;
      runs_.push_back(std::move(run));
    }
    return absl::OkStatus();
  }

  void Load(StoredRun& run) {
    if (!run.info.workspace.empty()) return;
    run.info = LoadRun(dirs_, run.info.id).value_or(run.info);
  }

  absl::Status WhileTooLarge(absl::FunctionRef<absl::Status(StoredRun&)> free) {
    for (StoredRun& run : runs_) {
      if (counted_bytes_ <= retention_.max_bytes) break;
      if (!run.is_exempt) RETURN_IF_ERROR(free(run));
    }
    return absl::OkStatus();
  }

  void Count(StoredRun& run, uint64_t freed) {
    freed = std::min(freed, run.bytes);
    run.bytes -= freed;
    if (!run.is_exempt) counted_bytes_ -= freed;
    collected_.removed_bytes += freed;
    collected_.remaining_bytes -= freed;
  }

  void Drop(StoredRun& run, const std::string& path) {
    if (!PathExists(path) || !dropped_.insert(path).second) return;
    Count(run, DiskUsage(path));
    if (collecting_ == Collecting::kForReal) DropPart(run.info, path);
  }

  void DropOutput(StoredRun& run) {
    const std::string folder = JoinPath(run.info.directory, kOutputFolder);
    if (!run.is_removable || !PathExists(folder)) return;
    Load(run);
    if (!budgets_[run.info.workspace].Admits(folder)) Drop(run, folder);
  }

  void DropWhatGitHolds(StoredRun& run) {
    if (run.copies == 0) return;
    Load(run);
    const auto history = History::Load({.id = run.info.id,
                                        .dirs = dirs_,
                                        .workspace = run.info.workspace,
                                        .runs = {run.info}});
    if (!history.ok()) return;
    for (const NameHistory* name : (*history)->names()) {
      const FileHistory* file = name->first.file;
      if (file == nullptr || !file->first) continue;
      std::vector<std::string> places = file->links;
      places.push_back(file->first->copy);
      for (const std::string& place : places) {
        const auto kept = OpenRegularFile(AT_FDCWD, place, O_RDONLY);
        if (kept.ok() && Basename(Dirname(place)) == kKeptFolder &&
            !dropped_.contains(place) &&
            git::FindStored(name->path, kept->get()) ==
                git::Stored::kCommitted) {
          Drop(run, place);
          --run.copies;
        }
      }
    }
  }

  // The journal goes first, so that half a store is never undone from.
  absl::Status Remove(StoredRun& run) {
    if (!std::exchange(run.is_removable, false)) return absl::OkStatus();
    Count(run, run.bytes);
    run.is_exempt = true;
    ++collected_.removed_runs;
    --collected_.remaining_runs;
    if (run.copies > 0 && run.age < Retention().protected_age) {
      ++collected_.removed_recent_runs;
    }
    if (collecting_ == Collecting::kDryRun) return absl::OkStatus();
    Load(run);
    MarkRemoved(dirs_, run.info);
    const std::string& directory = run.info.directory;
    RETURN_IF_ERROR(RemoveStored(JoinPath(directory, kJournalName)));
    RETURN_IF_ERROR(RemoveStored(JoinPath(directory, kSealedJournalNameV1)));
    return RemoveStored(directory);
  }

  // Removes what projects keep for runs that are gone.
  void Tidy() {
    if (collected_.removed_runs > 0) ListRunIds(dirs_).IgnoreError();
    for (const std::string& project :
         PathsIn(JoinPath(dirs_.state, "projects"))) {
      for (const std::string& copy :
           PathsIn(JoinPath(project, kAppendedFolder))) {
        const ErrnoOr<FileInfo> info = StatAt(AT_FDCWD, copy);
        if (info.ok() && info->links == 1) unlink(copy.c_str());
      }
    }
  }

  const UserDirs& dirs_;
  const Retention& retention_;
  const Collecting collecting_;
  std::vector<StoredRun> runs_;
  uint64_t counted_bytes_ = 0;
  absl::flat_hash_map<std::string, OutputBudget> budgets_;
  absl::flat_hash_set<std::string> dropped_;
  Collected collected_;
};

}  // namespace

absl::StatusOr<Collected> CollectGarbage(const UserDirs& dirs,
                                         const Retention& retention,
                                         Collecting collecting) {
  const UniqueFd lock = OpenOrMake(CollectionStamp(dirs));
  if (flock(lock.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    return absl::UnavailableError("an undo or another gc is at work");
  }
  return Collector(dirs, retention, collecting).Run();
}

bool ClaimDueCollection(const UserDirs& dirs) {
  const std::string stamp = CollectionStamp(dirs);
  const ErrnoOr<FileInfo> last = StatAt(AT_FDCWD, stamp);
  if (last.ok() &&
      absl::AbsDuration(absl::Now() - absl::FromUnixNanos(last->modified_ns)) <
          kCollectionInterval) {
    return false;
  }
  futimens(OpenOrMake(stamp).get(), nullptr);
  return true;
}

void TrimOutput(const UserDirs& dirs, const RunInfo& run) {
  if (!PathExists(JoinPath(run.directory, kOutputFolder))) return;
  const UniqueFd lock = OpenOrMake(CollectionStamp(dirs));
  if (flock(lock.get(), LOCK_EX | LOCK_NB) != 0) return;
  OutputBudget budget;
  VisitRuns(dirs, {.workspace = run.workspace, .limit = kRunsTrimmedAtOnce},
            [&budget](const RunInfo& each) {
              const std::string folder =
                  JoinPath(each.directory, kOutputFolder);
              if (PathExists(folder) && !budget.Admits(folder) &&
                  (each.ended || !IsLive(each))) {
                DropPart(each, folder);
              }
              return true;
            })
      .IgnoreError();
}

UniqueFd KeepCollectionAway(const UserDirs& dirs) {
  UniqueFd lock = OpenOrMake(CollectionStamp(dirs));
  TEMP_FAILURE_RETRY(flock(lock.get(), LOCK_SH));
  return lock;
}

int64_t RemovedUntilNs(const UserDirs& dirs, const std::string& workspace) {
  const ErrnoOr<FileInfo> mark =
      StatAt(AT_FDCWD, RemovedMark(dirs, workspace, ""));
  return mark.ok() ? mark->modified_ns : 0;
}

bool HasRemovedRuns(const UserDirs& dirs, const std::string& workspace,
                    const std::string& task) {
  return !workspace.empty() && PathExists(RemovedMark(dirs, workspace, task));
}

}  // namespace cordon::journal
