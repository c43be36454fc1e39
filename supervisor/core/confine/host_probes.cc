#include "core/confine/host_probes.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/confine/init/sandbox.h"

namespace cordon {

bool IsListenerHeld() {
  if (prctl(PR_GET_SECCOMP) <= 0) return false;
  const pid_t pid = fork();
  if (pid == 0) {
    sock_filter allow = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
    const sock_fprog program = {1, &allow};
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    const long listener = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                                  SECCOMP_FILTER_FLAG_NEW_LISTENER, &program);
    _exit(listener < 0 && errno == EBUSY ? 1 : 0);
  }
  int status = 0;
  return pid > 0 && waitpid(pid, &status, 0) == pid && status != 0;
}

absl::Status ProbeNamespaces() {
  ASSIGN_OR_RETURN(const auto sandbox, Sandbox::Begin(Backend::kNative, {}));
  RETURN_IF_ERROR(sandbox->Mount({}));
  return sandbox->AwaitReady();
}

}  // namespace cordon
