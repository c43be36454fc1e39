#include "core/broker/files/kernel_checks.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <string>

#include "core/base/files.h"
#include "core/base/path.h"

namespace cordon {
namespace {

Errno MayAccess(const Node& node, const std::string& name, int mode) {
  return Errno::Of(
      faccessat(node.parent.get(), name.c_str(), mode, AT_EACCESS));
}

Errno CheckSameDevice(const Node& from, const Node& to) {
  if (Dirname(from.path) == Dirname(to.path)) return Errno();
  ASSIGN_OR_RETURN(const FileInfo source, StatAt(from.parent.get()));
  ASSIGN_OR_RETURN(const FileInfo destination, StatAt(to.parent.get()));
  return Errno(source.device == destination.device ? 0 : EXDEV);
}

// For a rename over another existing object.
Errno CheckReplaceable(const Node& from, const Node& to) {
  const bool directory = from.info->is_directory();
  int conflict = directory && !IsEmptyDirectory(to) ? ENOTEMPTY : 0;
  if (directory != to.info->is_directory()) {
    conflict = directory ? ENOTDIR : EISDIR;
  }
  if (conflict == 0) return Errno();
  RETURN_IF_ERROR(DirectoryRefusalOr(from, 0));
  return DirectoryRefusalOr(to, conflict);
}

}  // namespace

Errno DirectoryRefusalOr(const Node& node, int otherwise) {
  const Errno refusal = MayAccess(node, ".", W_OK | X_OK);
  return refusal.ok() ? Errno(otherwise) : refusal;
}

Errno CheckPermissions(const Node& node, FileOp op) {
  if (node.is_nameless()) return Errno();
  if (op == FileOp::kCreate || op == FileOp::kDelete || !node.info) {
    return DirectoryRefusalOr(node, 0);
  }
  if (op != FileOp::kMetadata) {
    return MayAccess(node, node.name, op == FileOp::kRead ? R_OK : W_OK);
  }
  const bool may = geteuid() == 0 || node.info->uid == geteuid() ||
                   MayAccess(node, node.name, W_OK).ok();
  return Errno(may ? 0 : EPERM);
}

Errno CheckRemoval(const Node& node, RemoveOperation::Kind kind) {
  const bool rmdir = kind == RemoveOperation::Kind::kRmdir;
  if (node.last != Node::Last::kName) {
    if (!rmdir) return Errno(EISDIR);
    return Errno(node.last == Node::Last::kDot      ? EINVAL
                 : node.last == Node::Last::kDotDot ? ENOTEMPTY
                                                    : EBUSY);
  }
  if (!node.info) return Errno(ENOENT);
  const bool directory = node.info->is_directory();
  if (!rmdir && node.trailing_slash) return Errno(directory ? EISDIR : ENOTDIR);
  if (rmdir != directory) {
    return DirectoryRefusalOr(node, directory ? EISDIR : ENOTDIR);
  }
  return Errno();
}

Errno CheckRename(const Node& from, const Node& to, unsigned flags) {
  RETURN_IF_ERROR(CheckSameDevice(from, to));
  const bool no_replace = flags == RENAME_NOREPLACE;
  const bool exchanges = flags == RENAME_EXCHANGE;
  if (from.last != Node::Last::kName) return Errno(EBUSY);
  if (to.last != Node::Last::kName) return Errno(no_replace ? EEXIST : EBUSY);
  if (!from.info) return Errno(ENOENT);
  if (no_replace && to.info) return Errno(EEXIST);
  if (exchanges && !to.info) return Errno(ENOENT);
  const bool directory = from.info->is_directory();
  if ((!directory && from.trailing_slash) ||
      (to.trailing_slash &&
       !(exchanges ? to.info->is_directory() : directory))) {
    return Errno(ENOTDIR);
  }
  if (IsWithin(Dirname(to.path), from.path)) return Errno(EINVAL);
  if (IsWithin(Dirname(from.path), to.path)) {
    return Errno(exchanges ? EINVAL : ENOTEMPTY);
  }
  if (exchanges || !to.info || to.info->id == from.info->id) return Errno();
  return CheckReplaceable(from, to);
}

bool IsEmptyDirectory(const Node& node) {
  return NamesIn(node.parent.get(), node.name).empty();
}

}  // namespace cordon
