#include "core/net/socket/sockets.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <sys/stat.h>

#include <cstdlib>
#include <optional>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "core/base/files.h"
#include "core/base/processes.h"
#include "core/net/socket/proc_tables.h"
#include "core/net/socket/socket_ops.h"
#include "core/policy/network/socket_verdicts.h"

namespace cordon::net {
namespace {

OnExec OnExecOf(int flags) {
  return (flags & SOCK_CLOEXEC) != 0 ? OnExec::kClose : OnExec::kKeep;
}

// Undoing this takes a capability. Even a server on :: then answers on loopback
// alone.
Errno BindToLoopbackDevice(int fd) {
  return Errno::Of(
      setsockopt(fd, SOL_SOCKET, SO_BINDTODEVICE, "lo", sizeof "lo"));
}

bool IsConnectedStream(int fd) {
  sockaddr_storage peer;
  socklen_t size = sizeof peer;
  return GetOption(fd, SOL_SOCKET, SO_TYPE) != SOCK_DGRAM &&
         getpeername(fd, reinterpret_cast<sockaddr*>(&peer), &size) == 0;
}

}  // namespace

bool ShutsDownUdp(const Confinement& confinement) {
  return !confinement.has_namespaces();
}

bool ShutsDownUnixDatagrams(const Confinement& confinement) {
  return confinement.has_listener() && !confinement.covers_socket_addresses();
}

ino_t InodeOfSocket(int fd) {
  struct stat status;
  return fstat(fd, &status) == 0 ? status.st_ino : 0;
}

ino_t SocketInodeOf(const Call& call, int number) {
  const ErrnoOr<std::string> link = call.caller().DescribeFd(number);
  return SocketInodeIn(link.ok() ? *link : "").value_or(0);
}

bool Socket::is_tcp() const {
  return is_internet() && type == SOCK_STREAM && protocol == IPPROTO_TCP;
}

bool Socket::is_udp() const {
  return is_internet() && type == SOCK_DGRAM && protocol == IPPROTO_UDP;
}

ErrnoOr<UniqueFd> Sockets::Make(int family, int type, int protocol) const {
  if (context_.confinement.has_namespaces()) {
    return context_.make_inner_socket(family, type | SOCK_CLOEXEC, protocol);
  }
  UniqueFd fd(socket(family, type | SOCK_CLOEXEC, protocol));
  if (!fd.valid()) return Errno::Last();
  if (family == AF_INET || family == AF_INET6) {
    RETURN_IF_ERROR(BindToLoopbackDevice(fd.get()));
  }
  return fd;
}

ErrnoOr<UniqueFd> Sockets::MakeForCaller(int family, int type,
                                         int protocol) const {
  RETURN_IF_ERROR(CheckSocketKind(family, type & kSocketTypeMask, protocol));
  ASSIGN_OR_RETURN(UniqueFd fd, Make(family, type, protocol));
  if (family != AF_NETLINK &&
      GetOption(fd.get(), SOL_SOCKET, SO_TYPE) == SOCK_DGRAM) {
    // UDP reports that it is not connected, and shuts down all the same.
    if (shutdown(fd.get(), SHUT_WR) < 0 && errno != ENOTCONN) {
      return Errno::Last();
    }
  }
  return fd;
}

Reply Sockets::Create(Call& call) {
  const int type = call.int_argument(1);
  ASSIGN_OR_RETURN(UniqueFd fd, MakeForCaller(call.int_argument(0), type,
                                              call.int_argument(2)));
  if (context_.confinement.has_namespaces()) {
    return Reply::Descriptor(std::move(fd), OnExecOf(type));
  }
  ASSIGN_OR_RETURN(const int number,
                   call.Install(fd.get(), OnExecOf(type), std::nullopt));
  StoreCopy(call, number, std::move(fd));
  return Reply::Value(number);
}

// A pair of SOCK_SEQPACKET keeps messages apart too, but ignores addresses.
Reply Sockets::CreateDatagramPair(Call& call) {
  const int flags = call.int_argument(1) & ~kSocketTypeMask;
  int numbers[2] = {-1, -1};
  RETURN_IF_ERROR(
      call.caller().Read(call.argument(3), numbers, sizeof numbers));
  int pair[2];
  RETURN_IF_ERROR(
      Errno::Of(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | flags,
                           call.int_argument(2), pair)));
  const UniqueFd ends[] = {UniqueFd(pair[0]), UniqueFd(pair[1])};
  for (int i = 0; i < 2; ++i) {
    ASSIGN_OR_RETURN(
        numbers[i], call.Install(ends[i].get(), OnExecOf(flags), std::nullopt));
  }
  return call.caller().Write(call.argument(3), numbers, sizeof numbers);
}

