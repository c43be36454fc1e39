#ifndef CORDON_CORE_NET_TCP_DEFERRED_CONNECT_H_
#define CORDON_CORE_NET_TCP_DEFERRED_CONNECT_H_

#include "core/base/fd.h"
#include "core/base/status.h"
#include "core/net/socket/socket_address.h"
#include "core/net/socket/sockets.h"
#include "core/net/workers.h"

namespace cordon::net {

// Connects a caller's TCP socket to the supervisor, at a moment of the
// supervisor's choosing, so that a non-blocking connect() stays in progress for
// as long as the real one does.
//
// The socket is pointed at a listener that drops its packets. To let it in,
// the supervisor connects back from that listener's address: TCP's simultaneous
// open. If the DeferredConnect just ends, the socket's next try is refused.
class DeferredConnect {
 public:
  // Starts `socket` connecting to the loopback address `where`.
  static ErrnoOr<DeferredConnect> Begin(const Sockets& sockets,
                                        const Socket& socket,
                                        const IpAddress& where);

  // For a worker. Returns the supervisor's end, which does not block.
  ErrnoOr<UniqueFd> Complete(const Sockets& sockets, const Workers& workers);

  void Refuse() { listener_.Reset(); }

 private:
  UniqueFd listener_;
  Endpoint listener_address_;
  Endpoint caller_address_;
};

}  // namespace cordon::net

#endif  // CORDON_CORE_NET_TCP_DEFERRED_CONNECT_H_
