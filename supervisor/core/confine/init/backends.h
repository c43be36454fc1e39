// All that differs between back ends in starting a run: how its init process
// comes to be, and what it then sees.

#ifndef CORDON_CORE_CONFINE_INIT_BACKENDS_H_
#define CORDON_CORE_CONFINE_INIT_BACKENDS_H_

#include <sys/types.h>

#include <string>
#include <vector>

#include "core/base/fd.h"
#include "core/base/status.h"
#include "core/confine/confinement.h"

namespace cordon {

// How a mount namespace differs from the host's.
struct MountPlan {
  struct View {
    std::string path;
    std::string text;  // Shown in place of the file's own.
  };

  std::vector<View> views;
  std::vector<std::string> covered_files;
  std::vector<std::string> covered_directories;
  std::string private_tmp;  // Shown as /tmp, unless empty.
  // For bubblewrap, which has no Landlock and mounts all else read-only.
  std::vector<std::string> writable;
  std::vector<std::string> devices;
};

struct SpawnRequest {
  Backend backend;
  std::vector<int> inherited_fds;
  int init_end;  // Of the control socket.
};

struct SpawnedInit {
  pid_t pid = -1;
  UniqueFd diagnostics;  // What a launcher in between wrote to its stderr.
};

// For native and shim. Init makes its namespaces, then waits for SendMountPlan.
absl::StatusOr<SpawnedInit> SpawnInNamespaces(const SpawnRequest& request);
absl::Status SendMountPlan(int supervisor_end, const MountPlan& plan);

absl::StatusOr<SpawnedInit> SpawnAsSubreaper(const SpawnRequest& request);

absl::StatusOr<SpawnedInit> SpawnInBubblewrap(const SpawnRequest& request,
                                              const MountPlan& plan);

// Runs in the new process. Closes whatever init and the command must not hold.
void CloseOtherDescriptors(const SpawnRequest& request);

// The bwrap in a system directory, which no run can have written; or "".
std::string FindBubblewrap();

}  // namespace cordon

#endif  // CORDON_CORE_CONFINE_INIT_BACKENDS_H_
