#include "core/broker/files/file_call.h"

#include <sys/xattr.h>

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "core/base/files.h"
#include "core/base/path.h"
#include "core/broker/files/impact.h"

namespace cordon {
namespace {

Op EventOp(FileOp op) {
  constexpr Op kOps[] = {Op::kRead, Op::kCreate, Op::kWrite, Op::kMetadata,
                         Op::kDelete};
  return kOps[static_cast<int>(op)];
}

// What Landlock would have let through is not logged on any back end.
bool IsWorthLogging(const Judgement& judgement) {
  return judgement.verdict.outcome != Outcome::kAllow ||
         (judgement.op != FileOp::kRead && judgement.zone != Zone::kFree &&
          judgement.zone != Zone::kDevice);
}

}  // namespace

Reply FileCall::Run(Lock lock, absl::FunctionRef<Reply()> attempt) {
  if (auto reply = context_.staging.BeforeCall(*this)) return *std::move(reply);
  lock_ = lock;
  // A name that keeps changing under the call must not hold a worker for ever.
  constexpr int kMostAttempts = 10'000;
  for (int attempts = 0; attempts < kMostAttempts; ++attempts) {
    if (lock_ == Lock::kExclusive) {
      context_.file_tree_mutex.lock();
      context_.new_files.Forget();
    } else {
      context_.file_tree_mutex.lock_shared();
    }
    is_locked_ = true;
    Reply reply = attempt();
    Unlock();
    if (reply.result != -kStartOver.value()) return reply;
  }
  return Errno(EBUSY);
}

Errno FileCall::RequireExclusiveLock() {
  if (lock_ == Lock::kExclusive) return Errno();
  Unlock();
  lock_ = Lock::kExclusive;
  return kStartOver;
}

void FileCall::Unlock() {
  if (!std::exchange(is_locked_, false)) return;
  if (lock_ == Lock::kExclusive) {
    context_.file_tree_mutex.unlock();
  } else {
    context_.file_tree_mutex.unlock_shared();
  }
}

void FileCall::WillBlock() {
  call_.WillBlock();
  // Only once, in case the journal has to copy again on the next attempt.
  if (!std::exchange(has_waited_for_journal_, true)) Unlock();
}

ErrnoOr<Node> FileCall::Resolve(const PathArgument& argument) {
  ErrnoOr<Node> node = cordon::Resolve(context_.view, call_.caller(), argument);
  if (!call_.StillWaiting()) return Errno(ESRCH);
  return node;
}

FileObject FileCall::ObjectOf(const Node& node, mode_t type) {
  if (!node.info) return {node.path, type, Origin::kAbsent};
  return ExistingObject(node.path, node.info->mode,
                        context_.provenance.OriginOf(*node.info));
}

Judgement FileCall::Judge(FileOp op, const FileObject& object) {
  return context_.policy.Judge(op, object, context_.facts, *this);
}

Errno FileCall::Permit(const Judgement& judgement, const Node& node,
                       const Details& details) {
  if (!IsWorthLogging(judgement)) return Errno();
  const auto is_this = [&judgement](const Permission& permission) {
    return permission.first == judgement.verdict.rule &&
           permission.second == judgement.target;
  };
  if (std::any_of(permitted_.begin(), permitted_.end(), is_this))
    return Errno();
  const Op op = details.op.value_or(EventOp(judgement.op));
  if (!judgement.allowed() && op != Op::kLink) {
    RETURN_IF_ERROR(CheckPermissions(
        node, op == Op::kRename ? FileOp::kDelete : judgement.op));
  }
  const auto assess = [&] {
    Impact impact = AssessImpact(*this, judgement);
    if (details.diff) impact.diff = details.diff();
    return impact;
  };
  const Request request = {.action = {.pid = call_.caller().pid(),
                                      .exe = call_.caller().Executable(),
                                      .op = op,
                                      .target = judgement.target,
                                      .from = details.from,
                                      .syscall = std::string(syscall_),
                                      .via = call_.via()},
                           .verdict = judgement.verdict,
                           .impact = std::cref(assess)};
  Outcome outcome = context_.approver.TryDecide(request);
  const bool waited = outcome == Outcome::kAsk;
  if (waited) {
    Unlock();
    outcome = context_.approver.Ask(request, call_);
  }
  if (outcome != Outcome::kAllow) {
    return Errno(IsBy(judgement.verdict, FileRuleId::kHardLink) ? EXDEV
                                                                : EACCES);
  }
  permitted_.emplace_back(judgement.verdict.rule, judgement.target);
  return waited ? kStartOver : Errno();
}

journal::Content ContentOf(BackupKind backup) {
  if (backup == BackupKind::kOutput) return journal::Content::kOutput;
  return backup == BackupKind::kAgentState ? journal::Content::kAgentState
                                           : journal::Content::kWork;
}

Errno FileCall::Keep(
    const Judgement& judgement, const Node& node,
    absl::FunctionRef<absl::Status(journal::Journal&)> record) {
  if (judgement.backup == BackupKind::kNothing) return Errno();
  context_.facts.output_directories().WillChange(node.path);
  context_.staging.WillChange(node.path);
  const absl::Status kept = record(context_.journal);
  if (!is_locked_) return kStartOver;
  if (kept.ok()) return Errno();

  Judgement unkept = judgement;
  unkept.verdict = context_.policy.JudgeUnkept(node.path, kept);
  if (!unkept.allowed()) return Permit(unkept, node);
  context_.approver.Notify(
      absl::StrCat("changing ", node.path, ": ", unkept.verdict.reason));
  return Errno();
}

Errno FileCall::KeepCreated(const Judgement& judgement, const Node& node) {
  // Or two calls could each add a name, and neither seem to be the last.
  if (IsGitDirMarker(node.name)) RETURN_IF_ERROR(RequireExclusiveLock());
  return Keep(judgement, node, [&](auto& journal) {
    return journal.WillCreate(node.path, ContentOf(judgement.backup));
  });
}

Errno FileCall::KeepRemoved(const Judgement& judgement, const Node& node) {
  return Keep(judgement, node, [&](auto& journal) {
    return journal.WillRemove(SubjectOf(node, judgement.backup), *this,
                              journal::Removal::kUnlinked);
  });
}

journal::Subject FileCall::SubjectOf(const Node& node,
                                     BackupKind backup) const {
  const bool by_git = context_.policy.ProgramOf(*this) == Program::kGit;
  return {node.parent.get(),
          node.name,
          node.path,
          *node.info,
          by_git ? journal::Actor::kGit : journal::Actor::kOther,
          ContentOf(backup)};
}

ErrnoOr<mode_t> FileCall::ApplyUmask(mode_t mode,
                                     absl::string_view directory) const {
  ASSIGN_OR_RETURN(const mode_t mask, call_.Umask());
  // A default ACL takes the umask's place.
  if ((mode & mask) == 0 ||
      lgetxattr(std::string(directory).c_str(), "system.posix_acl_default",
                nullptr, 0) > 0) {
    return mode;
  }
  return mode & ~mask;
}

void FileCall::AdoptIfNewCheckout(const Node& node) {
  if (node.name != ".git" ||
      Dirname(node.path) == context_.policy.rules().workspace ||
      !IsWithin(node.path, context_.policy.rules().workspace)) {
    return;
  }
  const auto names = ListDirectory(node.parent.get(), ".");
  const ErrnoOr<FileInfo> parent = StatAt(node.parent.get());
  if (names.ok() && names->empty() && parent.ok()) {
    context_.provenance.Adopt(parent->id);
  }
}

void FileCall::NoteCreated(const Judgement& judgement, const FileInfo& info) {
  if (judgement.zone == Zone::kFree) return;
  context_.journal.DidCreate(info, judgement.target);
}

}  // namespace cordon
