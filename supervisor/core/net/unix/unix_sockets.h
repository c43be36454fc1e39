#ifndef CORDON_CORE_NET_UNIX_UNIX_SOCKETS_H_
#define CORDON_CORE_NET_UNIX_UNIX_SOCKETS_H_

#include <mutex>
#include <string>

#include "absl/container/flat_hash_set.h"
#include "core/base/fd.h"
#include "core/base/file_info.h"
#include "core/base/status.h"
#include "core/broker/call.h"
#include "core/net/call_arguments.h"
#include "core/net/datagram/bridges.h"
#include "core/net/services.h"

namespace cordon::net {

// Calls on unix sockets. One that the run bound is inside it, wherever its file
// lies; any other needs a rule or an approval. Thread-safe.
class UnixSockets {
 public:
  UnixSockets(Services& services, Bridges& bridges)
      : services_(services), bridges_(bridges) {}

  // `name` is as SocketAddress::unix_name() gives it.
  Errno Bind(Call& call, const Socket& socket, const std::string& name);
  Reply Connect(Call& call, const Socket& socket, const std::string& name);
  Reply Send(Call& call, const Socket& socket, const std::string& name,
             const Outgoing& message);

  // Forgets the files of sockets that have been closed.
  void ForgetClosed();

 private:
  // A socket that the caller may reach.
  struct Peer {
    SocketAddress address;
    UniqueFd pin;  // Of its file, to which `address` leads.
    bool inside = false;
  };

  ErrnoOr<Peer> Reach(Call& call, const char* syscall, const Socket& socket,
                      const std::string& name);
  ErrnoOr<Peer> ReachAbstract(Call& call, const char* syscall,
                              const Socket& socket, const std::string& name);
  Errno AdmitOutside(Call& call, const char* syscall, const std::string& path);
  ErrnoOr<UniqueFd> ConnectDatagramSocket(const Peer& peer) const;

  Services& services_;
  Bridges& bridges_;
  std::mutex mutex_;
  absl::flat_hash_set<FileId> own_files_;
};

}  // namespace cordon::net

#endif  // CORDON_CORE_NET_UNIX_UNIX_SOCKETS_H_
