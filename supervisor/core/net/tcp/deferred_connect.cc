#include "core/net/tcp/deferred_connect.h"

#include <netinet/in.h>

#include "absl/time/clock.h"
#include "core/net/socket/socket_ops.h"

namespace cordon::net {
namespace {

constexpr absl::Duration kCompletionTimeout = absl::Seconds(10);

// The listener demands the highest hop limit there is, which the client's
// packets do not have. A socket filter would need a capability on new kernels.
Errno IgnoreClient(int listener, int client, int family) {
  constexpr int kMostHops = 255;
  const bool v4 = family == AF_INET;
  const int level = v4 ? int{IPPROTO_IP} : int{IPPROTO_IPV6};
  const int sent_with = v4 ? IP_TTL : IPV6_UNICAST_HOPS;
  if (GetOption(client, level, sent_with) == kMostHops) {
    RETURN_IF_ERROR(SetOption(client, level, sent_with, kMostHops - 1));
  }
  return SetOption(listener, level, v4 ? IP_MINTTL : IPV6_MINHOPCOUNT,
                   kMostHops);
}

ErrnoOr<Endpoint> LocalEndpointOf(int socket) {
  ASSIGN_OR_RETURN(const SocketAddress local, SocketAddress::LocalOf(socket));
  return local.endpoint().value_or(Endpoint());
}

}  // namespace

ErrnoOr<DeferredConnect> DeferredConnect::Begin(const Sockets& sockets,
                                                const Socket& socket,
                                                const IpAddress& where) {
  const Endpoint any_port = {where};
  DeferredConnect deferred;
  ASSIGN_OR_RETURN(deferred.listener_,
                   sockets.Make(any_port.family(), SOCK_STREAM));
  const int listener = deferred.listener_.get();
  RETURN_IF_ERROR(IgnoreClient(listener, socket.fd.get(), any_port.family()));
  RETURN_IF_ERROR(Bind(listener, SocketAddress::Of(any_port)));
  RETURN_IF_ERROR(Errno::Of(listen(listener, 1)));
  // Only now, or bind() might have picked another DeferredConnect's port.
  RETURN_IF_ERROR(SetOption(listener, SOL_SOCKET, SO_REUSEPORT, 1));
  ASSIGN_OR_RETURN(deferred.listener_address_, LocalEndpointOf(listener));
  const Errno started = StartConnect(
      socket.fd.get(),
      SocketAddress::Of(deferred.listener_address_, socket.family));
  if (started.value() != EINPROGRESS) {
    return started.ok() ? Errno(EISCONN) : started;
  }
  ASSIGN_OR_RETURN(deferred.caller_address_, LocalEndpointOf(socket.fd.get()));
  return deferred;
}

ErrnoOr<UniqueFd> DeferredConnect::Complete(const Sockets& sockets,
                                            const Workers& workers) {
  ASSIGN_OR_RETURN(UniqueFd end, sockets.Make(listener_address_.family(),
                                              SOCK_STREAM | SOCK_NONBLOCK));
  RETURN_IF_ERROR(SetOption(end.get(), SOL_SOCKET, SO_REUSEPORT, 1));
  RETURN_IF_ERROR(Bind(end.get(), SocketAddress::Of(listener_address_)));
  const Errno error =
      ConnectAndWait(workers, end.get(), SocketAddress::Of(caller_address_),
                     absl::Now() + kCompletionTimeout);
  listener_.Reset();
  // A quick client may have connected, sent and ended the run by now.
  if (!error.ok() && error.value() != ECANCELED) return error;
  return end;
}

}  // namespace cordon::net
