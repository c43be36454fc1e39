// The part of OpenEdits that looks at the tree to see how the run left it.

#include <fcntl.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "core/base/processes.h"
#include "core/git/index.h"
#include "core/journal/edits/open_edits.h"
#include "core/journal/edits/writers.h"
#include "core/journal/file_bytes.h"
#include "core/journal/tree.h"

namespace cordon::journal {
namespace {

// Searching /proc is slow, so a file whose writer is not found there waits.
constexpr int64_t kSearchIntervalNs = 1'000'000'000;
// The run can see that a directory is opened up, so a file in it that stays in
// use is looked at seldom.
constexpr int64_t kPauseIntervalNs = 1'000'000'000;

enum class Side { kRun, kOthers };

std::vector<pid_t> ProcessesOf(Side side) {
  const pid_t self = getpid();
  std::vector<pid_t> processes = AllProcesses();
  std::erase_if(processes, [&](pid_t pid) {
    return (pid == self || IsDescendant(pid, self)) != (side == Side::kRun);
  });
  return processes;
}

}  // namespace

// Most of its work is done without the lock, so as not to delay file calls.
// What it saw of a path counts only if no call has touched the path meanwhile.
class OpenEdits::Round {
 public:
  Round(OpenEdits& edits, Moment moment)
      : edits_(edits),
        moment_(moment),
        tree_(moment == Moment::kRunning ? Tree::Modes::kRespect
                                         : Tree::Modes::kOverride) {}

  std::vector<InUse> Run() {
    edits_.needs_pause_ = false;
    for (char events[4096];
         edits_.writes_.valid() &&
         read(edits_.writes_.get(), events, sizeof events) > 0;) {
    }
    std::vector<std::string> paths;
    {
      const std::lock_guard lock(edits_.mutex_);
      for (const auto& [path, name] : edits_.names_) {
        if (name.round < edits_.round_) paths.push_back(path);
      }
    }
    std::sort(paths.begin(), paths.end());
    for (const std::string& path : paths) Visit(path);
    return std::move(in_use_);
  }

 private:
  void Visit(const std::string& path) {
    ErrnoOr<Entry> entry = tree_.Stat(path);
    if (entry.status().value() == EACCES) AskForPause(path);
    if (!entry.ok()) return;  // Undo then goes by the time of the run's end.
    const FileId id = entry->info.id;
    bool is_in_use = false;
    if (entry->exists()) {
      bool was_written = false;
      if (!Prepare(path, entry->info, was_written)) return;
      is_in_use =
          was_written && moment_ != Moment::kEnded && IsInUse(path, *entry);
      if (is_in_use && moment_ != Moment::kHeld) {
        return WatchWrites(path, id);
      }
      // The last write may have come after the first look.
      entry = entry->info.is_symlink() ||
                      edits_.provenance_.MakerOf(id) != Maker::kNew
                  ? tree_.Look(path)
                  : tree_.Stat(path);
      if (!entry.ok()) return;
      if (was_written && !is_in_use) ReviewCopies(path, entry->info);
    }
    const FileInfo left = entry->info;
    const uint64_t digest =
        left.is_regular() && IsGitIndex(path) ? git::StagedDigest(path) : 0;

    const std::lock_guard lock(edits_.mutex_);
    const Name* name = IfUntouched(path, id);
    if (name == nullptr) return;
    edits_.RecordAfter(path, *name, *std::move(entry), digest);
    const auto file = edits_.files_.find(id);
    if (is_in_use && file != edits_.files_.end()) {
      in_use_.push_back({path, name->content,
                         file->second.writing.value_or(Risk::kWriteUnderWay)});
    } else {
      edits_.CloseName(path, left);
    }
  }

  // A copy can be needed although the file's change time has not moved.
  void ReviewCopies(const std::string& path, const FileInfo& left) {
    BackupWriter& backups = edits_.backups_;
    // The next reader of a database moves its log into it.
    if (const absl::string_view database = DatabaseOfLog(path);
        !database.empty() && left.size > 0) {
      const ErrnoOr<Entry> entry = tree_.Stat(database);
      if (entry.ok()) backups.NeedCopy(entry->info.id);
    }
    // A write through a mapping need not move any time.
    if (const std::string copy = backups.UnusedCopyOf(left); !copy.empty()) {
      const ErrnoOr<UniqueFd> file = tree_.OpenToRead(path);
      if (!file.ok() || !IsCopyOf(copy, file->get(), left.size)) {
        backups.NeedCopy(left.id);
      }
    }
  }

  void AskForPause(const std::string& path) {
    const std::lock_guard lock(edits_.mutex_);
    const auto name = edits_.names_.find(path);
    if (name != edits_.names_.end() && name->second.round < edits_.round_ &&
        NowNs() >= name->second.next_pause_ns) {
      name->second.next_pause_ns = NowNs() + kPauseIntervalNs;
      edits_.needs_pause_ = true;
    }
  }

