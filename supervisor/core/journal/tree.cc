#include "core/journal/tree.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <utility>

#include "core/base/files.h"
#include "core/base/path.h"
#include "core/journal/entry_io.h"
#include "core/journal/file_bytes.h"

namespace cordon::journal {

Tree::~Tree() {
  while (!opened_up_.empty()) {
    const auto directory = opened_up_.extract(opened_up_.begin());
    if (!Enter(directory.key()).ok()) continue;
    const ErrnoOr<FileInfo> now = StatAt(current_.get());
    if (now.ok() && now->id == directory.mapped().id) {
      chmod(PathOfFd(current_.get()).c_str(),
            directory.mapped().mode & ALLPERMS);
    }
  }
}

Errno Tree::Enter(absl::string_view directory) {
  constexpr int kFlags = O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;
  if (current_.valid() && directory == current_path_) return Errno();
  is_current_opened_up_ = false;
  if (!current_.valid() || !IsWithin(directory, current_path_)) {
    // One call does it, unless a mode is in the way or the path is too long.
    current_path_ = std::string(directory);
    ErrnoOr<UniqueFd> opened =
        OpenWithoutLinks(AT_FDCWD, current_path_, kFlags);
    const Errno error = opened.status();
    current_ = std::move(opened).value_or({});
    if (error.ok() || error.value() == ENOENT) return error;
    current_.Reset(open("/", kFlags));
    current_path_ = "/";
  }
  for (const absl::string_view component :
       PathComponents(RelativePath(directory, current_path_))) {
    const std::string name(component);
    UniqueFd next(openat(current_.get(), name.c_str(), kFlags));
    if (!next.valid() && errno == EACCES) {
      if (!OpenUp()) return Errno(EACCES);
      next.Reset(openat(current_.get(), name.c_str(), kFlags));
    }
    if (!next.valid()) return Errno::Last();
    current_ = std::move(next);
    if (current_path_.size() > 1) current_path_ += '/';
    current_path_ += name;
  }
  return Errno();
}

bool Tree::OpenUp() {
  if (modes_ == Modes::kRespect) return false;
  const ErrnoOr<FileInfo> info = StatAt(current_.get());
  if (!info.ok() || (info->mode & S_IRWXU) == S_IRWXU) return false;
  if (will_open_up_) will_open_up_(current_path_, *info);
  if (chmod(PathOfFd(current_.get()).c_str(),
            (info->mode & ALLPERMS) | S_IRWXU) != 0) {
    return false;
  }
  opened_up_[current_path_] = *info;
  return true;
}

ErrnoOr<Tree::Place> Tree::Locate(absl::string_view path) {
  RETURN_IF_ERROR(Enter(Dirname(path)));
  return Place{current_.get(), std::string(Basename(path))};
}

ErrnoOr<Tree::Place> Tree::LocateForChange(absl::string_view path) {
  ErrnoOr<Place> place = Locate(path);
  if (place.ok() && !std::exchange(is_current_opened_up_, true)) OpenUp();
  return place;
}

ErrnoOr<Entry> Tree::Stat(absl::string_view path) {
  const ErrnoOr<Place> place = Locate(path);
  ErrnoOr<FileInfo> info =
      place.ok() ? StatAt(place->parent_fd, place->name) : place.status();
  if (place.ok() && info.status().value() == EACCES && OpenUp()) {
    info = StatAt(place->parent_fd, place->name);
  }
  if (!info.ok()) {
    const int error = info.status().value();
    if (error == ENOENT || error == ENOTDIR || error == ENAMETOOLONG) {
      return Entry();
    }
    return info.status();
  }
  if (const auto found = opened_up_.find(path); found != opened_up_.end()) {
    info->mode = found->second.mode;
  }
  return Entry{.info = *info};
}

ErrnoOr<Entry> Tree::Look(absl::string_view path) {
  ErrnoOr<Entry> entry = Stat(path);
  if (!entry.ok() || !entry->exists()) return entry;
  return ReadEntry(current_.get(), std::string(Basename(path)), entry->info);
}

ErrnoOr<std::vector<std::string>> Tree::List(const std::string& directory) {
  RETURN_IF_ERROR(Enter(directory));
  auto names = ListDirectory(current_.get(), ".");
  if (names.status().value() == EACCES && OpenUp()) {
    names = ListDirectory(current_.get(), ".");
  }
  return names;
}

ErrnoOr<UniqueFd> Tree::OpenToRead(absl::string_view path) {
  ASSIGN_OR_RETURN(const Place place, Locate(path));
  return OpenRegularFile(place.parent_fd, place.name, O_RDONLY);
}

void Tree::Forget(const std::string& directory) {
  opened_up_.erase(directory);
  if (IsWithin(current_path_, directory)) current_.Reset();
}

}  // namespace cordon::journal
