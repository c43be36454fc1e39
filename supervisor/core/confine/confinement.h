#ifndef CORDON_CORE_CONFINE_CONFINEMENT_H_
#define CORDON_CORE_CONFINE_CONFINEMENT_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace cordon {

enum class Backend { kNative, kPortable, kBubblewrap, kShim };

absl::string_view Name(Backend backend);
std::optional<Backend> BackendNamed(absl::string_view name);
// What a user may ask for: each name, and "auto".
std::vector<std::string> BackendChoices();

// Which opens for reading reach the broker.
enum class ReadTrap {
  kNone,  // Only those that the shim reports after Landlock has refused them.
  // Also those of programs that do not use the shim. Landlock's grants go
  // around hidden paths, and so miss files that appear beside those later.
  kGaps,
  kAll,  // Landlock would let hidden files through.
};

// What the kernel enforces by itself in this run.
struct Confinement {
  Backend backend = Backend::kNative;
  int landlock_abi = 0;  // 0 without Landlock.
  ReadTrap read_trap = ReadTrap::kNone;

  // Private PID, IPC and network namespaces.
  bool has_namespaces() const { return backend != Backend::kPortable; }
  bool has_listener() const { return backend != Backend::kShim; }
  // Read-only mounts do not count: a descriptor that the broker handed in can
  // be opened again for writing through /proc.
  bool covers_writes() const { return landlock_abi >= 2; }
  bool covers_truncation() const { return landlock_abi >= 3; }
  // With the access mode 3, which opens a device for ioctl alone.
  bool covers_any_open_flags() const { return landlock_abi >= 5; }
  bool covers_signals() const { return has_namespaces() || landlock_abi >= 6; }
  // The kernel itself refuses every socket address outside the run.
  bool covers_socket_addresses() const {
    return has_namespaces() && landlock_abi >= 9;
  }
};

}  // namespace cordon

#endif  // CORDON_CORE_CONFINE_CONFINEMENT_H_
