#include "core/broker/staging/index_view.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <utility>

#include "absl/time/time.h"
#include "core/base/files.h"
#include "core/base/path.h"
#include "core/broker/files/file_call.h"
#include "core/git/index.h"
#include "core/git/layout.h"
#include "core/git/reader_protocol.h"
#include "core/journal/file_bytes.h"

namespace cordon {
namespace {

// A quick test that most paths fail.
bool MayBeHidden(const FilePolicy& policy, const std::string& path) {
  const FileRules& rules = policy.rules();
  if (!rules.hidden.empty() &&
      policy.zones().LocateByPrefix(path).zone == Zone::kHidden) {
    return true;
  }
  return IsWithin(path, rules.workspace) &&
         std::any_of(rules.hide_patterns.begin(), rules.hide_patterns.end(),
                     [&](const PatternList& list) {
                       return list.Match(RelativePath(path, rules.workspace),
                                         PathKind::kFile) != nullptr;
                     });
}

bool IsUnreadable(FileCall& file_call, const std::string& path) {
  Node node = {.path = path};
  const ErrnoOr<FileInfo> info = StatAt(AT_FDCWD, path);
  if (!info.ok() || !info->is_regular()) return false;
  node.info = *info;
  return !file_call.Judge(FileOp::kRead, file_call.ObjectOf(node)).allowed();
}

// Git reads each file that is not older than the index, whatever its entry
// says.
Errno SetIndexTime(int fd, const FileInfo& like) {
  const timespec modified =
      absl::ToTimespec(absl::FromUnixNanos(like.modified_ns));
  const timespec times[] = {modified, modified};
  return Errno::Of(futimens(fd, times));
}

}  // namespace

std::optional<UniqueFd> IndexView::Open(FileCall& file_call,
                                        const Node& index) {
  const FileInfo& info = *index.info;
  const std::lock_guard lock(mutex_);
  if (const auto& last = last_without_hidden_files_;
      last && last->id == info.id && last->changed_ns == info.changed_ns) {
    return std::nullopt;
  }
  const git::Layout layout =
      git::LayoutOfGitDir(std::string(Dirname(index.path)));
  const absl::StatusOr<git::Index> tracked = git::Index::Load(layout);
  if (!tracked.ok()) return std::nullopt;
  bool any_match = false;
  std::vector<std::string> hidden;
  for (const std::string& name : tracked->paths()) {
    const std::string path = JoinPath(layout.work_tree, name);
    if (!MayBeHidden(file_call.context().policy, path)) continue;
    any_match = true;
    if (IsUnreadable(file_call, path)) hidden.push_back(name);
  }
  if (!any_match) last_without_hidden_files_ = info;
  if (hidden.empty()) return std::nullopt;

  const ErrnoOr<UniqueFd> real = OpenWithoutLinks(
      index.parent.get(), index.name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (!real.ok()) return std::nullopt;
  absl::StatusOr<UniqueFd> view = git::MarkEntries(layout, real->get(), hidden);
  if (!view.ok() || !SetIndexTime(view->get(), info).ok()) return std::nullopt;
  marked_[index.path].insert(hidden.begin(), hidden.end());
  return *std::move(view);
}

Errno IndexView::RestoreFlags(const Node& from, const Node& index) {
  const std::lock_guard lock(mutex_);
  const auto marked = marked_.find(index.path);
  if (marked == marked_.end()) return Errno();
  ASSIGN_OR_RETURN(const UniqueFd fd,
                   OpenWithoutLinks(from.parent.get(), from.name,
                                    O_RDWR | O_NONBLOCK | O_CLOEXEC));
  ASSIGN_OR_RETURN(const FileInfo written, StatAt(fd.get()));
  if (written.id != from.info->id) return Errno(EBUSY);

  const absl::StatusOr<UniqueFd> restored = git::UnmarkEntries(
      git::LayoutOfGitDir(std::string(Dirname(index.path))), fd.get(),
      {marked->second.begin(), marked->second.end()});
  if (!restored.ok()) return Errno(EIO);
  if (!restored->valid()) return Errno();
  ASSIGN_OR_RETURN(const FileInfo copy, StatAt(restored->get()));
  if (copy.size > git::protocol::kMaxIndexBytes) return Errno(EFBIG);
  RETURN_IF_ERROR(journal::CopyBytes(restored->get(), fd.get(), copy.size));
  RETURN_IF_ERROR(
      Errno::Of(ftruncate(fd.get(), static_cast<off_t>(copy.size))));
  return SetIndexTime(fd.get(), written);
}

}  // namespace cordon
