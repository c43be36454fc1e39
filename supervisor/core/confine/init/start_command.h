#ifndef CORDON_CORE_CONFINE_INIT_START_COMMAND_H_
#define CORDON_CORE_CONFINE_INIT_START_COMMAND_H_

#include <sys/types.h>

#include "core/base/fd.h"
#include "core/confine/init/command_image.h"

namespace cordon {

inline constexpr char kInstallFilterStep[] = "installing the seccomp filter";

struct StartedCommand {
  pid_t pid = -1;
  UniqueFd listener;
  // If confining failed, at which step. With none, an error is exec's.
  const char* failed_step = nullptr;
  int error = 0;
};

// Runs in init. Starts the command confined, in a process group of its own, in
// the foreground of `terminal`. That or `ruleset` may be -1. The new process
// confines itself, and then waits for kExec on `control`; init waits with it.
StartedCommand StartCommand(const CommandImage& image, int ruleset,
                            int terminal, int control);

}  // namespace cordon

#endif  // CORDON_CORE_CONFINE_INIT_START_COMMAND_H_
