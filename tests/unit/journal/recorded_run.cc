#include "tests/unit/journal/recorded_run.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <shared_mutex>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/base/files.h"
#include "core/base/path.h"

namespace cordon::journal {
namespace {

constexpr char kAttribute[] = "user.note";

// Deliberately not by way of journal::Tree, which is under test.
void AddToSnapshot(const std::string& path, size_t root_size, Files& snapshot,
                   std::map<uint64_t, std::string>& first_names) {
  const FileInfo info = *StatAt(AT_FDCWD, path);
  std::string& line = snapshot[path.substr(root_size)];
  line = absl::StrCat(absl::Hex(info.mode), " ");
  if (info.is_symlink()) {
    line += *ReadLink(AT_FDCWD, path);
    return;
  }
  const mode_t needed = info.is_directory() ? S_IRUSR | S_IXUSR : S_IRUSR;
  const bool locked = (info.mode & needed) != needed;
  if (locked) chmod(path.c_str(), info.mode | needed);
  char value[64] = {};
  getxattr(path.c_str(), kAttribute, value, sizeof value - 1);
  line += value;
  if (info.is_regular()) {
    absl::StrAppend(&line, " ", info.modified_ns, " ",
                    ReadFile(path, 1 << 24).value());
    const std::string name = path.substr(root_size);
    const std::string& first =
        first_names.try_emplace(info.id.inode, name).first->second;
    if (first != name) absl::StrAppend(&line, " = ", first);
  } else if (info.is_directory()) {
    std::vector<std::string> names = *ListDirectory(AT_FDCWD, path);
    std::sort(names.begin(), names.end());
    for (const std::string& name : names) {
      AddToSnapshot(JoinPath(path, name), root_size, snapshot, first_names);
    }
  }
  if (locked) chmod(path.c_str(), info.mode);
}

}  // namespace

Files Snapshot(const std::string& root) {
  Files snapshot;
  std::map<uint64_t, std::string> first_names;
  AddToSnapshot(root, root.size(), snapshot, first_names);
  return snapshot;
}

RecordedRun::RecordedRun(const UserDirs& dirs, const std::string& workspace,
                         const std::string& task, Tracking tracking)
    : run_(
          LiveRun::Create(
              dirs, {.workspace = workspace, .command = {"test"}, .task = task})
              .value()),
      journal_(Journal::Open(
          run_.info(), {dirs, tracking, [this] { return run_.Recreate(); }})) {}

Content RecordedRun::ContentAt(const std::string& path) const {
  return IsWithin(Absolute(path), Absolute("build")) ? Content::kOutput
                                                     : Content::kWork;
}

std::string RecordedRun::Absolute(const std::string& path) const {
  return JoinPath(info().workspace, path);
}

bool RecordedRun::Notify(const std::string& path,
                         absl::FunctionRef<absl::Status(const Subject&)> tell) {
  const std::string absolute = Absolute(path);
  const std::string name(Basename(absolute));
  const UniqueFd parent(open(std::string(Dirname(absolute)).c_str(), O_PATH));
  const ErrnoOr<FileInfo> found = StatAt(parent.get(), name);
  return found.ok() && tell({parent.get(), name, absolute, *found,
                             Actor::kOther, ContentAt(path)})
                           .ok();
}

bool RecordedRun::Create(const std::string& path,
                         absl::FunctionRef<bool(const char*)> make) {
  const std::string absolute = Absolute(path);
  const std::shared_lock lock(journal_->file_tree_mutex());
  if (StatAt(AT_FDCWD, absolute).status().value() != ENOENT ||
      !journal_->WillCreate(absolute, ContentAt(path)).ok() ||
      !make(absolute.c_str())) {
    return false;
  }
  journal_->DidCreate(*StatAt(AT_FDCWD, absolute), absolute);
  return true;
}

bool RecordedRun::TellRemoval(const std::string& path, Removal fate) {
  return Notify(path, [&](const Subject& subject) {
    return journal_->WillRemove(subject, *this, fate);
  });
}

bool RecordedRun::TellMetadata(const std::string& path) {
  return Notify(path, [&](const Subject& subject) {
    return subject.info.is_symlink() ? absl::CancelledError()
                                     : journal_->WillChangeMetadata(subject);
  });
}

bool RecordedRun::Write(const std::string& path, const std::string& text,
                        int flags) {
  UniqueFd file;
  const auto open_it = [&](const char* absolute) {
    file.Reset(open(absolute, O_WRONLY | O_CREAT | flags, 0644));
    return file.valid();
  };
  if (!Create(path, open_it)) {
    const std::shared_lock lock(journal_->file_tree_mutex());
    const auto tell = [&](const Subject& subject) {
      if (!subject.info.is_regular()) return absl::CancelledError();
      return journal_->WillWrite(subject, *this,
                                 flags == O_APPEND ? journal::Write::kAppend
                                                   : journal::Write::kAnywhere);
    };
    if (!Notify(path, tell) || !open_it(Absolute(path).c_str())) return false;
  }
  return WriteAll(file.get(), text).ok();
}

bool RecordedRun::MakeDirectory(const std::string& path) {
  return Create(path, [](const char* at) { return mkdir(at, 0755) == 0; });
}

bool RecordedRun::MakeSymlink(const std::string& target,
                              const std::string& path) {
  return Create(
      path, [&](const char* at) { return symlink(target.c_str(), at) == 0; });
}

bool RecordedRun::MakeFifo(const std::string& path) {
  return Create(path, [](const char* at) { return mkfifo(at, 0644) == 0; });
}

bool RecordedRun::Link(const std::string& from, const std::string& to) {
  const std::shared_lock lock(journal_->file_tree_mutex());
  return StatAt(AT_FDCWD, Absolute(to)).status().value() == ENOENT &&
         Notify(from,
                [&](const Subject& subject) {
                  return journal_->WillLink(subject, Absolute(to),
                                            ContentAt(to));
                }) &&
         link(Absolute(from).c_str(), Absolute(to).c_str()) == 0;
}

bool RecordedRun::Remove(const std::string& path) {
  const std::shared_lock lock(journal_->file_tree_mutex());
  return TellRemoval(path) && remove(Absolute(path).c_str()) == 0;
}

bool RecordedRun::Rename(const std::string& from, const std::string& to) {
  const std::shared_lock lock(journal_->file_tree_mutex());
  const Errno target = StatAt(AT_FDCWD, Absolute(to)).status();
  if (target.ok()) {
    // The broker knows that this would fail, and tells the journal nothing.
    const auto inside = ListDirectory(AT_FDCWD, Absolute(to));
    if (inside.ok() ? !inside->empty() : inside.status().value() == EACCES) {
      return false;
    }
  }
  return (target.value() == ENOENT || TellRemoval(to)) &&
         Notify(from,
                [&](const Subject& subject) {
                  return journal_->WillRename(subject, Absolute(to),
                                              ContentAt(to));
                }) &&
         rename(Absolute(from).c_str(), Absolute(to).c_str()) == 0;
}

bool RecordedRun::Exchange(const std::string& a, const std::string& b) {
  const std::shared_lock lock(journal_->file_tree_mutex());
  return Notify(a,
                [&](const Subject& first) {
                  return Notify(b,
                                [&](const Subject& second) {
                                  return journal_->WillExchange(first, second);
                                })
                             ? absl::OkStatus()
                             : absl::CancelledError();
                }) &&
         renameat2(AT_FDCWD, Absolute(a).c_str(), AT_FDCWD, Absolute(b).c_str(),
                   RENAME_EXCHANGE) == 0;
}

bool RecordedRun::MoveAway(const std::string& path, const std::string& to) {
  const std::shared_lock lock(journal_->file_tree_mutex());
  return TellRemoval(path, Removal::kMovedAway) &&
         rename(Absolute(path).c_str(), to.c_str()) == 0;
}

bool RecordedRun::MoveIn(const std::string& from, const std::string& path) {
  const std::shared_lock lock(journal_->file_tree_mutex());
  return StatAt(AT_FDCWD, Absolute(path)).status().value() == ENOENT &&
         Notify(from,
                [&](const Subject& subject) {
                  return journal_->WillMoveIn(subject, Absolute(path),
                                              ContentAt(path));
                }) &&
         rename(from.c_str(), Absolute(path).c_str()) == 0;
}

bool RecordedRun::SetMode(const std::string& path, mode_t mode) {
  const std::shared_lock lock(journal_->file_tree_mutex());
  return TellMetadata(path) && chmod(Absolute(path).c_str(), mode) == 0;
}

bool RecordedRun::SetTime(const std::string& path, time_t seconds) {
  const std::shared_lock lock(journal_->file_tree_mutex());
  const timespec times[] = {{seconds, 0}, {seconds, 0}};
  return TellMetadata(path) &&
         utimensat(AT_FDCWD, Absolute(path).c_str(), times, 0) == 0;
}

bool RecordedRun::SetAttribute(const std::string& path,
                               const std::string& value) {
  const std::shared_lock lock(journal_->file_tree_mutex());
  return TellMetadata(path) && setxattr(Absolute(path).c_str(), kAttribute,
                                        value.data(), value.size(), 0) == 0;
}

void RecordedRun::Finish() {
  journal_->Finish().IgnoreError();
  run_.Finish(0).IgnoreError();
}

}  // namespace cordon::journal
