#ifndef CORDON_CORE_BROKER_BROKER_H_
#define CORDON_CORE_BROKER_BROKER_H_

#include <functional>
#include <string>

#include "core/broker/decode/operations.h"
#include "core/broker/files/file_context.h"
#include "core/broker/path_service.h"
#include "core/broker/process/ipc_objects.h"
#include "core/broker/transport/transports.h"

namespace cordon {

// Serves every call that reaches the supervisor: decodes it by the syscall
// table, and hands it to whoever carries it out. Thread-safe.
class Broker : public CallHandler, public PathService {
 public:
  // Who serves what is not about files.
  struct Delegates {
    std::function<Reply(Call&)> sockets;  // Calls that the table does not list.
    std::function<Errno(const Caller&, absl::string_view)> nesting;
  };

  // `context` outlives the broker.
  Broker(FileContext& context, Delegates delegates)
      : context_(context), delegates_(std::move(delegates)) {}

  bool LeavesToKernel(Call& call) override;
  Reply Handle(Call& call) override;
  void HandleForeign(const Caller& caller) override;

  ErrnoOr<Pinned> Pin(Call& call, const std::string& path) override;
  ErrnoOr<FileInfo> CreateSocketFile(Call& call, const std::string& path,
                                     Maker make) override;

 private:
  Reply Dispatch(Call& call);
  Reply Serve(Call& call, absl::string_view syscall,
              const ProcessOperation& operation);
  Reply Serve(Call& call, absl::string_view syscall,
              const ForbiddenOperation& operation);
  Reply Serve(Call& call, absl::string_view syscall,
              const NestingOperation& operation);
  Reply Serve(Call& call, absl::string_view syscall,
              const IpcGetOperation& operation);
  Reply Serve(Call& call, absl::string_view syscall,
              const IpcUseOperation& operation);
  Reply Serve(Call& call, absl::string_view syscall,
              const ObservedOperation& operation);
  template <typename FileOperation>
  Reply Serve(Call& call, absl::string_view syscall,
              const FileOperation& operation);

  void Refuse(const Caller& caller, Action action, Verdict verdict);
  // Says what to do instead, if a recipe knows that the program cannot work.
  void GiveHint(const Caller& caller);

  FileContext& context_;
  const Delegates delegates_;
  IpcObjects ipc_objects_;
};

}  // namespace cordon

#endif  // CORDON_CORE_BROKER_BROKER_H_
