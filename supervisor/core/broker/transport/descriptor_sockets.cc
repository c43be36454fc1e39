#include "core/broker/transport/descriptor_sockets.h"

#include <poll.h>
#include <sys/socket.h>

#include <mutex>
#include <utility>

#include "core/base/packet.h"
#include "core/base/unix_socket.h"

namespace cordon {
namespace {

// Further processes are served all the same, only more slowly.
constexpr size_t kMaxDescriptorSockets = 64;

}  // namespace

ErrnoOr<UniqueFd> DescriptorSockets::Create(pid_t pid) {
  const std::lock_guard lock(mutex_);
  absl::erase_if(by_cookie_, [](const auto& entry) {
    pollfd hangup = {entry.second.own_end.get()};
    return poll(&hangup, 1, 0) > 0;
  });
  if (by_cookie_.size() >= kMaxDescriptorSockets) return Errno(EAGAIN);
  ASSIGN_OR_RETURN(FdPair ends, MakeSocketPair(SOCK_SEQPACKET | SOCK_NONBLOCK));
  auto& [own_end, their_end] = ends;
  uint64_t cookie = 0;
  socklen_t size = sizeof cookie;
  RETURN_IF_ERROR(Errno::Of(
      getsockopt(their_end.get(), SOL_SOCKET, SO_COOKIE, &cookie, &size)));
  RETURN_IF_ERROR(Errno::Of(shutdown(own_end.get(), SHUT_RD)));
  by_cookie_[cookie] = {pid, std::move(own_end)};
  return std::move(their_end);
}

bool DescriptorSockets::Send(pid_t pid, uint64_t cookie, int fd,
                             int64_t label) {
  const std::shared_lock lock(mutex_);
  const auto found = by_cookie_.find(cookie);
  return found != by_cookie_.end() && found->second.pid == pid &&
         SendPacket(found->second.own_end.get(), &label, sizeof label, fd).ok();
}

}  // namespace cordon
