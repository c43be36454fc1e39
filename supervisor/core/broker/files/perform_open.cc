#include <linux/major.h>
#include <linux/openat2.h>
#include <sys/sysmacros.h>

#include <optional>
#include <string>
#include <utility>

#include "core/base/files.h"
#include "core/base/interrupt.h"
#include "core/base/path.h"
#include "core/base/processes.h"
#include "core/broker/decode/kernel_coverage.h"
#include "core/broker/files/open_shortcuts.h"
#include "core/broker/files/perform.h"
#include "core/confine/masked_view.h"
#include "core/policy/masking.h"

namespace cordon {
namespace {

class Opener {
 public:
  Opener(FileCall& file_call, const OpenOperation& operation)
      : file_call_(file_call),
        context_(file_call.context()),
        operation_(operation) {}

  Reply Open() {
    if (CanLeaveToLandlock(file_call_, operation_)) return Reply::Continue();
    // The kernel cannot hand over such a descriptor; callers fall back to
    // openat.
    if (Has(O_PATH)) return Errno(ENOSYS);
    return file_call_.Run(FileCall::Lock::kShared,
                          [this] { return Attempt(); });
  }

 private:
  bool Has(int flags) const { return (operation_.flags & flags) == flags; }
  int access() const { return operation_.flags & O_ACCMODE; }
  bool writes() const { return access() != O_RDONLY || Has(O_TRUNC); }

  bool MayContinue() const {
    return cordon::MayContinue(context_.confinement, file_call_.call());
  }

  // Git's reads go the whole way, because Staging may answer them.
  bool MayBePlainRead() const {
    return context_.confinement.read_trap == ReadTrap::kAll && !writes() &&
           (operation_.flags & (O_CREAT | O_DIRECTORY)) == 0 &&
           context_.policy.ProgramOf(file_call_) != Program::kGit;
  }

  Reply Attempt() {
    if (MayBePlainRead()) {
      if (auto fd = TryPlainRead(file_call_, operation_.where, OwnFlags())) {
        return ReplyWith(*std::move(fd));
      }
    }
    ASSIGN_OR_RETURN(Node node, file_call_.Resolve(operation_.where));
    if (!node.is_nameless() && !node.held.appends && MayContinue() &&
        LandlockGrants(context_, node)) {
      return Reply::Continue();
    }
    if (Has(O_CREAT) && node.trailing_slash) return Errno(EISDIR);
    if (!node.info) return Has(O_CREAT) ? Create(node) : Errno(ENOENT);
    if (Has(O_CREAT | O_EXCL)) {
      // The file's removal may have been put off.
      std::optional<Reply> staged = Stage(
          node, file_call_.Judge(FileOp::kWrite, file_call_.ObjectOf(node)));
      return staged ? *std::move(staged) : Errno(EEXIST);
    }
    if (!OnlyReadsRegularFile(node)) RETURN_IF_ERROR(node.Pin());
    const FileInfo& info = *node.info;
    if (!info.is_directory() && (Has(O_DIRECTORY) || node.trailing_slash)) {
      return Errno(ENOTDIR);
    }
    if (info.is_symlink()) {
      return Has(O_NOFOLLOW) ? Errno(ELOOP) : FileCall::kStartOver;
    }
    if (Has(O_TMPFILE)) return CreateNameless(node);
    if (info.is_directory()) {
      return writes() || Has(O_CREAT) ? Errno(EISDIR) : OpenDirectory(node);
    }
    if (S_ISSOCK(info.mode)) return Errno(ENXIO);
    if (S_ISCHR(info.mode) && major(info.special_device) == TTYAUX_MAJOR &&
        minor(info.special_device) != 1) {
      return OpenTerminal(info);
    }
    return writes() ? OpenForWriting(node) : OpenForReading(node);
  }

  std::optional<Reply> Stage(Node& node, const Judgement& judgement) {
    if (judgement.guard == Guard::kNone ||
        judgement.verdict.outcome == Outcome::kDeny ||
        (node.info && !node.info->is_regular())) {
      return std::nullopt;
    }
    return context_.staging.OpenForWriting(file_call_, node, judgement,
                                           operation_.flags, operation_.mode);
  }

  // What the caller reads in place of the file itself, if anything.
  std::optional<Reply> OpenView(const Node& node, const Judgement& judgement) {
    if (!node.info->is_regular() || node.is_nameless()) return std::nullopt;
    const Masking& masking = context_.policy.rules().masking;
    if (IsBy(judgement.verdict, FileRuleId::kCredentials)) {
      if (const MaskedFile* masked = FindMaskedFile(masking, node.path)) {
        return ReplyWith(OpenMaskedView(*masked, masking));
      }
    }
    if (!context_.policy.HidesByRule()) return std::nullopt;
    return context_.staging.OpenForReading(file_call_, node, operation_.flags);
  }

