// Unix sockets and pipes of Cordon's own.

#ifndef CORDON_CORE_BASE_UNIX_SOCKET_H_
#define CORDON_CORE_BASE_UNIX_SOCKET_H_

#include <sys/socket.h>

#include <array>

#include "absl/strings/string_view.h"
#include "core/base/fd.h"
#include "core/base/status.h"

namespace cordon {

using FdPair = std::array<UniqueFd, 2>;

// Both ends close on exec. A pipe's reading end comes first.
ErrnoOr<FdPair> MakeSocketPair(int type = SOCK_SEQPACKET);
ErrnoOr<FdPair> MakePipe(int flags = 0);

// `name` is a path, or an abstract name with its leading NUL. Since only 108
// bytes fit, a long path has to start with PathOfFd of its directory.
Errno ConnectUnix(int socket, absl::string_view name);
Errno ListenUnix(int socket, absl::string_view name);

}  // namespace cordon

#endif  // CORDON_CORE_BASE_UNIX_SOCKET_H_
