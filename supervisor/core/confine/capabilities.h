#ifndef CORDON_CORE_CONFINE_CAPABILITIES_H_
#define CORDON_CORE_CONFINE_CAPABILITIES_H_

#include "core/base/status.h"

namespace cordon {

// Leaves a confined command no capability, or for root only those with which it
// works on other users' files. Safe between vfork and exec.
Errno DropCommandCapabilities();

// Likewise for the supervisor, so that it can do nothing for a caller that the
// caller could not do itself. It also keeps what it needs to read and end the
// tree's processes. Affects the calling thread and those it starts later.
Errno DropSupervisorCapabilities();

Errno DropAllCapabilities();

}  // namespace cordon

#endif  // CORDON_CORE_CONFINE_CAPABILITIES_H_
