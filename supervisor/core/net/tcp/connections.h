#ifndef CORDON_CORE_NET_TCP_CONNECTIONS_H_
#define CORDON_CORE_NET_TCP_CONNECTIONS_H_

#include <atomic>
#include <cstdint>
#include <functional>
#include <string>

#include "core/base/status.h"
#include "core/broker/call.h"
#include "core/net/names/name_service.h"
#include "core/net/recent_keys.h"
#include "core/net/relay/relayed_connections.h"
#include "core/net/services.h"
#include "core/net/tcp/dialer.h"
#include "core/net/tcp/peer_names.h"

namespace cordon::net {

// connect() on TCP sockets. Thread-safe.
class Connections {
 public:
  Connections(Services& services, NameService& names,
              RelayedConnections& relayed)
      : services_(services), names_(names), relayed_(relayed) {}

  Errno Connect(Call& call, const Socket& socket, const Endpoint& endpoint);

  PeerNames& peer_names() { return peer_names_; }

 private:
  // A worker's part of a connect(). It calls `complete` once it has something
  // to connect the caller to, and gets the other end of the caller's socket.
  // Otherwise it returns the error that the caller should see.
  using Complete = std::function<ErrnoOr<UniqueFd>()>;
  using Work = std::function<Errno(const Complete& complete)>;

  Errno Route(Call& call, const Socket& socket, const Endpoint& endpoint);
  Errno ConnectToHostService(Call& call, const Socket& socket,
                             const Endpoint& endpoint, PortOwner owner);
  Errno ConnectOutward(Call& call, const Socket& socket,
                       const Endpoint& endpoint);
  Errno DialAndHandOver(Call& call, const Socket& socket,
                        const Endpoint& endpoint,
                        const RelayedConnections::Outbound& connection);
  bool Intercept(const RelayedConnections::Outbound& connection,
                 UniqueFd& inside, Upstream& upstream);

  // Leaves the caller's connect() in progress until `work` completes it. `key`
  // names what it connects to.
  Errno Delegate(Call& call, const Socket& socket, const Endpoint& endpoint,
                 const std::string& key, Work work);
  IpAddress LoopbackFor(const Endpoint& endpoint);

  Services& services_;
  NameService& names_;
  RelayedConnections& relayed_;
  Dialer dialer_{services_};
  PeerNames peer_names_;
  std::atomic<uint8_t> last_loopback_ = 0;
  RecentKeys tried_;  // And not seen to fail since.
};

}  // namespace cordon::net

#endif  // CORDON_CORE_NET_TCP_CONNECTIONS_H_
