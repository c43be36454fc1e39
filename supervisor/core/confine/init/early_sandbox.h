#ifndef CORDON_CORE_CONFINE_INIT_EARLY_SANDBOX_H_
#define CORDON_CORE_CONFINE_INIT_EARLY_SANDBOX_H_

#include <memory>
#include <optional>
#include <vector>

#include "absl/strings/string_view.h"
#include "core/base/status.h"
#include "core/confine/confinement.h"
#include "core/confine/init/sandbox.h"

namespace cordon {

// Making namespaces is the slowest step of a start, and needs no rule. So a
// native sandbox is begun before the settings are read, on the guess that they
// will choose that back end. If they do not, its init exits unused.
class EarlySandbox {
 public:
  // `backend_flag` is what the command line asks for, or empty. Forks, so the
  // process must not have started a thread.
  explicit EarlySandbox(absl::string_view backend_flag);

  // As Sandbox::Begin.
  absl::StatusOr<std::unique_ptr<Sandbox>> Begin(
      Backend backend, const std::vector<int>& inherited_fds);

 private:
  std::optional<absl::StatusOr<std::unique_ptr<Sandbox>>> begun_;
};

}  // namespace cordon

#endif  // CORDON_CORE_CONFINE_INIT_EARLY_SANDBOX_H_
