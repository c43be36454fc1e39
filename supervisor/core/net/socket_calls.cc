#include "core/net/socket_calls.h"

#include <sys/resource.h>

#include <cstddef>
#include <cstring>
#include <optional>
#include <string>
#include <tuple>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "core/broker/decode/kernel_coverage.h"
#include "core/net/call_arguments.h"
#include "core/net/names/inner_network.h"
#include "core/net/socket/socket_ops.h"

namespace cordon::net {
namespace {

constexpr absl::Duration kSweepInterval = absl::Milliseconds(200);

// The relay inherits this limit, and takes two descriptors for each connection.
// The command's process exists by now, and keeps the limit that the user set.
void RaiseDescriptorLimit() {
  if (rlimit limit; getrlimit(RLIMIT_NOFILE, &limit) == 0) {
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
  }
}

// An IPv6 datagram socket also takes IPv4 addresses.
ErrnoOr<Endpoint> EndpointFor(const Socket& socket,
                              const SocketAddress& address) {
  const bool fits = address.family() == socket.family ||
                    (socket.is_udp() && address.family() == AF_INET);
  if (!fits) return Errno(address.size() == 0 ? EINVAL : EAFNOSUPPORT);
  const std::optional<Endpoint> endpoint = address.endpoint();
  if (!endpoint) return Errno(EINVAL);
  return *endpoint;
}

ErrnoOr<std::string> UnixNameOf(const SocketAddress& address) {
  const std::optional<std::string> name = address.unix_name();
  if (!name) return Errno(EINVAL);
  return *name;
}

}  // namespace

SocketCalls::SocketCalls(const NetworkContext& context) : services_(context) {
  RaiseDescriptorLimit();
  Errno error = services_.workers.Start([this] { SweepUntilStopped(); });
  if (error.ok() && services_.has_namespaces()) {
    error = SetUpInnerNetwork(services_, names_);
  }
  if (!error.ok()) {
    services_.authorizer.Notify(absl::StrCat(
        "cannot set up the run's network: ", strerror(error.value())));
  }
}

SocketCalls::~SocketCalls() {
  services_.workers.Stop();
  services_.relay.Finish(services_.context.must_exit);
}

void SocketCalls::SweepUntilStopped() {
  while (services_.workers.Wait({}, absl::Now() + kSweepInterval).value() ==
         ETIMEDOUT) {
    services_.sockets.ForgetClosed();
    servers_.WithdrawClosed();
    unix_.ForgetClosed();
    services_.own.DropClosed();
    relayed_.ResetRevoked();
  }
}

Reply SocketCalls::OnSocket(Call& call) {
  return services_.sockets.Create(call);
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): in a table.
Reply SocketCalls::OnSocketPair(Call& call) {
  return Sockets::CreateDatagramPair(call);
}

Reply SocketCalls::OnBind(Call& call) {
  ASSIGN_OR_RETURN(const Socket socket,
                   services_.sockets.Find(call, call.int_argument(0)));
  ASSIGN_OR_RETURN(const SocketAddress address, ReadAddress(call, 1));
  if (!call.StillWaiting() || !socket.fd.valid()) return Errno(EINVAL);
  if (socket.family == AF_UNIX) {
    ASSIGN_OR_RETURN(const std::string name, UnixNameOf(address));
    return unix_.Bind(call, socket, name);
  }
  if (!socket.is_tcp() && MayContinue(services_.context.confinement, call)) {
    return Reply::Continue();
  }
  if (socket.family == AF_NETLINK) {
    RETURN_IF_ERROR(Bind(socket.fd.get(), address));
    services_.sockets.Forget(socket.inode);
    return Errno();
  }
  ASSIGN_OR_RETURN(const Endpoint endpoint, EndpointFor(socket, address));
  return socket.is_tcp() ? servers_.Bind(socket, endpoint)
                         : udp_.Bind(socket, endpoint);
}

Reply SocketCalls::OnListen(Call& call) {
  ASSIGN_OR_RETURN(const Socket socket,
                   services_.sockets.Find(call, call.int_argument(0)));
  if (!call.StillWaiting()) return Errno(EINTR);
  if (socket.is_tcp()) {
    return servers_.Listen(call, socket, call.int_argument(1));
  }
  // A unix server that is bound needs nothing more of the supervisor.
  const ErrnoOr<SocketAddress> local = SocketAddress::LocalOf(socket.fd.get());
  if (socket.type != SOCK_DGRAM && local.ok() &&
      !local->unix_name().value_or("").empty()) {
    services_.sockets.Forget(socket.inode);
  }
  return Reply::Continue();
}

Reply SocketCalls::OnConnect(Call& call) {
  ASSIGN_OR_RETURN(Socket socket,
                   services_.sockets.Find(call, call.int_argument(0)));
  ASSIGN_OR_RETURN(const SocketAddress address, ReadAddress(call, 1));
  if (!call.StillWaiting()) return Errno(EINTR);
  if (const auto reported = bridges_.ReportedAddressesOf(call, socket.number)) {
    ASSIGN_OR_RETURN(socket, services_.sockets.Renew(call, socket,
                                                     reported->local.family()));
  }
  if (!socket.fd.valid()) return Errno(EISCONN);
  if (address.family() == AF_UNSPEC) {
    return services_.sockets.Disconnect(socket);
  }
  if (socket.family == AF_NETLINK)
    return StartConnect(socket.fd.get(), address);
  if (socket.family == AF_UNIX) {
    ASSIGN_OR_RETURN(const std::string name, UnixNameOf(address));
    return unix_.Connect(call, socket, name);
  }
  if (!socket.is_tcp() && !socket.is_udp()) return Errno(EPROTONOSUPPORT);
  ASSIGN_OR_RETURN(const Endpoint endpoint, EndpointFor(socket, address));
  if (socket.is_udp()) return udp_.Connect(call, socket, address);
  // A closed server's listener would be mistaken for a service of the host.
  if (endpoint.is_loopback()) servers_.WithdrawClosed(endpoint.port);
  return connections_.Connect(call, socket, endpoint);
}

Reply SocketCalls::OnSendTo(Call& call) {
  return Send(call, Outgoing::OfSendTo(call));
}

Reply SocketCalls::OnSendMsg(Call& call) {
  return Send(call, Outgoing::OfHeader(call, call.int_argument(2)));
}

// Sends only the first message, which the caller has to be ready for anyway.
Reply SocketCalls::OnSendMMsg(Call& call) {
  if (call.int_argument(2) == 0) return Reply::Continue();
  Reply reply = Send(call, Outgoing::OfHeader(call, call.int_argument(3)));
  if (reply.kind != Reply::Kind::kResult || reply.result < 0) return reply;
  if (!call.StillWaiting()) return Errno(EINTR);
  const auto size = static_cast<unsigned>(reply.result);
  RETURN_IF_ERROR(call.caller().Write(
      call.argument(1) + offsetof(mmsghdr, msg_len), &size, sizeof size));
  return Reply::Value(1);
}

Reply SocketCalls::Send(Call& call, const ErrnoOr<Outgoing>& message) {
  if (!message.ok()) return Reply::Continue();
  const std::optional<Endpoint> endpoint = message->to.endpoint();
  const std::optional<std::string> name = message->to.unix_name();
  const bool needs_help = endpoint
                              ? ShutsDownUdp(services_.context.confinement) ||
                                    !udp_.StaysInside(*endpoint)
                              : name.has_value();
  if (!needs_help) return Reply::Continue();
  ASSIGN_OR_RETURN(const Socket socket,
                   services_.sockets.Find(call, call.int_argument(0)));
  if (!call.StillWaiting()) return Errno(EINTR);
  if (name && socket.family == AF_UNIX && socket.type == SOCK_DGRAM) {
    return unix_.Send(call, socket, *name, *message);
  }
  if (!socket.is_udp()) return Reply::Continue();
  RETURN_IF_ERROR(EndpointFor(socket, message->to).status());
  return udp_.Send(call, socket, *message);
}

Reply SocketCalls::OnGetSockName(Call& call) {
  const auto reported =
      bridges_.ReportedAddressesOf(call, call.int_argument(0));
  if (!reported) return Reply::Continue();
  return WriteAddress(call, reported->local, call.argument(1),
                      call.argument(2));
}

Reply SocketCalls::OnGetPeerName(Call& call) {
  const int number = call.int_argument(0);
  const auto reported = bridges_.ReportedAddressesOf(call, number);
  const std::optional<SocketAddress> peer =
      reported ? reported->peer : connections_.peer_names().Find(call, number);
  if (!peer) return Reply::Continue();
  return WriteAddress(call, *peer, call.argument(1), call.argument(2));
}

// Resolvers check who answered. A bridge has no address, so the kernel leaves
// the one that is written here in place.
Reply SocketCalls::OnRecvFrom(Call& call) {
  if (const auto reported =
          bridges_.ReportedAddressesOf(call, call.int_argument(0))) {
    std::ignore =
        WriteAddress(call, reported->peer, call.argument(4), call.argument(5));
  }
  return Reply::Continue();
}

Reply SocketCalls::OnRecvMsg(Call& call) {
  const auto reported =
      bridges_.ReportedAddressesOf(call, call.int_argument(0));
  const uint64_t header = call.argument(1);
  uint64_t name = 0;
  if (reported &&
      call.caller()
          .Read(header + offsetof(msghdr, msg_name), &name, sizeof name)
          .ok()) {
    std::ignore = WriteAddress(call, reported->peer, name,
                               header + offsetof(msghdr, msg_namelen));
  }
  return Reply::Continue();
}

}  // namespace cordon::net
