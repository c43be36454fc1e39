#ifndef CORDON_CORE_BASE_VFORK_CHILD_H_
#define CORDON_CORE_BASE_VFORK_CHILD_H_

#include <sys/types.h>

#include <cstddef>

namespace cordon {

// Runs `work` in a child that shares this process's memory and descriptor
// table, and returns once the child has ended or called exec: its id, or -1.
// `work` returns the exit status. `exit_signal` tells of its end, unless 0.
pid_t RunVforkChild(int (*work)(void*), void* argument, size_t stack_size,
                    int exit_signal);

}  // namespace cordon

#endif  // CORDON_CORE_BASE_VFORK_CHILD_H_
