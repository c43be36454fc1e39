#include "core/base/vfork_child.h"

#include <sched.h>

#include <memory>

// glibc's other name for clone. ThreadSanitizer replaces the usual one with its
// own, which takes every call for a fork.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" decltype(clone) __clone;

namespace cordon {

pid_t RunVforkChild(int (*work)(void*), void* argument, size_t stack_size,
                    int exit_signal) {
  const auto stack = std::make_unique_for_overwrite<char[]>(stack_size);
  return __clone(work, stack.get() + stack_size,
                 CLONE_VM | CLONE_VFORK | CLONE_FILES | exit_signal, argument);
}

}  // namespace cordon
