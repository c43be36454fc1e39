#ifndef CORDON_CORE_RUN_BACKEND_CHOICE_H_
#define CORDON_CORE_RUN_BACKEND_CHOICE_H_

#include <memory>
#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/base/status.h"
#include "core/broker/resolve/resolver.h"
#include "core/confine/init/sandbox.h"
#include "core/policy/files/file_policy.h"
#include "core/policy/rules.h"
#include "core/run/supervise.h"

namespace cordon {

// A sandbox whose init is ready, with the Landlock ruleset and the seccomp
// filter for the command.
struct PreparedSandbox {
  std::unique_ptr<Sandbox> sandbox;
  Confinement confinement;
  View view;
  std::optional<Ruleset> ruleset;
  std::vector<sock_filter> filter;
};

// Tries the back ends that the rules allow, best first, by really setting each
// up: where the first works, choosing costs nothing.
class BackendChoice {
 public:
  // Begins on the first at once. Both arguments outlive the choice.
  BackendChoice(const Rules& rules, const Launch& launch);

  // `terminal` is the command's pty, or -1. `while_init_mounts` is called for
  // each back end that is tried, while its init mounts. An error names the fix.
  using MountCallback = absl::FunctionRef<void(const PreparedSandbox&)>;
  absl::StatusOr<PreparedSandbox> Finish(const FilePolicy& policy, int terminal,
                                         MountCallback while_init_mounts) &&;

 private:
  absl::StatusOr<std::unique_ptr<Sandbox>> Begin(Backend backend) const;
  absl::StatusOr<PreparedSandbox> Prepare(
      Backend backend, absl::StatusOr<std::unique_ptr<Sandbox>> begun,
      const FilePolicy& policy, int terminal,
      MountCallback while_init_mounts) const;

  const Rules& rules_;
  const Launch& launch_;
  const int landlock_abi_;
  const std::vector<Backend> candidates_;
  absl::StatusOr<std::unique_ptr<Sandbox>> first_;
};

// What to tell a user whose host already holds a seccomp listener.
absl::Status ListenerHeldError();

}  // namespace cordon

#endif  // CORDON_CORE_RUN_BACKEND_CHOICE_H_
