#include "core/broker/broker.h"

#include <sys/syscall.h>

#include <csignal>

#include "absl/strings/str_cat.h"
#include "core/base/path.h"
#include "core/broker/decode/kernel_coverage.h"
#include "core/broker/decode/syscall_table.h"
#include "core/broker/files/open_shortcuts.h"
#include "core/broker/files/perform.h"
#include "core/broker/process/process_targets.h"
#include "core/policy/syscall_verdicts.h"

namespace cordon {

template <typename FileOperation>
Reply Broker::Serve(Call& call, absl::string_view syscall,
                    const FileOperation& operation) {
  FileCall file_call(context_, call, syscall);
  return Perform(file_call, operation);
}

// Under ReadTrap::kGaps the loader of each new program makes a few opens, and
// most programs make no other brokered call. So these skip opening the Caller.
bool Broker::LeavesToKernel(Call& call) {
  if (context_.confinement.read_trap != ReadTrap::kGaps ||
      call.via() != Transport::kSeccomp || call.number() != SYS_openat) {
    return false;
  }
  const Syscall& row = *FindSyscall(call);
  const Decoded decoded = row.decode(Decoder(call));
  FileCall file_call(context_, call, row.name);
  return decoded.ok() &&
         CanLeaveToLandlock(file_call, std::get<OpenOperation>(*decoded));
}

Reply Broker::Handle(Call& call) {
  Reply reply = Dispatch(call);
  if (reply.kind == Reply::Kind::kContinue &&
      !MayContinue(context_.confinement, call)) {
    return Errno(EPERM);
  }
  return reply;
}

Reply Broker::Dispatch(Call& call) {
  const Syscall* row = FindSyscall(call);
  if (row == nullptr) return delegates_.sockets(call);
  const Decoded decoded = row->decode(Decoder(call));
  if (char probe; decoded.status().value() == EPERM &&
                  call.caller().Read(0, &probe, 1).value() == EPERM) {
    context_.approver.Notify(absl::StrCat(
        "refused the file calls of ", call.caller().Executable(),
        ": this host does not let Cordon read them; see `cordon doctor`"));
  }
  if (!decoded.ok()) return decoded.status();
  Reply reply = std::visit(
      [&](const auto& operation) { return Serve(call, row->name, operation); },
      *decoded);
  if (reply.result == -EMFILE) {
    context_.approver.Notify(
        "the supervisor ran out of descriptors; raise `ulimit -Hn`");
  }
  return reply;
}

void Broker::HandleForeign(const Caller& caller) {
  Refuse(caller, {.target = caller.Executable(), .via = Transport::kSeccomp},
         RefuseForeignArchitecture());
  kill(caller.pid(), SIGKILL);
}

Reply Broker::Serve(Call& call, absl::string_view syscall,
                    const ForbiddenOperation& operation) {
  const std::string name(syscall);
  Refuse(call.caller(), {.target = name, .syscall = name, .via = call.via()},
         RefuseSyscall(operation.reason, operation.reporting));
  return Errno(EPERM);
}

Reply Broker::Serve(Call& call, absl::string_view syscall,
                    const ProcessOperation& operation) {
  if (IsTargetInTree(call.caller(), operation.target, context_.view.root_pid))
    return Reply::Continue();
  if (operation.target != -1 && kill(operation.target, 0) != 0) {
    return Errno::Last();
  }

  Refuse(call.caller(),
         {.op = Op::kSignal,
          .target = absl::StrCat("process ", operation.target),
          .syscall = std::string(syscall),
          .via = call.via()},
         RefuseOutsideProcess(call.number() == SYS_kill ? call.int_argument(1)
                                                        : -1));
  return Errno(EPERM);
}

Reply Broker::Serve(Call& call, absl::string_view /*syscall*/,
                    const NestingOperation& operation) {
  return delegates_.nesting(call.caller(), operation.message);
}

Reply Broker::Serve(Call& call, absl::string_view /*syscall*/,
                    const ObservedOperation& operation) {
  if (operation == ObservedOperation::kHint) GiveHint(call.caller());
  return Reply::Continue();
}

Reply Broker::Serve(Call& /*call*/, absl::string_view /*syscall*/,
                    const IpcGetOperation& operation) {
  ASSIGN_OR_RETURN(const int id, ipc_objects_.Get(operation));
  return Reply::Value(id);
}

Reply Broker::Serve(Call& call, absl::string_view syscall,
                    const IpcUseOperation& operation) {
  if (ipc_objects_.Owns(operation.family, operation.id))
    return Reply::Continue();
  return Serve(call, syscall,
               ForbiddenOperation{"the object is outside the sandbox",
                                  Reporting::kLogOnly});
}

void Broker::Refuse(const Caller& caller, Action action, Verdict verdict) {
  action.pid = caller.pid();
  action.exe = caller.Executable();
  context_.approver.TryDecide({std::move(action), std::move(verdict)});
  GiveHint(caller);
}

void Broker::GiveHint(const Caller& caller) {
  const auto& hints = context_.policy.rules().hints;
  if (const auto hint = hints.find(Basename(caller.Executable()));
      hint != hints.end()) {
    context_.approver.NotifyOnce(hint->second);
  }
}

ErrnoOr<PathService::Pinned> Broker::Pin(Call& call, const std::string& path) {
  ASSIGN_OR_RETURN(Node node,
                   Resolve(context_.view, call.caller(), {.path = path}));
  if (!node.info) return Errno(ENOENT);
  RETURN_IF_ERROR(node.Pin());
  return Pinned{std::move(node.object), std::move(node.path), *node.info};
}

ErrnoOr<FileInfo> Broker::CreateSocketFile(Call& call, const std::string& path,
                                           Maker make) {
  FileCall file_call(context_, call, "bind");
  return MakeEntry(
      file_call,
      {{.path = path, .follow = Follow::kEntry}, S_IFSOCK | ACCESSPERMS}, make);
}

}  // namespace cordon
