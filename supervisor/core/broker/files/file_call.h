#ifndef CORDON_CORE_BROKER_FILES_FILE_CALL_H_
#define CORDON_CORE_BROKER_FILES_FILE_CALL_H_

#include <sys/stat.h>

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/string_view.h"
#include "core/broker/call.h"
#include "core/broker/files/file_context.h"
#include "core/broker/files/kernel_checks.h"
#include "core/broker/process/caller_actor.h"

namespace cordon {

// One file call on its way through the broker: resolve, decide, ask, keep,
// perform. Nothing is locked while it waits for a person or for a large copy,
// so after a wait the attempt starts over, on the same copy of the arguments.
class FileCall : public CallerActor, public Waiter {
 public:
  enum class Lock { kShared, kExclusive };

  // What a question or a log line says beyond the judgement.
  struct Details {
    std::optional<Op> op;  // If not the judgement's own.
    std::string from;
    std::function<std::string()> diff;
  };

  FileCall(FileContext& context, Call& call, absl::string_view syscall)
      : CallerActor(call.caller()),
        context_(context),
        call_(call),
        syscall_(syscall) {}

  // Calls `attempt` until it ends with anything but kStartOver.
  Reply Run(Lock lock, absl::FunctionRef<Reply()> attempt);
  static constexpr Errno kStartOver = Errno(513);

  // kStartOver, with Lock::kExclusive from then on, unless that is already
  // held.
  Errno RequireExclusiveLock();

  FileContext& context() { return context_; }
  Call& call() { return call_; }
  // Whether the change that is being permitted is part of a rename.
  bool is_rename() const { return is_rename_; }
  void set_is_rename() { is_rename_ = true; }

  ErrnoOr<Node> Resolve(const PathArgument& argument);

  // `type` is that of the file to be made, if the node is absent.
  FileObject ObjectOf(const Node& node, mode_t type = S_IFREG);
  Judgement Judge(FileOp op, const FileObject& object);

  // Logs the decision; asks if need be. If the kernel itself would refuse to do
  // this to `node`, its error comes first and nobody is told.
  Errno Permit(const Judgement& judgement, const Node& node,
               const Details& details);
  Errno Permit(const Judgement& judgement, const Node& node) {
    return Permit(judgement, node, Details());
  }

  // Has `record` write to the journal, if the judgement calls for that. What
  // cannot be kept needs approval.
  Errno Keep(const Judgement& judgement, const Node& node,
             absl::FunctionRef<absl::Status(journal::Journal&)> record);

  // Keep, for a name that is about to be made, or to go.
  Errno KeepCreated(const Judgement& judgement, const Node& node);
  Errno KeepRemoved(const Judgement& judgement, const Node& node);

  journal::Subject SubjectOf(const Node& node,
                             BackupKind backup = BackupKind::kKeep) const;

  // The permission bits that a file made in `directory` gets for `mode`.
  ErrnoOr<mode_t> ApplyUmask(mode_t mode, absl::string_view directory) const;

  // Before `node` is made. A checkout into an empty folder, as of a submodule,
  // counts as one into a new folder, since the run could have replaced it.
  void AdoptIfNewCheckout(const Node& node);
  // After the file has been made.
  void NoteCreated(const Judgement& judgement, const FileInfo& info);

  // For a wait that ends the attempt, such as opening a FIFO.
  void Unlock();

  void WillBlock() override;
  bool StillWaiting() override { return call_.StillWaiting(); }

 private:
  using Permission = std::pair<RuleId, std::string>;  // Rule and target.

  FileContext& context_;
  Call& call_;
  const absl::string_view syscall_;
  Lock lock_ = Lock::kShared;
  bool is_locked_ = false;
  bool is_rename_ = false;
  bool has_waited_for_journal_ = false;
  std::vector<Permission> permitted_;
};

journal::Content ContentOf(BackupKind backup);

}  // namespace cordon

#endif  // CORDON_CORE_BROKER_FILES_FILE_CALL_H_
