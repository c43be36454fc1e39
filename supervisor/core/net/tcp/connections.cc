#include "core/net/tcp/connections.h"

#include <netinet/in.h>

#include <cstring>
#include <future>
#include <memory>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/net/call_timeout.h"
#include "core/net/socket/proc_tables.h"
#include "core/net/socket/socket_ops.h"
#include "core/net/tcp/deferred_connect.h"

namespace cordon::net {
namespace {

// A failure that comes after connect() has returned reaches the caller late,
// and always as ECONNREFUSED. So the first non-blocking connect() to a
// destination waits this long, in case it fails at once.
constexpr absl::Duration kFirstTryWait = absl::Milliseconds(50);

// Nothing ever listens on port 0. A fresh socket is refused there, and any
// other reports its own state, since the kernel then ignores the address.
SocketAddress LoopbackPortZero(const Socket& socket) {
  return SocketAddress::Of({socket.family == AF_INET
                                ? IpAddress::LoopbackV4()
                                : IpAddress::LoopbackV6()});
}

// Ends a connect() that is in progress with `error`.
Errno FailDeferred(const Sockets& sockets, const Socket& socket, Errno error) {
  RETURN_IF_ERROR(sockets.Disconnect(socket));
  GetOption(socket.fd.get(), SOL_SOCKET, SO_ERROR);  // Clears it.
  if (error.value() == ECONNREFUSED && !IsBlocking(socket.fd.get())) {
    return StartConnect(socket.fd.get(), LoopbackPortZero(socket));
  }
  return error;
}

bool IsReadyWithin(const std::future<Errno>& outcome, absl::Duration time) {
  return outcome.wait_for(absl::ToChronoMicroseconds(time)) ==
         std::future_status::ready;
}

}  // namespace

Errno Connections::Connect(Call& call, const Socket& socket,
                           const Endpoint& endpoint) {
  const Errno result =
      IsTcpClosed(socket.fd.get()) && endpoint.port != 0
          ? Route(call, socket, endpoint.Specified())
          : ConnectForCaller(call, socket.fd.get(), LoopbackPortZero(socket));
  services_.sockets.ForgetIfConnected(socket.inode);
  return result;
}

Errno Connections::Route(Call& call, const Socket& socket,
                         const Endpoint& endpoint) {
  if (services_.resolver_files.IsNameServer(endpoint)) {
    return Delegate(call, socket, endpoint, endpoint.ToString(),
                    [this](const Complete& complete) -> Errno {
                      ASSIGN_OR_RETURN(const UniqueFd client, complete());
                      return names_.ServeClient(client.get());
                    });
  }
  const PortOwner owner = services_.OwnerOf(endpoint);
  if (services_.own.Has(SOCK_STREAM, endpoint) &&
      owner != PortOwner::kDashboard) {
    return ConnectForCaller(call, socket.fd.get(),
                            SocketAddress::Of(endpoint, socket.family));
  }
  return endpoint.is_loopback()
             ? ConnectToHostService(call, socket, endpoint, owner)
             : ConnectOutward(call, socket, endpoint);
}

Errno Connections::ConnectToHostService(Call& call, const Socket& socket,
                                        const Endpoint& endpoint,
                                        PortOwner owner) {
  const SocketAddress address = SocketAddress::Of(endpoint, socket.family);
  const Destination destination = endpoint.AsDestination();
  const Client client = Client::Of(call, "connect");
  const auto policy = services_.policy.Current();
  bool has_grant = false;
  if (const auto verdict = JudgeHostService(*policy, destination, owner)) {
    // Scripts poll for their own server until it is up: nothing to ask about.
    if (verdict->outcome != Outcome::kAllow && !HostListensAt(endpoint)) {
      return ConnectForCaller(
          call, socket.fd.get(),
          services_.has_namespaces() ? address : LoopbackPortZero(socket));
    }
    Authorizer& authorizer = services_.authorizer;
    const auto judge_again = [&] {
      return JudgeHostService(*services_.policy.Current(), destination, owner)
          .value_or(*verdict);
    };
    RETURN_IF_ERROR(
        authorizer.Admit(client, destination, *verdict, judge_again, call));
    has_grant = authorizer.HasGrant(client, destination, *verdict);
  }
  if (!services_.has_namespaces() && !services_.IsIntercepted(destination)) {
    return ConnectForCaller(call, socket.fd.get(), address);
  }
  return DialAndHandOver(call, socket, endpoint,
                         {client, {destination}, policy, has_grant});
}

Errno Connections::ConnectOutward(Call& call, const Socket& socket,
                                  const Endpoint& endpoint) {
  Authorizer& authorizer = services_.authorizer;
  const auto policy = services_.policy.Current();
  Destination destination =
      services_.resolver_files.DestinationOf(endpoint, *policy);
  if (auto name = services_.synthetic_addresses.NameOf(endpoint.address)) {
    destination.host = *std::move(name);
  } else if (SyntheticAddresses::Contains(endpoint.address) &&
             policy->FindAllow(destination) == nullptr) {
    authorizer.Notify(absl::StrCat(
        "cannot reach ", destination.ToString(),
        ": the address stands for a name that another run looked up, or that "
        "is not among this run's latest ",
        SyntheticAddresses::kMaxNames, "; look the name up again"));
    return Errno(EHOSTUNREACH);
  }
  const Client client = Client::Of(call, "connect");
  const Verdict verdict = policy->Judge(destination);
  const auto judge_again = [&] {
    return services_.policy.Current()->Judge(destination);
  };
  RETURN_IF_ERROR(
      authorizer.Admit(client, destination, verdict, judge_again, call));
  return DialAndHandOver(call, socket, endpoint,
                         {client,
                          {destination},
                          policy,
                          authorizer.HasGrant(client, destination, verdict)});
}

Errno Connections::DialAndHandOver(
    Call& call, const Socket& socket, const Endpoint& endpoint,
    const RelayedConnections::Outbound& connection) {
  const auto work = [this, connection](const Complete& complete) -> Errno {
    ASSIGN_OR_RETURN(
        Upstream upstream,
        dialer_.Dial(connection.client, connection.route.destination));
    ASSIGN_OR_RETURN(UniqueFd inside, complete());
    if (!Intercept(connection, inside, upstream)) {
      relayed_.CarryOutbound(connection, std::move(inside),
                             std::move(upstream));
    }
    return Errno();
  };
  return Delegate(call, socket, endpoint,
                  connection.route.destination.ToString(), work);
}

// Whether the interceptor has taken the two sockets.
bool Connections::Intercept(const RelayedConnections::Outbound& connection,
                            UniqueFd& inside, Upstream& upstream) {
  const Client& client = connection.client;
  const Destination& destination = connection.route.destination;
  if (upstream.forwarding || !services_.IsIntercepted(destination))
    return false;
  const auto is_still_allowed = [this, connection] {
    const std::optional<Verdict> refusal = JudgeAfterRuleChange(
        *connection.policy, *services_.policy.Current(), connection.route);
    if (refusal) {
      services_.authorizer.Record(connection.client, Op::kConnect,
                                  connection.route.destination.ToString(),
                                  *refusal);
    }
    return !refusal;
  };
  InterceptedConnection offered = {
      client.action,
      client.command_line,
      destination,
      std::move(inside),
      std::move(upstream.socket),
      is_still_allowed,
      [=, this]() -> ErrnoOr<UniqueFd> {
        if (!is_still_allowed()) return Errno(EACCES);
        ASSIGN_OR_RETURN(Upstream again, dialer_.Dial(client, destination));
        if (again.forwarding) return Errno(ECONNREFUSED);
        return std::move(again.socket);
      }};
  if (services_.context.interceptor->Take(offered)) return true;
  inside = std::move(offered.client);
  upstream.socket = std::move(offered.server);
  return false;
}

// Each deferred connect binds a port, which stays taken for a minute after the
// connection. Spreading them over addresses keeps the ports from running out.
IpAddress Connections::LoopbackFor(const Endpoint& endpoint) {
  constexpr uint32_t kFirstRelayAddress = 0x7f800001;  // 127.128.0.1
  if (endpoint.is_loopback()) return endpoint.address;
  return endpoint.address.is_v4()
             ? IpAddress::V4(kFirstRelayAddress + ++last_loopback_)
             : IpAddress::LoopbackV6();
}

Errno Connections::Delegate(Call& call, const Socket& socket,
                            const Endpoint& endpoint, const std::string& key,
                            Work work) {
  struct Attempt {
    DeferredConnect deferred;
    std::promise<Errno> outcome;
  };
  // Errors that say Cordon has run out of something, not what the peer did.
  const auto explain = [this, key](Errno error) {
    const int code = error.value();
    if (code == EMFILE || code == ENFILE || code == EADDRINUSE ||
        code == EADDRNOTAVAIL || code == ENOBUFS) {
      services_.authorizer.Notify(absl::StrCat("cannot relay a connection to ",
                                               key, ": ", strerror(code)));
    }
    return error;
  };
  ErrnoOr<DeferredConnect> deferred =
      DeferredConnect::Begin(services_.sockets, socket, LoopbackFor(endpoint));
  if (!deferred.ok()) return explain(deferred.status());
  const auto attempt = std::make_shared<Attempt>();
  attempt->deferred = *std::move(deferred);
  std::future<Errno> outcome = attempt->outcome.get_future();
  const bool is_first_try = tried_.Add(key);

  const Errno started = services_.workers.Start(
      [this, attempt, key, explain, inode = socket.inode,
       peer = SocketAddress::Of(endpoint, socket.family),
       work = std::move(work)] {
        bool completed = false;
        const Errno error = work([&] {
          peer_names_.Add(inode, peer);
          ErrnoOr<UniqueFd> end =
              attempt->deferred.Complete(services_.sockets, services_.workers);
          services_.sockets.ForgetIfConnected(inode);
          completed = end.ok();
          if (completed) attempt->outcome.set_value(Errno());
          return end;
        });
        if (completed) return;
        attempt->deferred.Refuse();
        tried_.Remove(key);
        attempt->outcome.set_value(explain(error));
      });
  if (!started.ok()) {
    services_.authorizer.Notify(absl::StrCat(
        "cannot relay a connection to ", key,
        ": no thread can be started; at most ", Workers::kMaxThreads,
        " connections can be in the making at once"));
    return FailDeferred(services_.sockets, socket, started);
  }

  CallTimeout call_timeout(call, socket.fd.get());
  if (!call_timeout.blocking()) {
    if (!is_first_try) return Errno(EINPROGRESS);
    call.WillBlock();
    if (!IsReadyWithin(outcome, kFirstTryWait)) return Errno(EINPROGRESS);
  }
  for (absl::Duration time; !IsReadyWithin(outcome, time);
       time = CallTimeout::kSlice) {
    if (const Errno why = call_timeout.Check(); !why.ok()) {
      return why.value() == EAGAIN ? Errno(EINPROGRESS) : why;
    }
  }
  if (const Errno error = outcome.get(); !error.ok()) {
    return FailDeferred(services_.sockets, socket, error);
  }
  if (!call_timeout.blocking()) return Errno(EINPROGRESS);
  return ConnectForCaller(call, socket.fd.get(), LoopbackPortZero(socket));
}

}  // namespace cordon::net
