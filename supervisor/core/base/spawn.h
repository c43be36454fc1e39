// Starts another program.

#ifndef CORDON_CORE_BASE_SPAWN_H_
#define CORDON_CORE_BASE_SPAWN_H_

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "core/base/status.h"

namespace cordon {

inline constexpr int kNullDevice = -1;

struct SpawnOptions {
  // In a session of its own the child has no terminal, and ignores no signal.
  enum class Session { kSame, kNew };

  std::vector<std::string> arguments;  // The first is looked up in PATH.
  std::optional<std::vector<std::string>> environment;  // Else this process's.
  // Unless this is empty, these become the child's descriptors 0, 1, 2 and so
  // on, and it gets no others.
  std::vector<int> fds;
  std::string directory;  // Unless empty.
  Session session = Session::kSame;
};

// The child starts with no signal blocked.
ErrnoOr<pid_t> Spawn(const SpawnOptions& options);

// For exec. Valid while `strings` is.
std::vector<char*> NullTerminated(const std::vector<std::string>& strings);

}  // namespace cordon

#endif  // CORDON_CORE_BASE_SPAWN_H_
