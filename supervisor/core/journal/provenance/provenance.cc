#include "core/journal/provenance/provenance.h"

#include <algorithm>
#include <utility>

#include "core/base/hash.h"
#include "core/base/path.h"
#include "core/events/project_directory.h"

namespace cordon {
namespace {

// Every run reads the tail of the project's record, so it is kept short.
constexpr size_t kLongestTailAtEnd = 4096;
constexpr size_t kLongestTailInRun = 65536;
// How long a task's other runs take a new file for the task's before they hear
// how it was left.
constexpr int64_t kProvisionalNs = 500'000'000;

MadeFiles::Key KeyOf(FileId id, uint64_t name = 0) {
  return {id.inode, id.device_and_birth, name};
}

// The change time of a directory moves with each entry, whoever makes it.
bool IsUnchanged(const FileInfo& info, uint64_t name, int64_t left_ns) {
  return left_ns != 0 &&
         (name != 0 || info.is_directory() || info.changed_ns <= left_ns);
}

}  // namespace

Provenance::Provenance(UserDirs dirs, std::string workspace, std::string task)
    : dirs_(std::move(dirs)),
      workspace_(std::move(workspace)),
      task_(std::move(task)) {}

Origin Provenance::OriginOf(const FileInfo& info) {
  const std::lock_guard lock(mutex_);
  return Find(info, 0);
}

Origin Provenance::OriginOfName(const FileInfo& info, const std::string& path) {
  const std::lock_guard lock(mutex_);
  const Origin origin = Find(info, 0);
  if (IsOwn(origin) || info.links < 2 || info.is_directory()) return origin;
  // A run may also have given a new name to an earlier run's file.
  const Origin of_name = Find(info, Fnv1a64(path));
  return of_name == Origin::kUser ? origin : of_name;
}

Origin Provenance::Find(const FileInfo& info, uint64_t name) {
  const MadeFiles::Key key = KeyOf(info.id, name);
  const auto known = known_.find(key);
  if (known != known_.end() &&
      IsUnchanged(info, name, known->second.changed_ns)) {
    return known->second.origin;
  }
  if (const std::optional<MadeFiles::Record> record = Project().Find(key)) {
    if (!IsUnchanged(info, name, record->changed_ns)) return Origin::kUser;
    return !task_.empty() && record->task == Fnv1a64(task_)
               ? Origin::kTask
               : Origin::kEarlierRun;
  }
  if (task_.empty() || name != 0 || known != known_.end()) {
    return Origin::kUser;
  }
  if (!task_owners_v1_) task_owners_v1_.emplace(dirs_.state, task_);
  return task_owners_v1_->Contains(info.id) ? Origin::kTask : Origin::kUser;
}

MadeFiles& Provenance::Project() {
  if (!project_) {
    project_.emplace(
        dirs_.state.empty()
            ? ""
            : JoinPath(ProjectDirectory(dirs_, workspace_), "made-files"));
  }
  return *project_;
}

void Provenance::Queue(const MadeFiles::Key& key, Known& known,
                       int64_t changed_ns) {
  if (known.origin == Origin::kUser) changed_ns = 0;
  if (changed_ns == 0 && !known.is_published) return;
  known.is_published = changed_ns != 0;
  unpublished_.push_back(
      {key, changed_ns,
       IsOwn(known.origin) && !task_.empty() ? Fnv1a64(task_) : 0});
}

void Provenance::NoteCreated(const FileInfo& info, const std::string& path) {
  const std::lock_guard lock(mutex_);
  const bool replaces = !replaced_.empty() && replaced_.erase(path) > 0;
  const MadeFiles::Key key = KeyOf(info.id);
  Known& known = known_[key] =
      Known{kStillChanging, interval_, replaces ? Origin::kUser : Origin::kRun};
  if (task_.empty()) return;
  Queue(key, known, journal::NowNs() + kProvisionalNs);
  Project().Append(std::exchange(unpublished_, {}));
}

void Provenance::NoteLinked(const FileInfo& info, const std::string& path) {
  const std::lock_guard lock(mutex_);
  const MadeFiles::Key key = KeyOf(info.id, Fnv1a64(path));
  Queue(key, known_[key] = Known{kStillChanging, kNotNew, Origin::kRun},
        journal::NowNs());
}

void Provenance::NoteReplaced(const std::string& path) {
  const std::lock_guard lock(mutex_);
  replaced_.insert(path);
}

void Provenance::Disown(const FileInfo& info) {
  const std::lock_guard lock(mutex_);
  const auto known = known_.find(KeyOf(info.id));
  if (known == known_.end()) return;
  known->second.origin = Origin::kUser;
  Queue(known->first, known->second, 0);
}

void Provenance::WillChange(const FileInfo& info) {
  const std::lock_guard lock(mutex_);
  const MadeFiles::Key key = KeyOf(info.id);
  if (const auto known = known_.find(key);
      known != known_.end() && IsUnchanged(info, 0, known->second.changed_ns)) {
    known->second.changed_ns = kStillChanging;
  } else if (const Origin origin = Find(info, 0); origin != Origin::kUser) {
    known_[key] = Known{kStillChanging, kNotNew, origin, true};
  } else if (known != known_.end()) {
    known->second = Known{kStillChanging, kNotNew, Origin::kUser, true};
  }
}

void Provenance::Release(FileId id, int64_t changed_ns) {
  const std::lock_guard lock(mutex_);
  const auto known = known_.find(KeyOf(id));
  if (known == known_.end()) return;
  known->second.changed_ns = changed_ns;
  Queue(known->first, known->second, changed_ns);
}

void Provenance::NoteForeignWrite(FileId id) {
  const std::lock_guard lock(mutex_);
  const auto known = known_.find(KeyOf(id));
  if (known == known_.end()) return;
  known->second.interval = kNotNew;
  known->second.origin = Origin::kUser;
}

void Provenance::Forget(FileId id) {
  const std::lock_guard lock(mutex_);
  const auto known = known_.find(KeyOf(id));
  if (known == known_.end()) return;
  Queue(known->first, known->second, 0);
  known_.erase(known);
}

void Provenance::Adopt(FileId id) {
  const std::lock_guard lock(mutex_);
  known_.try_emplace(KeyOf(id), Known{kStillChanging, kNotNew, Origin::kRun});
}

void Provenance::NoteArrived(FileId id) {
  const std::lock_guard lock(mutex_);
  known_.try_emplace(KeyOf(id), Known{0, interval_, Origin::kUser})
      .first->second.changed_ns = kStillChanging;
}

journal::Maker Provenance::MakerOf(FileId id) {
  const std::lock_guard lock(mutex_);
  const auto known = known_.find(KeyOf(id));
  if (known == known_.end()) return journal::Maker::kUser;
  if (known->second.interval == interval_) return journal::Maker::kNew;
  return known->second.origin == Origin::kUser ? journal::Maker::kUser
                                               : journal::Maker::kRun;
}

void Provenance::NoteCheckpoint() {
  const std::lock_guard lock(mutex_);
  ++interval_;
}

void Provenance::Publish() {
  const std::lock_guard lock(mutex_);
  if (unpublished_.empty()) return;
  Project().Append(std::exchange(unpublished_, {}));
  Project().Compact(std::max(kLongestTailInRun, Project().sorted_count() / 8));
}

void Provenance::Compact() {
  const std::lock_guard lock(mutex_);
  if (project_) project_->Compact(kLongestTailAtEnd);
}

}  // namespace cordon
