// Operations on an object that keeps its name.

#include <linux/magic.h>
#include <sys/statfs.h>
#include <sys/sysmacros.h>

#include "core/base/files.h"
#include "core/base/path.h"
#include "core/broker/files/perform.h"
#include "core/broker/files/shared_files.h"
#include "core/policy/files/special_files.h"

namespace cordon {
namespace {

bool IsInOtherProc(const Node& node) {
  struct statfs system;
  return major(node.info->device) == 0 && node.info->size == 0 &&
         !IsWithin(node.path, "/proc") &&
         fstatfs(node.parent.get(), &system) == 0 &&
         system.f_type == PROC_SUPER_MAGIC;
}

bool IsShared(const Node& node) {
  return node.info->is_regular() && node.info->links > 1 && !node.is_nameless();
}

// Installers set the mode of each file that they ship, whatever it is already.
bool ChangesNothing(const MetadataOperation& operation, const FileInfo& info) {
  return info.is_regular() && operation.mode == (info.mode & ALLPERMS) &&
         info.uid == geteuid();
}

Reply ChangeMetadata(FileCall& file_call, const MetadataOperation& operation,
                     const Judgement& judgement, Node& node) {
  if ((judgement.only_guard_asks || (judgement.allowed() && IsShared(node))) &&
      ChangesNothing(operation, *node.info)) {
    return Errno();
  }
  RETURN_IF_ERROR(file_call.Permit(judgement, node));
  if (IsShared(node)) {
    RETURN_IF_ERROR(
        PrepareSharedFile(file_call, judgement, node, OldContent::kNeeded));
  }
  RETURN_IF_ERROR(file_call.Keep(judgement, node, [&](auto& journal) {
    return journal.WillChangeMetadata(
        file_call.SubjectOf(node, judgement.backup));
  }));
  return operation.apply(node);
}

std::optional<Reply> TryOnNewFile(FileCall& file_call,
                                  const MetadataOperation& operation) {
  if (operation.where.form == PathArgument::Form::kPath) return std::nullopt;
  std::optional<Node> node = file_call.context().new_files.Find(
      file_call.call().caller(), operation.where.directory);
  if (!node || !file_call.StillWaiting()) return std::nullopt;
  const Judgement judgement =
      file_call.Judge(FileOp::kMetadata, file_call.ObjectOf(*node));
  if (!judgement.allowed()) return std::nullopt;
  return ChangeMetadata(file_call, operation, judgement, *node);
}

ErrnoOr<Node> ResolveAndPin(FileCall& file_call, const PathArgument& where) {
  ASSIGN_OR_RETURN(Node node, file_call.Resolve(where));
  if (!node.info) return Errno(ENOENT);
  RETURN_IF_ERROR(node.Pin());
  if (node.trailing_slash && !node.info->is_directory()) return Errno(ENOTDIR);
  return node;
}

}  // namespace

Judgement JudgeInPlace(FileCall& file_call, FileOp op, const Node& node) {
  const FileInfo& info = *node.info;
  FileContext& context = file_call.context();
  if (S_ISCHR(info.mode) && context.terminals.Owns(info.special_device)) {
    return PassOwnTerminal(op, node.path);
  }
  if (node.is_nameless()) {
    return JudgeNameless(op, {node.path, context.provenance.OriginOf(info),
                              info.links > 0, node.held});
  }
  if (node.process != ProcOwner::kNone) {
    return JudgeProcessFile(op, node.path, info.mode, node.process);
  }
  if (IsInOtherProc(node)) return RefuseOtherProc(op, node.path);
  Judgement judgement = file_call.Judge(op, file_call.ObjectOf(node));
  PassIfHeld(judgement, info, node.held);
  return judgement;
}

Errno PermitWrite(FileCall& file_call, const Judgement& judgement, Node& node,
                  Writing writing) {
  RETURN_IF_ERROR(file_call.Permit(judgement, node));
  if (!node.info->is_regular()) return Errno();
  // A descriptor that is open for writing reaches all the names already.
  if (IsShared(node) && !node.held.writes) {
    RETURN_IF_ERROR(PrepareSharedFile(file_call, judgement, node,
                                      writing == Writing::kTruncating
                                          ? OldContent::kDiscarded
                                          : OldContent::kNeeded));
  }
  return file_call.Keep(judgement, node, [&](auto& journal) {
    return journal.WillWrite(
        file_call.SubjectOf(node, judgement.backup), file_call,
        writing == Writing::kAppending ? journal::Write::kAppend
                                       : journal::Write::kAnywhere);
  });
}

Reply Perform(FileCall& file_call, const TruncateOperation& operation) {
  return file_call.Run(FileCall::Lock::kShared, [&]() -> Reply {
    ASSIGN_OR_RETURN(Node node, ResolveAndPin(file_call, operation.where));
    if (node.info->is_directory()) return Errno(EISDIR);
    if (!node.info->is_regular()) return Errno(EINVAL);
    // A file that was handed in for appending was not handed in for this.
    if (node.held.appends) node.held = {};
    RETURN_IF_ERROR(PermitWrite(file_call,
                                JudgeInPlace(file_call, FileOp::kWrite, node),
                                node, Writing::kAnywhere));
    // It waits if somebody holds a lease on the file.
    file_call.Unlock();
    file_call.call().WillBlock();
    return Errno::Of(
        truncate(PathOfFd(node.object.get()).c_str(), operation.length));
  });
}

Reply Perform(FileCall& file_call, const MetadataOperation& operation) {
  return file_call.Run(FileCall::Lock::kShared, [&]() -> Reply {
    if (auto reply = TryOnNewFile(file_call, operation)) {
      return *std::move(reply);
    }
    ASSIGN_OR_RETURN(Node node, ResolveAndPin(file_call, operation.where));
    return ChangeMetadata(file_call, operation,
                          JudgeInPlace(file_call, FileOp::kMetadata, node),
                          node);
  });
}

// The caller's mounts are read-only, which would make `rm` and editors give up
// on files that the broker will change for them.
Reply Perform(FileCall& file_call, const AccessOperation& operation) {
  ASSIGN_OR_RETURN(const Node node, ResolveAndPin(file_call, operation.where));
  return Errno::Of(access(PathOfFd(node.object.get()).c_str(), operation.mode));
}

}  // namespace cordon
