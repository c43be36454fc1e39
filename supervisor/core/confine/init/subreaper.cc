#include <unistd.h>

#include <algorithm>

#include "core/confine/init/backends.h"
#include "core/confine/init/init.h"
#include "core/confine/init/init_protocol.h"

namespace cordon {

void CloseOtherDescriptors(const SpawnRequest& request) {
  std::vector<int> kept = request.inherited_fds;
  kept.push_back(request.init_end);
  std::sort(kept.begin(), kept.end());
  int first = STDERR_FILENO + 1;
  for (const int fd : kept) {
    if (fd > first && close_range(first, fd - 1, 0) != 0) {
      FailInit(request.init_end, "close_range");
    }
    first = std::max(first, fd + 1);
  }
  if (close_range(first, ~0U, 0) != 0) {
    FailInit(request.init_end, "close_range");
  }
}

absl::StatusOr<SpawnedInit> SpawnAsSubreaper(const SpawnRequest& request) {
  const pid_t pid = fork();
  if (pid < 0) return ErrnoError("fork");
  if (pid > 0) return SpawnedInit{pid};
  CloseOtherDescriptors(request);
  RunInit(request.init_end);
}

}  // namespace cordon
