#include "core/net/tcp/servers.h"

#include <netinet/in.h>

#include <algorithm>
#include <string>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "core/net/socket/proc_tables.h"
#include "core/net/socket/socket_ops.h"

namespace cordon::net {
namespace {

constexpr int kFreePortTries = 16;
constexpr absl::Duration kAcceptPause = absl::Milliseconds(50);

// Where on the host's loopback a server with this binding answers.
std::vector<Endpoint> LoopbackEndpointsOf(const Binding& binding) {
  if (!binding.endpoint.is_loopback()) return {};
  std::vector<Endpoint> endpoints = {binding.endpoint.Specified()};
  if (binding.endpoint.address == IpAddress() && !binding.v6_only) {
    endpoints.push_back({IpAddress::LoopbackV4(), binding.endpoint.port});
  }
  return endpoints;
}

// Fails beside a listener, even one that shares its port with SO_REUSEPORT.
ErrnoOr<UniqueFd> BindOnHost(const Endpoint& endpoint) {
  ASSIGN_OR_RETURN(UniqueFd socket, HostSocket(endpoint.family(), SOCK_STREAM));
  RETURN_IF_ERROR(SetOption(socket.get(), SOL_SOCKET, SO_REUSEADDR, 1));
  RETURN_IF_ERROR(net::Bind(socket.get(), SocketAddress::Of(endpoint)));
  return socket;
}

bool MeansNoSuchLoopback(Errno error) {
  return error.value() == EADDRNOTAVAIL || error.value() == EAFNOSUPPORT;
}

}  // namespace

Errno Servers::Bind(const Socket& socket, Endpoint endpoint) {
  ASSIGN_OR_RETURN(Binding binding, Binding::Of(socket.fd.get()));
  // The loopback interface can carry other addresses too. Only a socket for
  // both families has to make do with the interface alone.
  if (!services_.has_namespaces() &&
      (endpoint.address.is_v4() || binding.v6_only)) {
    endpoint = endpoint.Specified();
  }
  if (endpoint.port == 0) return BindToFreePort(socket, endpoint);
  services_.sockets.ForgetClosed();
  WithdrawClosed(endpoint.port);
  binding.endpoint = endpoint;
  if (!endpoint.is_loopback()) RETURN_IF_ERROR(CheckHostPort(endpoint));
  for (const Endpoint& on_host : LoopbackEndpointsOf(binding)) {
    RETURN_IF_ERROR(CheckHostPort(on_host));
  }
  return net::Bind(socket.fd.get(), SocketAddress::Of(endpoint, socket.family));
}

// With namespaces the port must be free in two networks.
Errno Servers::BindToFreePort(const Socket& socket, Endpoint endpoint) {
  const auto bind_to = [&](uint16_t port) {
    endpoint.port = port;
    return net::Bind(socket.fd.get(),
                     SocketAddress::Of(endpoint, socket.family));
  };
  for (int i = 0; services_.has_namespaces() && i < kFreePortTries; ++i) {
    ASSIGN_OR_RETURN(const UniqueFd probe, BindOnHost({IpAddress::V4(0)}));
    ASSIGN_OR_RETURN(const Binding free, Binding::Of(probe.get()));
    const Errno error = bind_to(free.endpoint.port);
    if (error.value() != EADDRINUSE) return error;
  }
  return bind_to(0);
}

Errno Servers::CheckHostPort(const Endpoint& endpoint) {
  if (services_.own.Has(SOCK_STREAM, endpoint)) return Errno();
  const Errno error = BindOnHost(endpoint).status();
  return MeansNoSuchLoopback(error) ? Errno() : Explain(endpoint, error);
}

Errno Servers::Explain(const Endpoint& endpoint, Errno error) const {
  if (error.value() == EADDRINUSE && HostListensAt(endpoint)) {
    services_.authorizer.Notify(absl::StrCat(
        "cannot listen on ", endpoint.ToString(), ": port ", endpoint.port,
        " is already in use on the host, outside this run; choose another"));
  }
  return error;
}

Errno Servers::Listen(Call& call, const Socket& socket, int backlog) {
  const int fd = socket.fd.get();
  ASSIGN_OR_RETURN(Binding binding, Binding::Of(fd));
  if (binding.endpoint.port == 0) {
    RETURN_IF_ERROR(Bind(socket, binding.endpoint));
    ASSIGN_OR_RETURN(binding, Binding::Of(fd));
  }
  WithdrawClosed(binding.endpoint.port);
  const std::lock_guard lock(mutex_);
  ASSIGN_OR_RETURN(const std::vector<Publication> fresh, Reserve(binding));
  RETURN_IF_ERROR(Errno::Of(listen(fd, backlog)));
  RETURN_IF_ERROR(services_.own.Add(fd));
  services_.sockets.Forget(socket.inode);
  for (const Publication& publication : fresh) Publish(publication);
  if (!fresh.empty()) {
    services_.authorizer.Record(Client::Of(call, "listen"), Op::kListen,
                                fresh.back().endpoint.ToString(),
                                LoopbackServerVerdict());
  }
  return Errno();
}

ErrnoOr<std::vector<Servers::Publication>> Servers::Reserve(
    const Binding& binding) {
  std::vector<Publication> fresh;
  for (const Endpoint& endpoint : LoopbackEndpointsOf(binding)) {
    if (IsPublished(endpoint)) continue;
    Publication publication = {endpoint};
    if (services_.has_namespaces()) {
      ErrnoOr<UniqueFd> listener = BindOnHost(endpoint);
      const Errno error = listener.ok()
                              ? Errno::Of(listen(listener->get(), SOMAXCONN))
                              : listener.status();
      if (MeansNoSuchLoopback(error)) continue;
      RETURN_IF_ERROR(Explain(endpoint, error));
      publication.listener = std::make_shared<UniqueFd>(*std::move(listener));
    }
    fresh.push_back(std::move(publication));
  }
  return fresh;
}

bool Servers::IsPublished(const Endpoint& endpoint) const {
  const auto found = published_.find(endpoint.port);
  return found != published_.end() &&
         std::any_of(found->second.begin(), found->second.end(),
                     [&](const Publication& publication) {
                       return publication.endpoint.address == endpoint.address;
                     });
}

void Servers::Publish(const Publication& publication) {
  const std::string name = publication.endpoint.ToString();
  if (publication.listener != nullptr &&
      !services_.workers
           .Start([this, publication] { AcceptInbound(publication); })
           .ok()) {
    services_.authorizer.Notify(absl::StrCat(
        name, " cannot be reached from outside the run: too many threads"));
    return;
  }
  published_[publication.endpoint.port].push_back(publication);
  services_.task.Hold(name);
}

void Servers::AcceptInbound(const Publication& publication) {
  Workers& workers = services_.workers;
  const int listener = publication.listener->get();
  while (workers.Wait(listener, POLLIN).ok()) {
    const auto outside = std::make_shared<UniqueFd>(
        accept4(listener, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC));
    if (outside->valid()) {
      // Without a thread, the connection is closed.
      std::ignore = workers.Start([this, outside, to = publication.endpoint] {
        RelayInbound(to, std::move(*outside));
      });
    } else if (errno == EINVAL) {
      return;  // Withdrawn.
    } else if (errno != EAGAIN) {
      std::ignore = workers.Wait({}, absl::Now() + kAcceptPause);
    }
  }
}

void Servers::RelayInbound(const Endpoint& server, UniqueFd outside) {
  ErrnoOr<UniqueFd> inside =
      services_.sockets.Make(server.family(), SOCK_STREAM | SOCK_NONBLOCK);
  if (inside.ok() &&
      ConnectAndWait(services_.workers, inside->get(),
                     SocketAddress::Of(server), absl::InfiniteFuture())
          .ok()) {
    relayed_.CarryInbound(server, *std::move(inside), std::move(outside));
  } else {
    SetOnClose(outside.get(), OnClose::kReset);
  }
}

void Servers::WithdrawClosed(uint16_t port) {
  const std::lock_guard lock(mutex_);
  const auto found = published_.find(port);
  if (found == published_.end()) return;
  std::erase_if(found->second, [&](const Publication& publication) {
    if (services_.own.Has(SOCK_STREAM, publication.endpoint)) return false;
    services_.task.Release(publication.endpoint.ToString());
    if (publication.listener != nullptr) {
      shutdown(publication.listener->get(), SHUT_RDWR);
    }
    return true;
  });
  if (found->second.empty()) published_.erase(found);
}

void Servers::WithdrawClosed() {
  std::vector<uint16_t> ports;
  {
    const std::lock_guard lock(mutex_);
    ports.reserve(published_.size());
    for (const auto& [port, publications] : published_) ports.push_back(port);
  }
  for (const uint16_t port : ports) WithdrawClosed(port);
}

}  // namespace cordon::net
