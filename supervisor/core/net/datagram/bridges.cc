#include "core/net/datagram/bridges.h"

#include <memory>
#include <string>
#include <tuple>
#include <utility>

#include "core/base/unix_socket.h"
#include "core/net/socket/socket_ops.h"

namespace cordon::net {
namespace {

std::optional<std::string> ReceiveDatagram(int socket) {
  const ssize_t size =
      recv(socket, nullptr, 0, MSG_PEEK | MSG_TRUNC | MSG_DONTWAIT);
  if (size < 0) return std::nullopt;
  std::string message(size, '\0');
  recv(socket, message.data(), message.size(), MSG_DONTWAIT);
  return message;
}

// Copies messages both ways until the caller closes its end.
void ServeBridge(const Workers& workers, int near_end, int peer) {
  for (;;) {
    pollfd fds[] = {{near_end, POLLIN | POLLRDHUP}, {peer, POLLIN}};
    const bool run_is_over = !workers.Wait(absl::MakeSpan(fds)).ok();
    if (fds[0].revents != 0) {
      const std::optional<std::string> message = ReceiveDatagram(near_end);
      if (!message || (message->empty() && (fds[0].revents & POLLRDHUP) != 0)) {
        return;
      }
      std::ignore = SendAll(workers, peer, *message);
    } else if (run_is_over) {
      return;
    }
    if (fds[1].revents == 0) continue;
    // What the caller has no room for is dropped, as datagrams are.
    if (const std::optional<std::string> message = ReceiveDatagram(peer)) {
      send(near_end, message->data(), message->size(), MSG_DONTWAIT);
    }
  }
}

}  // namespace

Errno Bridges::ToPeer(Call& call, const Socket& socket, UniqueFd peer,
                      const std::optional<ReportedAddresses>& reported) {
  const auto owned = std::make_shared<UniqueFd>(std::move(peer));
  return Attach(
      call, socket, reported,
      [this, owned](UniqueFd near_end, const std::function<void()>& on_end) {
        const auto near = std::make_shared<UniqueFd>(std::move(near_end));
        return services_.workers.Start([this, near, owned, on_end] {
          ServeBridge(services_.workers, near->get(), owned->get());
          on_end();
        });
      });
}

Errno Bridges::ToNameServer(Call& call, const Socket& socket,
                            const ReportedAddresses& reported) {
  return Attach(call, socket, reported,
                [this](UniqueFd near_end, const std::function<void()>& on_end) {
                  return names_.ServeClient(near_end.get(), on_end);
                });
}

Errno Bridges::Attach(Call& call, const Socket& socket,
                      const std::optional<ReportedAddresses>& reported,
                      const Serve& serve) {
  ASSIGN_OR_RETURN(FdPair ends, MakeSocketPair());
  auto& [near_end, far_end] = ends;
  const ino_t inode = InodeOfSocket(far_end.get());
  const auto forget = [this, inode] {
    const std::lock_guard lock(mutex_);
    reported_.erase(inode);
  };
  if (reported) {
    const std::lock_guard lock(mutex_);
    reported_[inode] = *reported;
  }
  if (const Errno error = serve(std::move(near_end), forget); !error.ok()) {
    forget();
    return error;
  }
  RETURN_IF_ERROR(Sockets::Replace(call, socket, far_end.get()));
  services_.sockets.Forget(socket.inode);
  return Errno();
}

std::optional<Bridges::ReportedAddresses> Bridges::ReportedAddressesOf(
    const Call& call, int number) {
  const std::lock_guard lock(mutex_);
  if (reported_.empty()) return std::nullopt;
  const auto found = reported_.find(SocketInodeOf(call, number));
  if (found == reported_.end()) return std::nullopt;
  return found->second;
}

}  // namespace cordon::net
