#ifndef CORDON_CORE_NET_RELAY_RELAY_CLIENT_H_
#define CORDON_CORE_NET_RELAY_RELAY_CLIENT_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>

#include "absl/time/time.h"
#include "absl/types/span.h"
#include "core/approval/approver.h"
#include "core/base/status.h"
#include "core/confine/helpers/helper_process.h"
#include "core/net/relay/protocol.h"
#include "core/net/workers.h"

namespace cordon::net {

// A job in the relay. Messages to one that has ended are ignored.
struct RelayJob {
  Errno Send(RelayMessage message, absl::Span<const int> sockets = {}) const;
  void Abort() const;

  std::shared_ptr<HelperProcess> process;
  uint64_t id = 0;
};

// The supervisor's side of the relay. It starts the process at first need, and
// again after it has died. Thread-safe.
class RelayClient {
 public:
  // Gets each message about a job, and kDone or kLost as the last. One thread
  // serves all jobs, so it must not wait. Messages are untrusted.
  using Listener = std::function<void(const RelayJob&, const RelayMessage&)>;

  RelayClient(Approver& approver, const Workers& workers)
      : approver_(approver), workers_(workers) {}

  // Fails, and tells the user why, if the relay cannot be started.
  ErrnoOr<RelayJob> Start(const RelayMessage& order,
                          absl::Span<const int> sockets, Listener listener);

  // Start, for a worker that waits for the job's last message.
  ErrnoOr<RelayMessage> Run(const RelayMessage& order, int socket,
                            absl::Time deadline, Listener listener);

  // At the end of the run, once no worker is left. Waits until the relay has
  // delivered what the run sent, or until `must_exit` says so.
  void Finish(const std::function<bool()>& must_exit);

 private:
  struct Instance;

  absl::StatusOr<std::shared_ptr<Instance>> RunningInstance();
  void ReadUntilClosed(const std::shared_ptr<Instance>& instance);
  void Dispatch(Instance& instance, const RelayMessage& message);

  Approver& approver_;
  const Workers& workers_;
  std::mutex mutex_;
  std::shared_ptr<Instance> current_;
  uint64_t last_job_ = 0;
  Workers readers_;
};

}  // namespace cordon::net

#endif  // CORDON_CORE_NET_RELAY_RELAY_CLIENT_H_