  Reply OpenForReading(Node& node) {
    const Judgement judgement = JudgeInPlace(file_call_, FileOp::kRead, node);
    if (auto view = OpenView(node, judgement)) return *std::move(view);
    RETURN_IF_ERROR(file_call_.Permit(judgement, node));
    return node.object.valid() ? OpenPinned(node, ReopenFlags())
                               : ReadByName(node, ReopenFlags());
  }

  Reply OpenForWriting(Node& node) {
    const Judgement judgement = JudgeInPlace(file_call_, FileOp::kWrite, node);
    // Nobody is asked about the read if the write will be refused.
    if (access() != O_WRONLY && judgement.verdict.outcome != Outcome::kDeny) {
      RETURN_IF_ERROR(file_call_.Permit(
          JudgeInPlace(file_call_, FileOp::kRead, node), node));
    }
    if (auto staged = Stage(node, judgement)) return *std::move(staged);
    int flags = ReopenFlags();
    if (node.held.appends &&
        StaysAppendOnly(node.held, context_.provenance.OriginOf(*node.info))) {
      flags = (flags & ~O_TRUNC) | O_APPEND;
    }
    const Writing writing =
        (flags & O_TRUNC) != 0 ? Writing::kTruncating
        : (flags & (O_ACCMODE | O_APPEND)) == (O_WRONLY | O_APPEND)
            ? Writing::kAppending
            : Writing::kAnywhere;
    RETURN_IF_ERROR(PermitWrite(file_call_, judgement, node, writing));
    return OpenPinned(node, flags);
  }

  Reply OpenPinned(const Node& node, int flags) {
    const std::string pinned = PathOfFd(node.object.get());
    if (S_ISFIFO(node.info->mode) && !Has(O_NONBLOCK)) {
      return ReplyWith(OpenWaiting(pinned, flags));
    }
    // Nor may a lease or a device hold up the others.
    UniqueFd fd(open(pinned.c_str(), flags | O_NONBLOCK));
    if (!fd.valid() && errno == EWOULDBLOCK && !Has(O_NONBLOCK)) {
      return ReplyWith(OpenWaiting(pinned, flags));
    }
    if (!fd.valid()) return Errno::Last();
    if (!Has(O_NONBLOCK)) fcntl(fd.get(), F_SETFL, flags);
    return ReplyWith(std::move(fd), node.info->mode);
  }

  // Such a read can be checked after the open, which spares it a pin and the
  // slow way from the pin through /proc.
  bool OnlyReadsRegularFile(const Node& node) const {
    return !must_pin_ && !writes() && node.info->is_regular();
  }

  Reply ReadByName(const Node& node, int flags) {
    ErrnoOr<UniqueFd> fd =
        OpenWithoutLinks(node.parent.get(), node.name, flags | O_NONBLOCK);
    const ErrnoOr<FileInfo> opened = fd.ok() ? StatAt(fd->get()) : fd.status();
    if (!opened.ok() || opened->id != node.info->id) {
      must_pin_ = true;
      return FileCall::kStartOver;
    }
    if (!Has(O_NONBLOCK)) fcntl(fd->get(), F_SETFL, flags);
    return ReplyWith(std::move(fd));
  }

  ErrnoOr<UniqueFd> OpenWaiting(const std::string& pinned, int flags) {
    file_call_.Unlock();
    Call& call = file_call_.call();
    call.WillBlock();
    const PeriodicInterruption checks;
    if (!checks.armed()) return Errno(ENOMEM);
    while (call.StillWaiting()) {
      UniqueFd fd(open(pinned.c_str(), flags));
      if (fd.valid()) return fd;
      if (errno != EINTR) return Errno::Last();
      // Over the socket transport the shim takes the signal itself, and hangs
      // up.
      if (context_.confinement.has_listener() &&
          call.caller().HasPendingSignal()) {
        return kInterrupted;
      }
    }
    return Errno(EINTR);
  }

