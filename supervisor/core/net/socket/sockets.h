#ifndef CORDON_CORE_NET_SOCKET_SOCKETS_H_
#define CORDON_CORE_NET_SOCKET_SOCKETS_H_

#include <sys/socket.h>
#include <sys/types.h>

#include <mutex>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "core/base/fd.h"
#include "core/base/status.h"
#include "core/broker/call.h"
#include "core/confine/confinement.h"
#include "core/net/network.h"

namespace cordon::net {

// The part of socket()'s second argument that is not flags.
inline constexpr int kSocketTypeMask = 0xf;

// A datagram can be addressed in sendmsg(), where the filter cannot see it and
// the supervisor cannot act for the caller. Where the kernel would let such a
// datagram out of the run, the caller's socket is shut down for sending, which
// cannot be undone. The supervisor then sends what it has judged.
bool ShutsDownUdp(const Confinement& confinement);
bool ShutsDownUnixDatagrams(const Confinement& confinement);

// The supervisor's copy of a caller's socket.
struct Socket {
  int number = -1;  // The caller's descriptor.
  ino_t inode = 0;
  // Absent without namespaces for a socket that is connected or listening, or
  // that socket() did not make. The fields below are then unknown.
  UniqueFd fd;
  int family = AF_UNSPEC;
  int type = 0;
  int protocol = 0;

  bool is_internet() const { return family == AF_INET || family == AF_INET6; }
  bool is_tcp() const;
  bool is_udp() const;
};

// Makes and finds the run's sockets. With namespaces, a caller makes its own
// and the supervisor borrows them. Without, borrowing may be forbidden, so the
// supervisor makes each socket and keeps a copy for as long as it may have to
// bind or connect it. Thread-safe.
class Sockets {
 public:
  explicit Sockets(const NetworkContext& context) : context_(context) {}

  // In the run's network: its namespace, or the host's loopback interface.
  // `type` may carry SOCK_NONBLOCK.
  ErrnoOr<UniqueFd> Make(int family, int type, int protocol = 0) const;

  // socket() and socketpair() for a caller.
  Reply Create(Call& call);
  static Reply CreateDatagramPair(Call& call);

  ErrnoOr<Socket> Find(const Call& call, int number);

  // connect() with AF_UNSPEC.
  Errno Disconnect(const Socket& socket) const;

  // Puts `fd` in place of the caller's `socket`, with the same flags.
  static Errno Replace(Call& call, const Socket& socket, int fd);
  // Likewise with a new UDP socket.
  ErrnoOr<Socket> Renew(Call& call, const Socket& socket, int family);

  // A stored copy would hide the caller's close() from the peer, and hold on to
  // an address.
  void Forget(ino_t inode);
  void ForgetIfConnected(ino_t inode);
  void ForgetClosed();

 private:
  struct Copy {
    UniqueFd fd;
    std::string last_seen;  // /proc/PID/fd/N
  };

  ErrnoOr<UniqueFd> MakeForCaller(int family, int type, int protocol) const;
  void StoreCopy(const Call& call, int number, UniqueFd fd);

  const NetworkContext& context_;
  std::mutex mutex_;
  absl::flat_hash_map<ino_t, Copy> copies_;
};

// Both give 0 if the descriptor is not open.
ino_t InodeOfSocket(int fd);
ino_t SocketInodeOf(const Call& call, int number);

}  // namespace cordon::net

#endif  // CORDON_CORE_NET_SOCKET_SOCKETS_H_
