#include "commands/history/read/history.h"

#include <sys/stat.h>

#include <algorithm>

#include "commands/history/read/journal_file.h"
#include "commands/history/undo/undo_record.h"
#include "commands/records/run_query.h"

namespace cordon::journal {
namespace {

// Kernels before 6.13 date a change up to one tick before it happens.
constexpr int64_t kClockTickNs = 10'000'000;

bool HaveSameMetadata(const Entry& a, const Entry& b) {
  return a.info.mode == b.info.mode && a.info.uid == b.info.uid &&
         a.info.gid == b.info.gid && a.attributes == b.attributes;
}

bool HaveSameContents(const Entry& a, const Entry& b) {
  return a.info.is_directory() || (a.info.size == b.info.size &&
                                   a.info.modified_ns == b.info.modified_ns &&
                                   a.link_target == b.link_target);
}

}  // namespace

const Version* VersionBefore(const NameHistory& name) {
  const FileHistory* file = name.before().file;
  if (file == nullptr) return nullptr;
  return file->interference == Interference::kBetweenRuns && file->first
             ? file->first.get()
             : file->base();
}

bool LookAlike(const Entry& a, const Entry& b) {
  return HaveSameMetadata(a, b) && HaveSameContents(a, b);
}

const FileHistory* History::FindFile(FileId id) const {
  const auto found = by_id_.find(id);
  return found == by_id_.end() ? nullptr : found->second;
}

bool History::IsAsLeft(absl::string_view path, const Entry& left,
                       const Entry& now) {
  // Git updates a shared index's modification time whenever it reads the file.
  if (IsSharedGitIndex(path) && now.info.id == left.info.id) {
    return now.info.size == left.info.size;
  }
  // An undo that was killed may have left it opened up.
  if (left.info.is_directory() && now.info.mode == (left.info.mode | S_IRWXU)) {
    return true;
  }
  if (WasOpenedUpByKilledUndo(left.info, now.info))
    return HaveSameContents(left, now);
  return left.info.mode == now.info.mode && HaveSameContents(left, now) &&
         (now.info.is_directory() || left.info.links > 1 ||
          left.info.changed_ns == now.info.changed_ns ||
          !ChangeTimeTells(now.info));
}

bool History::IsNoNewerThan(int64_t time_ns, const Entry& now) {
  return now.info.is_directory() || now.info.changed_ns <= time_ns ||
         (now.info.modified_ns <= time_ns && !ChangeTimeTells(now.info));
}

// To read a file whose mode forbids it, undo changes the mode for an instant.
bool History::WasOpenedUpByKilledUndo(const FileInfo& left,
                                      const FileInfo& now) const {
  const auto was_killed_before = [&now](const RunInfo& run) {
    return !run.ended && ReadUndoRecord(run) &&
           absl::ToUnixNanos(run.started) - kClockTickNs <= now.changed_ns;
  };
  return left.is_regular() && left.id == now.id && (left.mode & S_IRUSR) == 0 &&
         (now.mode == (left.mode | S_IRUSR) ||
          now.mode == (left.mode | S_IRUSR | S_IWUSR)) &&
         std::any_of(span_.runs.begin(), span_.runs.end(), was_killed_before);
}

// The change time shows even an edit that kept the size and reset the
// modification time. But it also moves with the file's other names, when an
// unreadable file is opened up to be compared, and when an undo puts it back.
bool History::ChangeTimeTells(const FileInfo& now) {
  if (now.links > 1 || (now.mode & S_IRUSR) == 0) return false;
  if (!undo_times_) {
    undo_times_.emplace();
    VisitRuns(span_.dirs,
              {.workspace = span_.workspace, .after = span_.runs.front().id},
              [this](const RunInfo& run) {
                if (ReadUndoRecord(run)) {
                  undo_times_->emplace_back(
                      absl::ToUnixNanos(run.started) - kClockTickNs,
                      LastChangeNs(run));
                }
                return true;
              })
        .IgnoreError();
  }
  return std::none_of(undo_times_->begin(), undo_times_->end(),
                      [&now](const std::pair<int64_t, int64_t>& undo) {
                        return undo.first <= now.changed_ns &&
                               now.changed_ns <= undo.second;
                      });
}

}  // namespace cordon::journal