  // Through the caller's own root, because a directory of the supervisor's
  // would lead past the mounts that cover secrets.
  Reply OpenDirectory(const Node& node) {
    if (MayContinue()) return Reply::Continue();
    if (node.is_nameless()) return Errno(ENOENT);
    const std::string& tmp = context_.view.private_tmp;
    const std::string inside =
        IsWithin(node.path, tmp)
            ? JoinPath("/tmp", RelativePath(node.path, tmp))
            : node.path;
    if (!context_.policy.zones().LocateByPrefix(node.path).readable) {
      RETURN_IF_ERROR(file_call_.Permit(
          JudgeInPlace(file_call_, FileOp::kRead, node), node));
    }
    const UniqueFd root(openat(file_call_.call().caller().proc_fd(), "root",
                               O_PATH | O_CLOEXEC));
    ErrnoOr<UniqueFd> fd = OpenWithoutLinks(
        root.get(), inside, OwnFlags() | O_DIRECTORY, RESOLVE_IN_ROOT);
    if (fd.status().value() == ELOOP) return FileCall::kStartOver;
    return ReplyWith(std::move(fd));
  }

  // /dev/tty or /dev/ptmx, which mean something else to each who opens them.
  Reply OpenTerminal(const FileInfo& info) {
    const int flags = OwnFlags() & ~(O_CREAT | O_NOFOLLOW);
    if (minor(info.special_device) != 0) {
      return ReplyWith(context_.terminals.OpenMaster(flags));
    }
    const auto process = DescribeProcess(file_call_.call().caller().tid());
    if (!process) return Errno(ENXIO);
    return ReplyWith(context_.terminals.OpenSlave(process->terminal, flags));
  }

  Reply Create(Node& node) {
    file_call_.AdoptIfNewCheckout(node);
    const Judgement judgement = file_call_.Judge(
        FileOp::kCreate,
        {.path = node.path,
         .is_private =
             Has(O_EXCL) && (operation_.mode & (S_IRWXG | S_IRWXO)) == 0});
    if (auto staged = Stage(node, judgement)) return *std::move(staged);
    RETURN_IF_ERROR(file_call_.Permit(judgement, node));
    RETURN_IF_ERROR(file_call_.KeepCreated(judgement, node));
    ASSIGN_OR_RETURN(
        const mode_t mode,
        file_call_.ApplyUmask(operation_.mode, Dirname(node.path)));
    UniqueFd fd(openat(node.parent.get(), node.name.c_str(),
                       OwnFlags() | O_EXCL, mode));
    if (!fd.valid()) {
      return errno == EEXIST && !Has(O_EXCL) ? FileCall::kStartOver
                                             : Errno::Last();
    }
    ASSIGN_OR_RETURN(const FileInfo made, StatAt(fd.get()));
    file_call_.NoteCreated(judgement, made);
    context_.new_files.Note(file_call_.call().caller().tid(), made.id,
                            node.path);
    return ReplyWith(std::move(fd), mode);
  }

  // O_TMPFILE changes nothing until the file is linked, which is judged then.
  Reply CreateNameless(const Node& directory) {
    Judgement judgement = file_call_.Judge(
        FileOp::kCreate, {JoinPath(directory.path, "(unnamed)")});
    if (directory.is_nameless() ||
        judgement.verdict.outcome != Outcome::kAllow) {
      return Errno(EOPNOTSUPP);  // Callers then make a named file.
    }
    ASSIGN_OR_RETURN(const mode_t mode,
                     file_call_.ApplyUmask(operation_.mode, directory.path));
    UniqueFd fd(openat(directory.object.get(), ".", OwnFlags(), mode));
    if (!fd.valid()) return Errno::Last();
    ASSIGN_OR_RETURN(const FileInfo made, StatAt(fd.get()));
    file_call_.NoteCreated(judgement, made);
    return ReplyWith(std::move(fd));
  }

  int OwnFlags() const {
    return (operation_.flags & ~O_ASYNC) | O_CLOEXEC | O_NOCTTY;
  }

  int ReopenFlags() const {
    return OwnFlags() & ~(O_CREAT | O_EXCL | O_NOFOLLOW);
  }

  Reply ReplyWith(ErrnoOr<UniqueFd> fd, mode_t mode = 0) const {
    if (!fd.ok()) return fd.status();
    Reply reply = Reply::Descriptor(
        *std::move(fd), Has(O_CLOEXEC) ? OnExec::kClose : OnExec::kKeep);
    reply.is_program = writes() && (mode & S_IXUSR) != 0;
    return reply;
  }

  FileCall& file_call_;
  FileContext& context_;
  const OpenOperation& operation_;
  bool must_pin_ = false;
};

}  // namespace

Reply Perform(FileCall& file_call, const OpenOperation& operation) {
  return Opener(file_call, operation).Open();
}

}  // namespace cordon
