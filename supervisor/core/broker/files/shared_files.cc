#include "core/broker/files/shared_files.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <deque>

#include "absl/algorithm/container.h"
#include "absl/functional/function_ref.h"
#include "core/base/files.h"
#include "core/base/path.h"
#include "core/broker/files/file_call.h"
#include "core/broker/files/replacement.h"
#include "core/journal/file_bytes.h"
#include "core/policy/files/file_moves.h"

namespace cordon {
namespace {

// A name beyond these is not found, and so the file is copied.
constexpr size_t kMostSearchedEntries = 200'000;

using EntryVisitor = absl::FunctionRef<void(std::string, const FileInfo&)>;

void VisitEntries(const std::string& directory, EntryVisitor visit) {
  const UniqueFd fd(open(directory.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC));
  for (const std::string& name : NamesIn(fd.get(), ".")) {
    if (const auto info = StatAt(fd.get(), name); info.ok()) {
      visit(JoinPath(directory, name), *info);
    }
  }
}

bool AllNamesAllow(FileCall& file_call, FileOp op, const Node& node) {
  file_call.call().WillBlock();
  const std::vector<std::string> names =
      file_call.context().hard_links.NamesOf(node.path, *node.info);
  FileObject object = file_call.ObjectOf(node);
  return names.size() == node.info->links &&
         absl::c_all_of(names, [&](const std::string& name) {
           object.path = name;
           return name == node.path || file_call.Judge(op, object).allowed();
         });
}

Errno Unshare(FileCall& file_call, const Judgement& judgement, Node& node,
              OldContent old_content) {
  FileContext& context = file_call.context();
  RETURN_IF_ERROR(CheckPermissions(node, judgement.op));
  RETURN_IF_ERROR(DirectoryRefusalOr(node, 0));
  // Or two writers could each put a copy in place.
  RETURN_IF_ERROR(file_call.RequireExclusiveLock());
  const bool is_own = IsOwn(context.provenance.OriginOf(*node.info));
  RETURN_IF_ERROR(file_call.KeepRemoved(judgement, node));
  const auto fill = [&](int copy) {
    struct stat old;
    RETURN_IF_ERROR(Errno::Of(fstat(node.object.get(), &old)));
    if (old_content == OldContent::kNeeded) {
      const UniqueFd from(open(PathOfFd(node.object.get()).c_str(),
                               O_RDONLY | O_NONBLOCK | O_CLOEXEC));
      if (!from.valid()) return Errno::Last();
      RETURN_IF_ERROR(journal::CopyBytes(from.get(), copy, old.st_size));
    }
    const timespec times[] = {old.st_atim, old.st_mtim};
    return Errno::Of(futimens(copy, times));
  };
  ASSIGN_OR_RETURN(const FileInfo copy,
                   ReplaceFile(node, node.info->mode, 0, fill));
  if (!is_own) context.provenance.NoteReplaced(node.path);
  file_call.NoteCreated(judgement, copy);
  node.object.Reset();
  return node.Pin();
}

}  // namespace

std::vector<std::string> HardLinkIndex::NamesOf(const std::string& path,
                                                const FileInfo& info) {
  std::vector<std::string> found;
  const auto add_if_same = [&](std::string name, const FileInfo& other) {
    if (other.id == info.id && !absl::c_linear_search(found, name)) {
      found.push_back(std::move(name));
    }
  };
  if (!IsWithin(path, workspace_)) {
    VisitEntries(std::string(Dirname(path)), add_if_same);
    return found;
  }
  const std::lock_guard lock(mutex_);
  if (!std::exchange(is_current_, true)) {
    names_.clear();
    std::deque<std::string> directories = {workspace_};
    for (size_t seen = 0; !directories.empty() && seen < kMostSearchedEntries;
         directories.pop_front()) {
      VisitEntries(directories.front(),
                   [&](std::string name, const FileInfo& entry) {
                     ++seen;
                     if (entry.is_directory()) {
                       directories.push_back(std::move(name));
                     } else if (entry.links > 1) {
                       names_[entry.id].push_back(std::move(name));
                     }
                   });
    }
  }
  for (const std::string& name : names_[info.id]) {
    const ErrnoOr<FileInfo> now = StatAt(AT_FDCWD, name);
    // Through a link, one name could be counted twice.
    if (now.ok() && CanonicalPath(name) == name) add_if_same(name, *now);
  }
  return found;
}

void HardLinkIndex::NamesChanged() {
  const std::lock_guard lock(mutex_);
  is_current_ = false;
}

Errno PrepareSharedFile(FileCall& file_call, const Judgement& judgement,
                        Node& node, OldContent old_content) {
  const SharedFile treatment = TreatmentOfSharedFile(
      judgement, file_call.context().provenance.OriginOf(*node.info));
  if (treatment == SharedFile::kChange ||
      (treatment == SharedFile::kJudgeNames &&
       AllNamesAllow(file_call, judgement.op, node))) {
    return Errno();
  }
  return Unshare(file_call, judgement, node, old_content);
}

}  // namespace cordon
