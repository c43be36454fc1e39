#include "core/net/unix/unix_sockets.h"

#include <fcntl.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "core/base/files.h"
#include "core/base/user_dirs.h"
#include "core/broker/decode/kernel_coverage.h"
#include "core/net/call_timeout.h"
#include "core/net/socket/proc_tables.h"
#include "core/net/socket/socket_ops.h"
#include "core/net/unix/socket_file.h"

namespace cordon::net {
namespace {

// An empty name has the kernel choose an abstract one.
bool IsAbstractName(const std::string& name) { return name[0] == '\0'; }

std::string ClaimNameOf(const FileId& file) {
  return absl::StrCat("unix-", file.inode, "-", file.device_and_birth);
}

// Servers tell a stale file by ECONNREFUSED, and then replace it. A datagram
// socket finds that out without the server noticing: at most its type is wrong.
bool IsStaleSocketFile(const SocketAddress& address) {
  const ErrnoOr<UniqueFd> probe = HostSocket(AF_UNIX, SOCK_DGRAM);
  return probe.ok() &&
         StartConnect(probe->get(), address).value() == ECONNREFUSED;
}

}  // namespace

Errno UnixSockets::Bind(Call& call, const Socket& socket,
                        const std::string& name) {
  const int fd = socket.fd.get();
  if (IsAbstractName(name)) {
    services_.sockets.ForgetClosed();
    RETURN_IF_ERROR(net::Bind(fd, SocketAddress::Unix(name)));
    return services_.has_namespaces() ? Errno() : services_.own.Add(fd);
  }
  ASSIGN_OR_RETURN(const std::string cwd, call.caller().DescribeFd(AT_FDCWD));
  std::optional<FileId> made;
  const auto make = [&](int parent_fd, const std::string& /*parent_path*/,
                        const std::string& leaf, mode_t mode) {
    const absl::Time before = absl::Now();
    const SocketFile file = {parent_fd, leaf, mode, name, cwd};
    RETURN_IF_ERROR(BindToFile(fd, file, services_.context.confinement));
    made = IdentifyIfBornSince(file, before);
    return Errno();
  };
  const Errno error =
      services_.context.paths.CreateSocketFile(call, name, make).status();
  if (error.value() == EEXIST) return Errno(EADDRINUSE);
  if (!error.ok() || !made) return error;
  RETURN_IF_ERROR(services_.own.Add(fd, {.name = ClaimNameOf(*made)}));
  const std::lock_guard lock(mutex_);
  services_.task.Hold(ClaimNameOf(*made));
  own_files_.insert(*made);
  return Errno();
}

void UnixSockets::ForgetClosed() {
  const std::lock_guard lock(mutex_);
  absl::erase_if(own_files_, [this](const FileId& file) {
    if (services_.own.Covers({.name = ClaimNameOf(file)})) return false;
    services_.task.Release(ClaimNameOf(file));
    return true;
  });
}

ErrnoOr<UnixSockets::Peer> UnixSockets::Reach(Call& call, const char* syscall,
                                              const Socket& socket,
                                              const std::string& name) {
  if (name.empty()) return Errno(EINVAL);
  if (IsAbstractName(name)) return ReachAbstract(call, syscall, socket, name);
  ASSIGN_OR_RETURN(PathService::Pinned file,
                   services_.context.paths.Pin(call, name));
  if (!S_ISSOCK(file.info.mode)) return Errno(ECONNREFUSED);
  Peer peer = {SocketAddress::Unix(PathOfFd(file.fd.get())),
               std::move(file.fd)};
  {
    const std::lock_guard lock(mutex_);
    peer.inside = own_files_.contains(file.info.id);
  }
  if (peer.inside || services_.task.IsHeld(ClaimNameOf(file.info.id))) {
    return peer;
  }
  if (IsStaleSocketFile(peer.address)) return Errno(ECONNREFUSED);
  RETURN_IF_ERROR(AdmitOutside(call, syscall, file.path));
  return peer;
}

ErrnoOr<UnixSockets::Peer> UnixSockets::ReachAbstract(Call& call,
                                                      const char* syscall,
                                                      const Socket& socket,
                                                      const std::string& name) {
  Peer peer = {SocketAddress::Unix(name)};
  // Each network namespace has abstract names of its own.
  peer.inside = services_.has_namespaces() ||
                services_.own.HasAbstract(socket.type, name);
  if (peer.inside) return peer;
  std::string shown = name;
  std::replace(shown.begin(), shown.end(), '\0', '@');
  if (!HostHasAbstractSocket(shown)) return Errno(ECONNREFUSED);
  RETURN_IF_ERROR(AdmitOutside(call, syscall, shown));
  return peer;
}

Errno UnixSockets::AdmitOutside(Call& call, const char* syscall,
                                const std::string& path) {
  const std::string agent = GetEnv("SSH_AUTH_SOCK");
  const KnownSockets known = {services_.context.rules.files.dirs.state,
                              agent.empty() ? "" : CanonicalPath(agent)};
  const auto judge = [&] {
    return JudgeOutsideSocket(*services_.policy.Current(), path, known);
  };
  return services_.authorizer.Admit(Client::Of(call, syscall), path, judge(),
                                    judge, call);
}

ErrnoOr<UniqueFd> UnixSockets::ConnectDatagramSocket(const Peer& peer) const {
  ASSIGN_OR_RETURN(UniqueFd sender,
                   services_.sockets.Make(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK));
  RETURN_IF_ERROR(StartConnect(sender.get(), peer.address));
  return sender;
}

Reply UnixSockets::Connect(Call& call, const Socket& socket,
                           const std::string& name) {
  ASSIGN_OR_RETURN(const Peer peer, Reach(call, "connect", socket, name));
  const Confinement& confinement = services_.context.confinement;
  // The server then sees the caller's own process id.
  if (peer.inside && MayContinue(confinement, call)) {
    return Reply::Continue();
  }
  if (socket.type == SOCK_DGRAM && ShutsDownUnixDatagrams(confinement)) {
    ASSIGN_OR_RETURN(UniqueFd sender, ConnectDatagramSocket(peer));
    return bridges_.ToPeer(call, socket, std::move(sender), std::nullopt);
  }
  RETURN_IF_ERROR(ConnectForCaller(call, socket.fd.get(), peer.address));
  services_.sockets.Forget(socket.inode);
  return Errno();
}

Reply UnixSockets::Send(Call& call, const Socket& socket,
                        const std::string& name, const Outgoing& message) {
  ASSIGN_OR_RETURN(const Peer peer, Reach(call, "send", socket, name));
  if (peer.inside && !ShutsDownUnixDatagrams(services_.context.confinement)) {
    return Reply::Continue();
  }
  ASSIGN_OR_RETURN(const std::string payload, message.ReadPayload(call));
  ASSIGN_OR_RETURN(const UniqueFd sender, ConnectDatagramSocket(peer));
  CallTimeout call_timeout(call, socket.fd.get());
  for (;;) {
    const ssize_t sent =
        send(sender.get(), payload.data(), payload.size(), MSG_NOSIGNAL);
    if (sent >= 0) return Reply::Value(sent);
    if (errno != EAGAIN || (message.flags & MSG_DONTWAIT) != 0) {
      return Errno::Last();
    }
    RETURN_IF_ERROR(call_timeout.Check());
    pollfd room[] = {{sender.get(), POLLOUT}};
    PollUntil(absl::MakeSpan(room), absl::Now() + CallTimeout::kSlice);
  }
}

}  // namespace cordon::net
