#include "core/net/tcp/dialer.h"

#include <algorithm>
#include <cstring>
#include <string>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "core/base/user_dirs.h"
#include "core/net/socket/socket_ops.h"

namespace cordon::net {
namespace {

// How long one address has before the next is tried beside it (RFC 8305).
constexpr absl::Duration kAttemptDelay = absl::Milliseconds(250);
// Behind a proxy, outside names often do not resolve at all.
constexpr absl::Duration kLookupTimeoutWithProxy = absl::Seconds(1);
constexpr absl::Duration kProxyReplyTime = absl::Minutes(2);

ErrnoOr<UniqueFd> BeginAttempt(const Endpoint& endpoint) {
  ASSIGN_OR_RETURN(UniqueFd socket, HostSocket(endpoint.family(), SOCK_STREAM));
  // A client's own keep-alive probes end at the relay.
  std::ignore = SetOption(socket.get(), SOL_SOCKET, SO_KEEPALIVE, 1);
  const Errno error = StartConnect(socket.get(), SocketAddress::Of(endpoint));
  if (!error.ok() && error.value() != EINPROGRESS) return error;
  return socket;
}

ErrnoOr<Upstream> ConnectToAny(const Workers& workers,
                               const std::vector<IpAddress>& addresses,
                               uint16_t port) {
  std::vector<Upstream> attempts;
  Errno failure(EHOSTUNREACH);
  const auto note =
      [&failure](Errno error) {  // ECONNREFUSED is the most specific.
        if (failure.value() != ECONNREFUSED) failure = error;
      };
  for (auto next = addresses.begin();
       next != addresses.end() || !attempts.empty();) {
    if (next != addresses.end()) {
      const IpAddress address = *next++;
      ErrnoOr<UniqueFd> attempt = BeginAttempt({address, port});
      if (!attempt.ok()) {
        note(attempt.status());
        continue;
      }
      attempts.push_back({*std::move(attempt), address});
    }
    std::vector<pollfd> fds;
    fds.reserve(attempts.size());
    for (const Upstream& attempt : attempts) {
      fds.push_back({attempt.socket.get(), POLLOUT});
    }
    const Errno waited =
        workers.Wait(absl::MakeSpan(fds), next == addresses.end()
                                              ? absl::InfiniteFuture()
                                              : absl::Now() + kAttemptDelay);
    if (waited.value() == ECANCELED) return waited;
    for (size_t i = 0; i < fds.size(); ++i) {
      if (fds[i].revents == 0) continue;
      const Errno error(GetOption(fds[i].fd, SOL_SOCKET, SO_ERROR));
      if (error.ok()) return std::move(attempts[i]);
      note(error);
      attempts[i].socket.Reset();
    }
    std::erase_if(attempts, [](const Upstream& attempt) {
      return !attempt.socket.valid();
    });
  }
  return failure;
}

}  // namespace

Dialer::Dialer(Services& services)
    : services_(services), proxies_(GetEnv), resolver_(services.workers) {}

ErrnoOr<Upstream> Dialer::Dial(const Client& client,
                               const Destination& destination) {
  const auto literal = IpAddress::Parse(destination.host);
  if (literal && literal->scope() == IpAddress::Scope::kLoopback) {
    return DialDirectly(client, destination);
  }
  const absl::StatusOr<std::optional<Proxy>> proxy = proxies_.For(destination);
  if (!proxy.ok()) {
    return Explain(destination, proxy.status().message(), ENETUNREACH);
  }
  return proxy->has_value() ? DialByProxy(client, destination, **proxy)
                            : DialDirectly(client, destination);
}

ErrnoOr<std::vector<IpAddress>> Dialer::Permitted(
    const Client& client, const Destination& destination,
    std::vector<IpAddress> addresses) {
  if (IpAddress::Parse(destination.host)) return addresses;  // Judged already.
  const auto policy = services_.policy.Current();
  std::optional<Verdict> refusal;  // Of the address that the machine prefers.
  std::erase_if(addresses, [&](const IpAddress& address) {
    Verdict verdict =
        JudgeResolvedAddress(*policy, destination, address,
                             services_.OwnerOf({address, destination.port}));
    if (verdict.outcome == Outcome::kAllow) {
      // The log tells which names needed a private address.
      if (!verdict.reason.empty() &&
          reported_.Add(destination.ToString() + verdict.reason)) {
        services_.authorizer.Record(client, Op::kConnect,
                                    destination.ToString(), verdict);
      }
      return false;
    }
    if (!refusal) refusal = std::move(verdict);
    return true;
  });
  if (!addresses.empty() || !refusal) return addresses;
  services_.authorizer.Record(client, Op::kConnect, destination.ToString(),
                              *refusal);
  return Errno(EACCES);
}

ErrnoOr<Upstream> Dialer::DialDirectly(const Client& client,
                                       const Destination& destination) {
  const auto resolved = resolver_.Resolve(destination.host);
  if (!resolved.ok()) {
    return Explain(destination, resolved.status().message(), EHOSTUNREACH);
  }
  ASSIGN_OR_RETURN(const std::vector<IpAddress> addresses,
                   Permitted(client, destination, *resolved));
  return ConnectToAny(services_.workers, addresses, destination.port);
}

ErrnoOr<Upstream> Dialer::DialByProxy(const Client& client,
                                      const Destination& destination,
                                      const Proxy& proxy) {
  if (const auto resolved =
          resolver_.Resolve(destination.host, kLookupTimeoutWithProxy);
      resolved.ok()) {
    ASSIGN_OR_RETURN(const std::vector<IpAddress> addresses,
                     Permitted(client, destination, *resolved));
    // The proxy might pick an address that was left out, or its own loopback.
    if (addresses.size() < resolved->size() ||
        addresses.front().scope() == IpAddress::Scope::kLoopback) {
      return DialDirectly(client, destination);
    }
  }
  ASSIGN_OR_RETURN(UniqueFd socket, ConnectToProxy(proxy));
  const uint32_t status = RequestTunnel(socket.get(), destination, proxy);
  if (status / 100 == 2) return Upstream{std::move(socket)};
  // Many proxies open tunnels to port 443 alone.
  if (destination.port == kHttpPort) {
    ASSIGN_OR_RETURN(socket, ConnectToProxy(proxy));
    std::string origin = "http://" + destination.ToString();
    origin.erase(origin.rfind(':'));
    return Upstream{.socket = std::move(socket),
                    .forwarding = ProxyForwarding{origin, proxy.fields}};
  }
  // Without Cordon, ssh and its like would never have asked the proxy.
  if (destination.port != kHttpsPort) return DialDirectly(client, destination);
  return Explain(destination,
                 status != 0 ? absl::StrCat("the proxy answered ", status)
                             : "the proxy gave no answer",
                 ECONNREFUSED);
}

ErrnoOr<UniqueFd> Dialer::ConnectToProxy(const Proxy& proxy) {
  const auto addresses = resolver_.Resolve(proxy.server.host);
  ErrnoOr<Upstream> upstream =
      addresses.ok()
          ? ConnectToAny(services_.workers, *addresses, proxy.server.port)
          : Errno(EHOSTUNREACH);
  if (upstream.ok()) return std::move(upstream->socket);
  const int error = upstream.status().value();
  return Explain(proxy.server,
                 absl::StrCat(strerror(error), " (it is the proxy)"), error);
}

// Returns the status code of the proxy's reply, or 0 if there is none.
uint32_t Dialer::RequestTunnel(int socket, const Destination& destination,
                               const Proxy& proxy) {
  const std::string target = destination.ToString();
  const std::string request =
      absl::StrCat("CONNECT ", target, " HTTP/1.1\r\nHost: ", target, "\r\n",
                   proxy.fields, "\r\n");
  if (!SendAll(services_.workers, socket, request).ok()) return 0;
  const ErrnoOr<RelayMessage> reply = services_.relay.Run(
      {RelayMessage::Kind::kReadProxyReply}, socket,
      absl::Now() + kProxyReplyTime,
      [&authorizer = services_.authorizer](const RelayJob& /*job*/,
                                           const RelayMessage& message) {
        if (message.kind != RelayMessage::Kind::kNotice) return;
        authorizer.Notify("cannot use the proxy: " + message.text);
      });
  return reply.ok() ? reply->number : 0;
}

// For failures of which errno alone would give a wrong idea. Clients retry, so
// each is explained once.
Errno Dialer::Explain(const Destination& destination, absl::string_view why,
                      int error) {
  const std::string message =
      absl::StrCat("cannot reach ", destination.ToString(), ": ", why);
  if (services_.workers.StillWaiting() && reported_.Add(message)) {
    services_.authorizer.Notify(message);
  }
  return Errno(error);
}

}  // namespace cordon::net
