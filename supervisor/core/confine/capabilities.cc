#include "core/confine/capabilities.h"

#include <linux/capability.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdint>

namespace cordon {
namespace {

// No CAP_SETUID: the broker acts as one user, so every caller must be that
// user.
constexpr uint32_t kRootKeeps = 1U << CAP_CHOWN | 1U << CAP_DAC_OVERRIDE |
                                1U << CAP_FOWNER | 1U << CAP_FSETID |
                                1U << CAP_NET_BIND_SERVICE;

Errno KeepOnly(uint32_t capabilities) {
  __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
  __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = {};
  RETURN_IF_ERROR(Errno::Of(syscall(SYS_capget, &header, sets)));
  sets[0] = {.effective = sets[0].effective & capabilities,
             .permitted = sets[0].permitted & capabilities};
  sets[1] = {};
  return Errno::Of(syscall(SYS_capset, &header, sets));
}

}  // namespace

Errno DropAllCapabilities() { return KeepOnly(0); }

Errno DropCommandCapabilities() {
  // Under no_new_privs, exec cannot bring back what is dropped here.
  return KeepOnly(geteuid() == 0 ? kRootKeeps : 0);
}

Errno DropSupervisorCapabilities() {
  return KeepOnly((geteuid() == 0 ? kRootKeeps : 0) | 1U << CAP_SYS_PTRACE |
                  1U << CAP_KILL);
}

}  // namespace cordon
