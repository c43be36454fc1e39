#include "core/confine/init/early_sandbox.h"

#include <fcntl.h>
#include <unistd.h>

#include <string>
#include <utility>

#include "core/base/nesting.h"
#include "core/base/user_dirs.h"
#include "core/confine/landlock.h"

namespace cordon {

EarlySandbox::EarlySandbox(absl::string_view backend_flag) {
  const std::string asked = backend_flag.empty() ? GetEnv("CORDON_BACKEND")
                                                 : std::string(backend_flag);
  if (BackendNamed(asked).value_or(Backend::kNative) != Backend::kNative ||
      LandlockAbi() == 0 || IsInsideRun()) {
    return;
  }
  // The control socket must not take the number of a closed standard stream.
  for (int fd = 0; fd <= STDERR_FILENO; ++fd) {
    if (fcntl(fd, F_GETFD) < 0) return;
  }
  begun_ = Sandbox::Begin(Backend::kNative, {});
}

absl::StatusOr<std::unique_ptr<Sandbox>> EarlySandbox::Begin(
    Backend backend, const std::vector<int>& inherited_fds) {
  auto begun = std::exchange(begun_, std::nullopt);
  if (begun && backend == Backend::kNative && inherited_fds.empty()) {
    return *std::move(begun);
  }
  return Sandbox::Begin(backend, inherited_fds);
}

}  // namespace cordon
