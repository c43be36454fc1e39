#ifndef CORDON_CORE_CONFINE_INIT_SANDBOX_H_
#define CORDON_CORE_CONFINE_INIT_SANDBOX_H_

#include <sys/types.h>

#include <array>
#include <memory>
#include <mutex>
#include <vector>

#include "core/base/fd.h"
#include "core/base/status.h"
#include "core/confine/init/backends.h"
#include "core/confine/init/command_image.h"
#include "core/confine/init/init_protocol.h"
#include "core/confine/landlock.h"

namespace cordon {

// The supervisor's hold on a confined tree, through its init process.
// Destroying it ends the tree.
class Sandbox {
 public:
  // Starts on whatever needs no plan, so that init makes namespaces while the
  // caller works the plan out.
  static absl::StatusOr<std::unique_ptr<Sandbox>> Begin(
      Backend backend, const std::vector<int>& inherited_fds);
  ~Sandbox();

  // In this order. An error means that this back end does not work on this
  // host.
  absl::Status Mount(const MountPlan& plan);
  absl::Status AwaitReady();

  struct Started {
    UniqueFd listener;
    int exec_error = 0;
  };
  // The command's process confines itself while the caller sets up the rest.
  // MakeSocket must not be called between this and Exec. `ruleset` is null
  // without Landlock, and `terminal` -1 without one.
  absl::Status Confine(const CommandImage& image, const Ruleset* ruleset,
                       const std::array<int, 3>& stdio, int terminal);
  absl::Status Exec(const std::vector<std::string>& environment);
  // AlreadyExists means that another seccomp listener is in the way.
  absl::StatusOr<Started> AwaitStarted();

  // Readable when Receive would not block.
  int events_fd() const { return control_.get(); }
  ErrnoOr<ReceivedMessage> Receive() { return ReceiveInitMessage(events_fd()); }
  void Send(InitMessage::Kind kind, int value);

  // socket() in the run's network namespace. Thread-safe.
  ErrnoOr<UniqueFd> MakeSocket(int domain, int type, int protocol);

  // Every confined process descends from this one.
  pid_t root_pid() const { return init_.pid; }

 private:
  Sandbox() = default;

  absl::Status HandOver(InitMessage::Kind kind, int value, int fd);

  absl::Status Failure(const ErrnoOr<ReceivedMessage>& received) const;

  SpawnRequest request_;
  SpawnedInit init_;
  UniqueFd control_;
  UniqueFd init_end_;  // Until init has it.
  std::mutex socket_mutex_;
  UniqueFd socket_requests_;
};

}  // namespace cordon

#endif  // CORDON_CORE_CONFINE_INIT_SANDBOX_H_
