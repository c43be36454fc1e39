#ifndef CORDON_CORE_RUN_SUPERVISOR_FILTER_H_
#define CORDON_CORE_RUN_SUPERVISOR_FILTER_H_

#include "core/base/status.h"

namespace cordon {

// Sets no_new_privs and installs a seccomp filter on every thread of the
// supervisor, for good. The helpers that it starts later inherit both; init and
// the command, which it forked earlier, do not.
//
// The supervisor has to change the user's files and open connections, so the
// filter cannot take those away. It refuses, with EPERM, the calls by which a
// subverted supervisor could gain more: tracing, namespaces, mounts, changes of
// identity, kernel programming interfaces, and typing into the user's terminal.
absl::Status RestrictSupervisor();

}  // namespace cordon

#endif  // CORDON_CORE_RUN_SUPERVISOR_FILTER_H_
