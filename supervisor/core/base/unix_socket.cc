#include "core/base/unix_socket.h"

#include <fcntl.h>
#include <sys/un.h>

#include <cstddef>

namespace cordon {
namespace {

Errno WithUnixAddress(decltype(connect)* call, int socket,
                      absl::string_view name) {
  sockaddr_un address = {.sun_family = AF_UNIX};
  if (name.size() > sizeof address.sun_path) return Errno(ENAMETOOLONG);
  const size_t size = name.copy(address.sun_path, name.size());
  return Errno::Of(call(socket, reinterpret_cast<sockaddr*>(&address),
                        offsetof(sockaddr_un, sun_path) + size));
}

}  // namespace

ErrnoOr<FdPair> MakeSocketPair(int type) {
  int ends[2];
  RETURN_IF_ERROR(Errno::Of(socketpair(AF_UNIX, type | SOCK_CLOEXEC, 0, ends)));
  return FdPair{UniqueFd(ends[0]), UniqueFd(ends[1])};
}

ErrnoOr<FdPair> MakePipe(int flags) {
  int ends[2];
  RETURN_IF_ERROR(Errno::Of(pipe2(ends, flags | O_CLOEXEC)));
  return FdPair{UniqueFd(ends[0]), UniqueFd(ends[1])};
}

Errno ConnectUnix(int socket, absl::string_view name) {
  return WithUnixAddress(connect, socket, name);
}

Errno ListenUnix(int socket, absl::string_view name) {
  RETURN_IF_ERROR(WithUnixAddress(bind, socket, name));
  return Errno::Of(listen(socket, SOMAXCONN));
}

}  // namespace cordon
