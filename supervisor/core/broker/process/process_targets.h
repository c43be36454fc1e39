// Which processes a caller may signal, where the kernel does not limit that.

#ifndef CORDON_CORE_BROKER_PROCESS_PROCESS_TARGETS_H_
#define CORDON_CORE_BROKER_PROCESS_PROCESS_TARGETS_H_

#include <sys/types.h>

#include "core/broker/process/caller.h"

namespace cordon {

// Whether all that `target` names, as kill reads it, descends from `root`.
bool IsTargetInTree(const Caller& caller, pid_t target, pid_t root);

}  // namespace cordon

#endif  // CORDON_CORE_BROKER_PROCESS_PROCESS_TARGETS_H_