void Sockets::StoreCopy(const Call& call, int number, UniqueFd fd) {
  const ino_t inode = InodeOfSocket(fd.get());
  const std::lock_guard lock(mutex_);
  copies_[inode] = {std::move(fd), absl::StrCat("/proc/", call.caller().tid(),
                                                "/fd/", number)};
}

ErrnoOr<Socket> Sockets::Find(const Call& call, int number) {
  if (number < 0) return Errno(EBADF);
  Socket socket = {.number = number};
  if (context_.confinement.has_namespaces()) {
    ASSIGN_OR_RETURN(socket.fd, call.caller().Duplicate(number));
    socket.inode = InodeOfSocket(socket.fd.get());
  } else {
    ASSIGN_OR_RETURN(const std::string link, call.caller().DescribeFd(number));
    const std::optional<ino_t> inode = SocketInodeIn(link);
    if (!inode) return Errno(ENOTSOCK);
    socket.inode = *inode;
    const std::lock_guard lock(mutex_);
    const auto found = copies_.find(*inode);
    if (found == copies_.end()) return socket;
    socket.fd.Reset(fcntl(found->second.fd.get(), F_DUPFD_CLOEXEC, 0));
    if (!socket.fd.valid()) return Errno::Last();
  }
  socket.family = GetOption(socket.fd.get(), SOL_SOCKET, SO_DOMAIN);
  if (socket.family == AF_UNSPEC) return Errno(ENOTSOCK);
  socket.type = GetOption(socket.fd.get(), SOL_SOCKET, SO_TYPE);
  socket.protocol = GetOption(socket.fd.get(), SOL_SOCKET, SO_PROTOCOL);
  return socket;
}

Errno Sockets::Disconnect(const Socket& socket) const {
  const sockaddr none = {.sa_family = AF_UNSPEC};
  RETURN_IF_ERROR(Errno::Of(connect(socket.fd.get(), &none, sizeof none)));
  // A UDP socket loses its device along with its peer.
  return socket.is_udp() && !context_.confinement.has_namespaces()
             ? BindToLoopbackDevice(socket.fd.get())
             : Errno();
}

Errno Sockets::Replace(Call& call, const Socket& socket, int fd) {
  constexpr absl::string_view kField = "flags:";
  const std::string info = ReadProcFile(call.caller().proc_fd(),
                                        absl::StrCat("fdinfo/", socket.number));
  const size_t field = info.find(kField.data());
  if (field == std::string::npos) return Errno(EBADF);
  const int flags = static_cast<int>(
      strtol(&info[field + kField.size()], nullptr, /*base=*/8));
  SetBlocking(fd, (flags & O_NONBLOCK) == 0);
  timeval timeout;
  if (socklen_t size = sizeof timeout;
      getsockopt(socket.fd.get(), SOL_SOCKET, SO_RCVTIMEO, &timeout, &size) ==
      0) {
    setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &timeout, size);
  }
  return call.Install(fd, OnExecOf(flags), socket.number).status();
}

ErrnoOr<Socket> Sockets::Renew(Call& call, const Socket& socket, int family) {
  ASSIGN_OR_RETURN(UniqueFd fd, MakeForCaller(family, SOCK_DGRAM, 0));
  RETURN_IF_ERROR(Replace(call, socket, fd.get()));
  StoreCopy(call, socket.number, std::move(fd));
  return Find(call, socket.number);
}

void Sockets::Forget(ino_t inode) {
  const std::lock_guard lock(mutex_);
  copies_.erase(inode);
}

void Sockets::ForgetIfConnected(ino_t inode) {
  const std::lock_guard lock(mutex_);
  const auto found = copies_.find(inode);
  if (found != copies_.end() && IsConnectedStream(found->second.fd.get())) {
    copies_.erase(found);
  }
}

// The search through /proc is slow, and socket calls must not wait for it.
void Sockets::ForgetClosed() {
  absl::flat_hash_map<ino_t, std::string> last_seen;
  {
    const std::lock_guard lock(mutex_);
    for (const auto& [inode, copy] : copies_) last_seen[inode] = copy.last_seen;
  }
  absl::flat_hash_set<ino_t> missing;
  for (const auto& [inode, path] : last_seen) {
    ForgetIfConnected(inode);
    const ErrnoOr<std::string> link = ReadLink(AT_FDCWD, path);
    if (link.ok() && SocketInodeIn(*link) == inode) continue;
    const std::lock_guard lock(mutex_);
    if (copies_.contains(inode)) missing.insert(inode);
  }
  if (missing.empty()) return;
  ForEachSocketOfDescendants([&](ino_t inode, const std::string& link) {
    if (missing.erase(inode) == 0) return;
    const std::lock_guard lock(mutex_);
    const auto found = copies_.find(inode);
    if (found != copies_.end()) found->second.last_seen = link;
  });
  for (const ino_t inode : missing) Forget(inode);
}

}  // namespace cordon::net
