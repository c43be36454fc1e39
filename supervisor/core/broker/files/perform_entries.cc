// Operations that add or remove one name.

#include "core/base/files.h"
#include "core/base/path.h"
#include "core/broker/files/perform.h"
#include "core/policy/git/content_rules.h"

namespace cordon {
namespace {

using Lock = FileCall::Lock;

ErrnoOr<Node> ResolveNewName(FileCall& file_call, const PathArgument& where,
                             mode_t type) {
  ASSIGN_OR_RETURN(Node node, file_call.Resolve(where));
  if (node.info) return Errno(EEXIST);
  if (node.trailing_slash && !S_ISDIR(type)) return Errno(ENOENT);
  return node;
}

Reply Remove(FileCall& file_call, const RemoveOperation& operation) {
  FileContext& context = file_call.context();
  ASSIGN_OR_RETURN(const Node node, file_call.Resolve(operation.where));
  RETURN_IF_ERROR(CheckRemoval(node, operation.kind));
  const FileInfo& info = *node.info;
  const FileObject object = ExistingObject(
      node.path, info.mode, context.provenance.OriginOfName(info, node.path));
  if (info.is_directory() && object.origin != Origin::kRun &&
      !IsEmptyDirectory(node)) {
    return DirectoryRefusalOr(node, ENOTEMPTY);
  }
  Judgement judgement = file_call.Judge(FileOp::kDelete, object);
  if (context.policy.ProgramOf(file_call) == Program::kGit) {
    ASSIGN_OR_RETURN(const std::string worktree,
                     context.worktree_removals.Permit(file_call, node));
    PassIfInRemovedWorktree(context.policy.rules(), worktree, judgement);
  }
  if (judgement.guard != Guard::kNone &&
      judgement.verdict.outcome == Outcome::kAsk &&
      context.staging.DeferRemoval(file_call, node, judgement)) {
    return Errno();
  }
  RETURN_IF_ERROR(file_call.Permit(judgement, node));
  // The backup is a hard link, which would remain if the kernel then refused.
  if (object.origin != Origin::kRun) {
    RETURN_IF_ERROR(DirectoryRefusalOr(node, 0));
  }
  RETURN_IF_ERROR(file_call.KeepRemoved(judgement, node));
  RETURN_IF_ERROR(Errno::Of(unlinkat(node.parent.get(), node.name.c_str(),
                                     info.is_directory() ? AT_REMOVEDIR : 0)));

  if (info.is_directory()) {
    context.facts.output_directories().DirectoryChanged(node.path);
  }
  if (IsBy(judgement.verdict, FileRuleId::kGitTracked) ||
      IsBy(judgement.verdict, FileRuleId::kReplaced)) {
    context.provenance.NoteReplaced(node.path);
  }
  return Errno();
}

Reply Link(FileCall& file_call, const LinkOperation& operation) {
  FileContext& context = file_call.context();
  ASSIGN_OR_RETURN(Node from, file_call.Resolve(operation.from));
  if (!from.info) return Errno(ENOENT);
  RETURN_IF_ERROR(from.Pin());
  if (from.trailing_slash && !from.info->is_directory()) return Errno(ENOTDIR);
  ASSIGN_OR_RETURN(const Node to,
                   ResolveNewName(file_call, operation.to, S_IFREG));
  if (from.info->is_directory()) return DirectoryRefusalOr(to, EPERM);
  // Of nameless files only one from O_TMPFILE can be linked, and only once.
  if (from.is_nameless() && from.info->links > 0) return Errno(EXDEV);

  const FileObject source = file_call.ObjectOf(from);
  const Judgement judgement =
      from.is_nameless()
          ? file_call.Judge(FileOp::kCreate, file_call.ObjectOf(to))
          : context.policy.JudgeLink(source, to.path, context.facts, file_call);
  // A hidden file is refused under its own name.
  RETURN_IF_ERROR(file_call.Permit(
      judgement, to,
      {.op = Op::kLink, .from = judgement.target == to.path ? from.path : ""}));
  if (!from.is_nameless() && judgement.zone != Zone::kFree) {
    context.staging.WillChange(from.path);
  }
  RETURN_IF_ERROR(file_call.Keep(judgement, to, [&](auto& journal) {
    return from.is_nameless()
               ? journal.WillCreate(to.path, ContentOf(judgement.backup))
               : journal.WillLink(file_call.SubjectOf(from, judgement.backup),
                                  to.path, ContentOf(judgement.backup));
  }));
  RETURN_IF_ERROR(
      Errno::Of(linkat(AT_FDCWD, PathOfFd(from.object.get()).c_str(),
                       to.parent.get(), to.name.c_str(), AT_SYMLINK_FOLLOW)));
  if (from.is_nameless()) {
    file_call.NoteCreated(judgement, *from.info);
  } else if (source.origin != Origin::kRun && judgement.zone != Zone::kFree) {
    context.hard_links.NamesChanged();
    if (IsPreexisting(source.origin)) {
      context.provenance.NoteLinked(*from.info, to.path);
      if (ProtectsDeletions(judgement.zone)) {
        context.facts.output_directories().UsersFilesArrived(to.path);
      }
    }
  }
  return Errno();
}

}  // namespace

ErrnoOr<FileInfo> MakeEntry(FileCall& file_call, const MakeOperation& operation,
                            PathService::Maker make) {
  FileInfo made;
  const Reply reply = file_call.Run(Lock::kShared, [&]() -> Reply {
    const mode_t type = operation.mode & S_IFMT;
    ASSIGN_OR_RETURN(const Node node,
                     ResolveNewName(file_call, operation.where, type));
    file_call.AdoptIfNewCheckout(node);
    const Judgement judgement = file_call.Judge(
        FileOp::kCreate, {node.path, type, Origin::kAbsent, operation.link_text,
                          (operation.mode & (S_IRWXG | S_IRWXO)) == 0});
    RETURN_IF_ERROR(file_call.Permit(judgement, node));
    RETURN_IF_ERROR(file_call.KeepCreated(judgement, node));
    const std::string directory(Dirname(node.path));
    ASSIGN_OR_RETURN(
        const mode_t permissions,
        file_call.ApplyUmask(operation.mode & ALLPERMS, directory));
    RETURN_IF_ERROR(make(node.parent.get(), directory, node.name, permissions));
    // In a temp dir it may be gone again already.
    if (const auto info = StatAt(node.parent.get(), node.name); info.ok()) {
      made = *info;
      file_call.NoteCreated(judgement, made);
    }
    return Errno();
  });
  if (reply.result < 0) return Errno(static_cast<int>(-reply.result));
  return made;
}

Reply Perform(FileCall& file_call, const MakeOperation& operation) {
  const mode_t type = operation.mode & S_IFMT;
  const auto make = [&](int parent, const std::string& /*parent_path*/,
                        const std::string& name, mode_t permissions) {
    if (S_ISDIR(type)) {
      return Errno::Of(mkdirat(parent, name.c_str(), permissions));
    }
    return Errno::Of(
        S_ISLNK(type)
            ? symlinkat(operation.link_text.c_str(), parent, name.c_str())
            : mknodat(parent, name.c_str(), type | permissions, 0));
  };
  return MakeEntry(file_call, operation, make).status();
}

Reply Perform(FileCall& file_call, const RemoveOperation& operation) {
  return file_call.Run(Lock::kShared,
                       [&] { return Remove(file_call, operation); });
}

Reply Perform(FileCall& file_call, const LinkOperation& operation) {
  return file_call.Run(Lock::kExclusive,
                       [&] { return Link(file_call, operation); });
}

}  // namespace cordon