  // With the lock held.
  const Name* IfUntouched(const std::string& path, FileId id) const {
    const auto name = edits_.names_.find(path);
    const auto file = edits_.files_.find(id);
    const bool is_untouched =
        name != edits_.names_.end() && name->second.round < edits_.round_ &&
        (file == edits_.files_.end() || file->second.round < edits_.round_);
    return is_untouched ? &name->second : nullptr;
  }

  bool Prepare(const std::string& path, const FileInfo& info,
               bool& was_written) {
    const std::lock_guard lock(edits_.mutex_);
    if (IfUntouched(path, info.id) == nullptr) return false;
    if (info.is_regular() && info.links > 1)
      edits_.backups_.DropNeedlessLink(info);
    const auto file = edits_.files_.find(info.id);
    was_written = file != edits_.files_.end() && file->second.writing;
    return true;
  }

  bool IsInUse(const std::string& path, const Entry& entry) {
    const FileInfo& info = entry.info;
    const ErrnoOr<Tree::Place> place = tree_.Locate(path);
    if (!place.ok()) return true;
    UniqueFd probe(
        openat(place->parent_fd, place->name.c_str(),
               O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));

    // Under the lock, so that the lease never meets an open of the broker's.
    std::unique_lock lock(edits_.mutex_);
    const auto file = edits_.files_.find(info.id);
    if (file == edits_.files_.end() || IfUntouched(path, info.id) == nullptr) {
      return true;
    }
    const Writers writers = TakeLease(probe.get());
    probe.Reset();
    if (writers == Writers::kNone) return false;
    const std::string known_link = file->second.writer.link;
    const bool may_search = NowNs() >= file->second.next_search_ns;
    lock.unlock();
    if (StillHolds(known_link, info) || !may_search) return true;
    if (moment_ == Moment::kHeld && writers == Writers::kSome) return true;

    const std::optional<Writer> own = Search(Side::kRun, own_).WriterOf(info);
    if (!own && (writers == Writers::kUnknown ||
                 Search(Side::kOthers, others_).WriterOf(info))) {
      return false;
    }
    lock.lock();
    if (const auto found = edits_.files_.find(info.id);
        found != edits_.files_.end()) {
      found->second.writer = own.value_or(Writer());
      found->second.last_look.reset();
      if (found->second.writer.link.empty()) {
        found->second.next_search_ns = NowNs() + kSearchIntervalNs;
      }
    }
    return true;
  }

  // A program that only reads a database still opens it for writing. If the
  // file changes while its only writer in the run makes no call that writes,
  // somebody else has written it.
  void WatchWrites(const std::string& path, FileId id) {
    std::unique_lock lock(edits_.mutex_);
    const auto found = edits_.files_.find(id);
    if (found == edits_.files_.end() || found->second.writer.link.empty())
      return;
    const File file = found->second;
    lock.unlock();

    // The writer may be gone soon after, so the next look must be prompt.
    if (!edits_.writes_.valid()) {
      edits_.writes_.Reset(inotify_init1(IN_CLOEXEC | IN_NONBLOCK));
    }
    inotify_add_watch(edits_.writes_.get(), file.writer.link.c_str(),
                      IN_MODIFY | IN_ONESHOT);
    const pid_t pid = file.writer.pid;
    const std::optional<uint64_t> calls = WriteCallsOf(pid);
    const ErrnoOr<Entry> now = tree_.Look(path);
    if (!calls || !now.ok() || now->info.id != id) return;
    const bool is_foreign =
        file.last_look && file.last_look->second != now->info.changed_ns &&
        *calls == file.last_look->first && IsAsleep(pid) &&
        WriteCallsOf(pid) == calls && !MayHaveWrittenOtherwise(pid, now->info);

    lock.lock();
    const Name* name = IfUntouched(path, id);
    const auto still = edits_.files_.find(id);
    if (name == nullptr || still == edits_.files_.end()) return;
    still->second.last_look = {*calls, now->info.changed_ns};
    if (!is_foreign) return;
    still->second.has_foreign_writes = true;
    if (file.last_look->second == file.unwritten_ns) {
      still->second.unwritten_ns = now->info.changed_ns;
    }
    edits_.RecordAfter(path, *name, *now, 0);
    edits_.provenance_.NoteForeignWrite(id);
    edits_.backups_.Forget(id);
  }

  // Through a mapping, or by another of the run's processes.
  static bool MayHaveWrittenOtherwise(pid_t pid, const FileInfo& info) {
    const std::optional<Writer> own = OpenFiles({pid}).WriterOf(info);
    std::vector<pid_t> others = ProcessesOf(Side::kRun);
    std::erase(others, pid);
    return (own && own->link.empty()) || OpenFiles(others).WriterOf(info);
  }

  static const OpenFiles& Search(Side side, std::optional<OpenFiles>& found) {
    if (!found) found.emplace(ProcessesOf(side));
    return *found;
  }

  OpenEdits& edits_;
  const Moment moment_;
  Tree tree_;
  std::optional<OpenFiles> own_;
  std::optional<OpenFiles> others_;
  std::vector<InUse> in_use_;
};

std::vector<OpenEdits::InUse> OpenEdits::Close(Moment moment) {
  return Round(*this, moment).Run();
}

}  // namespace cordon::journal
