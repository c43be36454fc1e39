#ifndef CORDON_CORE_RUN_SESSION_H_
#define CORDON_CORE_RUN_SESSION_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/broker/broker.h"
#include "core/events/run_store.h"
#include "core/journal/checkpoints.h"
#include "core/limits/limit_enforcer.h"
#include "core/net/network.h"
#include "core/run/backend_choice.h"
#include "core/run/nested.h"
#include "core/run/signals.h"
#include "core/run/supervise.h"
#include "core/secrets/secret_service.h"

namespace cordon {

// One run in the supervisor's process, from set-up to its summary.
class Session {
 public:
  // Both outlive the session.
  Session(const Rules& rules, const Launch& launch);
  ~Session();

  // After an error, none of the command's calls has been served, and it ends
  // with the session.
  absl::Status Start();

  enum class Until { kCommandEnds, kTreeEnds };
  // Serves the tree, and returns the command's exit status.
  int Serve(Until until);

  // Closes the user's stdio and terminal, so that background jobs can outlive
  // the command without holding them.
  void Detach();

  // From a Cordon inside the run.
  Errno OnMessage(const Caller& caller, absl::string_view message);

  // Once the tree has ended.
  void Finish();

  bool tree_has_ended() const { return tree_has_ended_; }

 private:
  absl::Status MakeOwnDirectories();
  absl::Status OpenServices();
  void SetUpLimits();
  absl::Status ConfineCommand();
  absl::Status StartCommand(std::vector<std::string> environment);
  std::string TempDir(const PreparedSandbox& sandbox) const;
  void StartWorkers();
  void HandleSignal(const signalfd_siginfo& signal);
  void HandleInitMessage();

  const Rules& rules_;
  const Launch& launch_;
  Signals signals_;
  std::optional<FilePolicy> policy_;

  std::optional<journal::RunCheckpoints> checkpoints_;

  // Each of these uses those above it.
  std::unique_ptr<Terminal> terminal_;
  std::optional<LimitEnforcer> limits_;  // Its cgroup outlasts the sandbox.
  PreparedSandbox prepared_;
  std::optional<LiveRun> run_;
  std::unique_ptr<NestedRuns> approver_;
  std::unique_ptr<journal::Journal> journal_;
  std::unique_ptr<FileContext> files_;
  std::optional<Broker> broker_;
  std::optional<net::LivePolicy> network_policy_;
  std::function<bool()> must_exit_;
  std::unique_ptr<secrets::Service> secrets_;  // Null without secrets.
  std::unique_ptr<net::Network> network_;
  UniqueFd transport_;  // The seccomp listener, or the shim's socket.
  std::optional<WorkerPool> workers_;

  std::optional<int> exit_status_;
  bool tree_has_ended_ = false;
  bool stop_requested_ = false;
};

}  // namespace cordon

#endif  // CORDON_CORE_RUN_SESSION_H_
