#include "core/broker/decode/kernel_coverage.h"

#include <fcntl.h>
#include <sys/syscall.h>

namespace cordon {
namespace {

bool MayContinueSocketCall(const Confinement& confinement, int number) {
  switch (number) {
    case SYS_connect:
      return confinement.covers_socket_addresses();
    // An address lies in the run's network namespace. A path is covered by
    // Landlock, or else by read-only mounts, since bind only makes a new file.
    case SYS_bind:
      return confinement.has_namespaces();
    // A socket lies in the run's network namespace, or is bound to the loopback
    // device for good.
    case SYS_listen:
    // A caller can avoid these traps anyway. So a socket that could send out of
    // the run has been shut down for sending; see net/socket/sockets.h.
    case SYS_sendto:
    case SYS_sendmsg:
    case SYS_sendmmsg:
    // These are trapped only in order to report addresses.
    case SYS_getsockname:
    case SYS_getpeername:
    case SYS_recvfrom:
    case SYS_recvmsg:
      return true;
    default:
      return false;
  }
}

}  // namespace

bool MayContinue(const Confinement& confinement, const Call& call) {
  const Syscall* row = FindSyscall(call);
  if (row == nullptr) return MayContinueSocketCall(confinement, call.number());
  switch (row->trap) {
    case Trap::kOpen:
      return LandlockCoversOpen(confinement, call.int_argument(1));
    case Trap::kOpenAt:
      return LandlockCoversOpen(confinement, call.int_argument(2));
    case Trap::kOpenHow:
      return LandlockCoversAnyOpen(confinement);
    // All that is judged of these is in registers, which cannot change.
    case Trap::kObserved:
    case Trap::kUnscopedSignals:
    case Trap::kNoNamespaces:
      return true;
    default:
      return LandlockCovers(confinement, row->trap);
  }
}

bool LandlockCovers(const Confinement& confinement, Trap trap) {
  return (trap == Trap::kEntry && confinement.covers_writes()) ||
         (trap == Trap::kTruncation && confinement.covers_truncation());
}

bool LandlockCoversOpen(const Confinement& confinement, int flags) {
  if ((flags & O_PATH) != 0) return true;
  const int access = flags & O_ACCMODE;
  if ((access != O_RDONLY || (flags & (O_CREAT | O_TRUNC)) != 0) &&
      !confinement.covers_writes()) {
    return false;
  }
  if (access == O_ACCMODE) return confinement.covers_any_open_flags();
  // Writing is granted only where nothing is hidden.
  if (access != O_RDONLY) return true;
  return (confinement.read_trap != ReadTrap::kAll ||
          (flags & O_DIRECTORY) != 0) &&
         ((flags & O_TRUNC) == 0 || confinement.covers_truncation());
}

bool LandlockCoversAnyOpen(const Confinement& confinement) {
  return confinement.covers_any_open_flags() &&
         confinement.read_trap != ReadTrap::kAll;
}

}  // namespace cordon
