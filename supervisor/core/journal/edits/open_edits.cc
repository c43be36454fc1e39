#include "core/journal/edits/open_edits.h"

#include <utility>

#include "absl/algorithm/container.h"
#include "core/git/index.h"
#include "core/journal/entry_io.h"

namespace cordon::journal {
namespace {

// A lock file that is made again and again never rests long enough to close.
constexpr size_t kMaxFilesOfOneName = 8;
constexpr size_t kMaxResults = 100;

}  // namespace

bool OpenEdits::empty() {
  const std::lock_guard lock(mutex_);
  return names_.empty();
}

Maker OpenEdits::Open(const Subject& subject, Use use) {
  const FileInfo& info = subject.info;
  const std::lock_guard lock(mutex_);
  const bool is_file_open = files_.contains(info.id);
  if (!is_file_open) {
    provenance_.WillChange(info);
    backups_.WillChange(info);
  }
  const auto [found, is_new_edit] =
      names_.try_emplace(subject.path, Name{.content = subject.content});
  Name& name = found->second;
  const bool removes = use == Use::kRemove || use == Use::kMoveAway;
  const Maker maker = provenance_.MakerOf(info.id);
  // This is the last look at a file that lives on, under its other names or in
  // the store.
  const bool is_last_look =
      removes &&
      (info.links > 1 || (info.is_regular() && maker != Maker::kNew));
  if (is_new_edit || !is_file_open || is_last_look) {
    RecordBefore(subject, is_file_open || name.expects_new_file
                              ? Continuity::kContinued
                              : Continuity::kAfresh);
  }
  AttachLocked(name, info, use);
  name.expects_new_file = removes;
  return maker;
}

void OpenEdits::OpenForNew(const std::string& path, Content content) {
  const std::lock_guard lock(mutex_);
  const auto [found, is_new_edit] =
      names_.try_emplace(path, Name{.content = content});
  found->second.round = round_;
  found->second.next_pause_ns = 0;
  found->second.expects_new_file = true;
  if (!is_new_edit) return;
  store_.Add(
      {.kind = JournalRecord::Kind::kBefore, .path = path, .content = content});
}

void OpenEdits::Attach(const std::string& path, const FileInfo& info, Use use) {
  const std::lock_guard lock(mutex_);
  const auto found = names_.find(path);
  if (found == names_.end()) return;  // It has no name yet, as with O_TMPFILE.
  AttachLocked(found->second, info, use);
  found->second.expects_new_file = false;
}

void OpenEdits::AttachLocked(Name& name, const FileInfo& info, Use use) {
  if (name.files.size() == kMaxFilesOfOneName) {
    Detach(name.files.front());
    name.files.erase(name.files.begin());
  }
  File& file = files_[info.id];
  if (file.names == 0) file.unwritten_ns = info.changed_ns;
  name.round = file.round = round_;
  name.next_pause_ns = 0;
  if (!absl::c_linear_search(name.files, info.id)) {
    name.files.push_back(info.id);
    ++file.names;
  }
  file.seen_ns = 0;
  file.last_look.reset();
  file.loses_last_name =
      use == Use::kMoveAway ||
      (use == Use::kRemove && (info.links == 1 || info.is_directory()));
  if (!info.is_regular()) return;
  if (use == Use::kWrite) {
    file.writing = Risk::kWriteUnderWay;
    file.has_foreign_writes = false;
  }
  if (use == Use::kAppend && !file.writing) file.writing = Risk::kAppend;
}

void OpenEdits::Detach(FileId id) {
  const auto found = files_.find(id);
  const File& file = found->second;
  if (--found->second.names > 0) return;
  if (file.seen_ns == 0 && file.loses_last_name) {
    provenance_.Forget(id);
    backups_.Forget(id);
  } else {
    const int64_t changed_ns = file.seen_ns != 0 ? file.seen_ns : NowNs();
    provenance_.Release(id, changed_ns);
    backups_.Release(id, changed_ns);
  }
  files_.erase(found);
}

Maker OpenEdits::Restate(const Subject& subject) {
  const std::lock_guard lock(mutex_);
  RecordBefore(subject, Continuity::kContinued);
  return provenance_.MakerOf(subject.info.id);
}

void OpenEdits::RecordBefore(const Subject& subject, Continuity continuity) {
  const FileInfo& info = subject.info;
  const Maker maker = provenance_.MakerOf(info.id);
  const bool is_new = maker == Maker::kNew;
  store_.Add({.kind = JournalRecord::Kind::kBefore,
              .path = subject.path,
              .entry = is_new && !info.is_symlink()
                           ? Entry{.info = info}
                           : ReadEntry(subject.parent_fd, subject.name, info),
              .actor = subject.actor,
              .content = subject.content,
              .maker = maker,
              .continuity = continuity,
              .digest = !is_new && IsGitIndex(subject.path)
                            ? git::StagedDigest(subject.path)
                            : 0});
}

void OpenEdits::RecordAfter(const std::string& path, const Name& name,
                            Entry entry, uint64_t digest) {
  const auto file = files_.find(entry.info.id);
  const bool is_runs =
      file != files_.end() && absl::c_linear_search(name.files, entry.info.id)
          ? !file->second.has_foreign_writes
          : !entry.exists() || name.expects_new_file;
  const bool is_unwritten = file != files_.end() &&
                            file->second.has_foreign_writes &&
                            file->second.unwritten_ns == entry.info.changed_ns;
  store_.Add({.kind = JournalRecord::Kind::kAfter,
              .path = path,
              .entry = std::move(entry),
              .content = name.content,
              .continuity = is_runs        ? Continuity::kContinued
                            : is_unwritten ? Continuity::kOthersOnly
                                           : Continuity::kAfresh,
              .digest = digest});
}

void OpenEdits::CloseName(const std::string& path, const FileInfo& left) {
  const auto edit = names_.extract(path);
  const Name& name = edit.mapped();
  if (const auto file = files_.find(left.id); file != files_.end()) {
    file->second.seen_ns = left.changed_ns;
    if (file->second.writing && name.content == Content::kWork &&
        left.size <= kMaxResultBytes && GitDirectoryOf(path).empty() &&
        (results_.size() < kMaxResults || results_.contains(path))) {
      results_[path] = left;
    }
  } else {
    results_.erase(path);
  }
  for (const FileId id : name.files) Detach(id);
}

void OpenEdits::StartRound() {
  const std::lock_guard lock(mutex_);
  ++round_;
}

absl::flat_hash_map<std::string, FileInfo> OpenEdits::TakeResults() {
  const std::lock_guard lock(mutex_);
  return std::exchange(results_, {});
}

}  // namespace cordon::journal
