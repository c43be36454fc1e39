// Confined helper programs, as the supervisor sees them. A helper parses
// untrusted input, so it has no rights but the descriptors that it is
// sent. helper_sandbox.h is the helper's own side.

#ifndef CORDON_CORE_CONFINE_HELPERS_HELPER_PROCESS_H_
#define CORDON_CORE_CONFINE_HELPERS_HELPER_PROCESS_H_

#include <sys/types.h>

#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "core/base/fd.h"
#include "core/base/status.h"

namespace cordon {

// The helper's end of the channel, and its first message once it is confined.
// Any other first message says why it could not confine itself.
inline constexpr int kHelperChannelFd = 3;
inline constexpr char kHelperConfined[] = "confined";

struct HelperCommand {
  std::string program;  // A name for FindInstalledFile, or an absolute path.
  // Every user of the machine can read these. Send secrets over the channel.
  std::vector<std::string> arguments;
};

// One running helper. It has no environment, no terminal and /dev/null as its
// standard streams. It is killed when this object or the supervisor goes.
class HelperProcess {
 public:
  // Returns once the helper has confined itself. Any thread may call it.
  static absl::StatusOr<std::unique_ptr<HelperProcess>> Start(
      const HelperCommand& command);
  ~HelperProcess();

  // A blocking SOCK_SEQPACKET socket, for SendMessage and ReceiveMessage. What
  // arrives on it is as untrusted as what the helper parses.
  int channel() const { return channel_.get(); }
  pid_t pid() const { return pid_; }
  bool has_ended() const;

  // Also wakes the threads that are blocked on the channel.
  void Kill() const;

 private:
  HelperProcess() = default;

  UniqueFd channel_;
  pid_t pid_ = 0;
  UniqueFd pidfd_;
  // PR_SET_PDEATHSIG fires when the thread that started a process ends, so each
  // helper is started by a thread that lives as long as it does.
  std::thread parent_;
};

// A helper that starts at first need, and again after it has died or this
// process has forked. Thread-safe.
class LazyHelper {
 public:
  explicit LazyHelper(HelperCommand command) : command_(std::move(command)) {}

  absl::StatusOr<std::shared_ptr<HelperProcess>> Get();

 private:
  const HelperCommand command_;
  std::mutex mutex_;
  std::shared_ptr<HelperProcess> process_;
  pid_t started_by_ = 0;
};

}  // namespace cordon

#endif  // CORDON_CORE_CONFINE_HELPERS_HELPER_PROCESS_H_
