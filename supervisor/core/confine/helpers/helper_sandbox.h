// How a helper program gives up its rights. This runs in the helper, before it
// reads any untrusted byte and before it starts a thread.
//
// Afterwards it can compute, start threads, make pipes, and use the descriptors
// that it has or is sent. It cannot change a file, make a socket or connect
// one, run a program, or signal or trace another process: those calls fail with
// EPERM. Never send a helper a datagram socket, since sendmsg can name any
// destination on one.

#ifndef CORDON_CORE_CONFINE_HELPERS_HELPER_SANDBOX_H_
#define CORDON_CORE_CONFINE_HELPERS_HELPER_SANDBOX_H_

#include <string>
#include <vector>

#include "core/base/fd.h"
#include "core/base/status.h"

namespace cordon {

// For the main function of a helper: confines the process, tells the supervisor
// and returns the channel to it. On failure it tells why and exits.
//
// The files and directories in `readable` can still be opened for reading, but
// only where the kernel has Landlock; elsewhere nothing can be opened. So load
// libraries and certificates first.
UniqueFd EnterHelperSandbox(const std::vector<std::string>& readable = {});

// The confinement alone. `landlock_abi` is 0 for a kernel without Landlock.
absl::Status ConfineHelper(const std::vector<std::string>& readable,
                           int landlock_abi);

}  // namespace cordon

#endif  // CORDON_CORE_CONFINE_HELPERS_HELPER_SANDBOX_H_
