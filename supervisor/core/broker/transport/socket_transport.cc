#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstddef>

#include "core/base/packet.h"
#include "core/base/unix_socket.h"
#include "core/broker/transport/transports.h"
#include "shim/wire.h"

namespace cordon {
namespace {

bool IsReady(int fd, short events, int timeout_ms) {
  pollfd state = {fd, events};
  return poll(&state, 1, timeout_ms) > 0;
}

// The request is only a claim. Its pointers are read from the memory of the
// process that the kernel says has connected, and nothing is ever continued but
// by that process itself, under Landlock.
class RequestedCall : public Call {
 public:
  RequestedCall(int connection, const cordon_request& request,
                const Caller& caller, WorkerPool::Worker& worker)
      : Call(static_cast<int>(request.number), ArgumentsIn(request),
             Transport::kShim, caller),
        connection_(connection),
        worker_(worker) {}

  void WillBlock() override { worker_.WillBlock(); }

  bool StillWaiting() override {
    return !worker_.IsClosing() && !IsReady(connection_, POLLRDHUP, 0);
  }

  ErrnoOr<int> Install(int, OnExec, std::optional<int>) override {
    return Errno(ENOSYS);
  }

  // A caller may claim any umask, as it may set any.
  ErrnoOr<mode_t> Umask() const override {
    const uint64_t claimed = argument(4) ^ CORDON_UMASK_MARK;
    if (claimed > ACCESSPERMS) return caller().Umask();
    return static_cast<mode_t>(claimed);
  }

  void Finish(const Reply& reply) const {
    cordon_reply wire = {CORDON_REPLY_RESULT, reply.result};
    if (reply.result == -kInterrupted.value()) wire.result = -EINTR;
    if (reply.kind == Reply::Kind::kContinue) wire.kind = CORDON_REPLY_CONTINUE;
    if (reply.kind == Reply::Kind::kDescriptor) {
      wire.result = reply.is_program ? 1 : 0;
      wire.kind = reply.on_exec == OnExec::kClose
                      ? CORDON_REPLY_DESCRIPTOR_CLOEXEC
                      : CORDON_REPLY_DESCRIPTOR;
    }
    // A failure means that the caller has died.
    static_cast<void>(
        SendPacket(connection_, &wire, sizeof wire, reply.fd.get()));
  }

 private:
  static std::array<uint64_t, 6> ArgumentsIn(const cordon_request& request) {
    std::array<uint64_t, 6> arguments = {0, 0, 0, 0, 0, CORDON_TAG_REPORT};
    std::copy(std::begin(request.arguments), std::end(request.arguments),
              arguments.begin());
    return arguments;
  }

  const int connection_;
  WorkerPool::Worker& worker_;
};

WorkerPool::TransportState ServeShimRequest(int socket, CallHandler& handler,
                                            WorkerPool::Worker& worker) {
  constexpr auto kOpen = WorkerPool::TransportState::kOpen;
  const UniqueFd connection(accept4(socket, nullptr, nullptr, SOCK_CLOEXEC));
  ucred peer;
  socklen_t size = sizeof peer;
  if (!connection.valid() || getsockopt(connection.get(), SOL_SOCKET,
                                        SO_PEERCRED, &peer, &size) != 0) {
    return kOpen;
  }
  if (!IsReady(connection.get(), POLLIN, 1)) {
    worker.WillBlock();  // It may have been stopped half-way.
    if (!IsReady(connection.get(), POLLIN, -1)) return kOpen;
  }
  cordon_request request;
  const ErrnoOr<Packet> packet =
      ReceivePacket(connection.get(), &request, sizeof request);
  const ErrnoOr<Caller> caller = Caller::Open(peer.pid);
  if (!packet.ok() || packet->size != sizeof request || !caller.ok()) {
    return kOpen;
  }
  worker.NoteCaller(peer.pid, WorkerPool::Visit::kRepeat);
  RequestedCall call(connection.get(), request, *caller, worker);
  call.Finish(handler.Handle(call));
  return kOpen;
}

}  // namespace

Errno ListenForShim(int socket) {
  return ListenUnix(socket,
                    {CORDON_SOCKET_NAME, sizeof CORDON_SOCKET_NAME - 1});
}

WorkerPool::Server SocketTransport(int socket, CallHandler& handler) {
  return [socket, &handler](WorkerPool::Worker& worker) {
    return ServeShimRequest(socket, handler, worker);
  };
}

}  // namespace cordon
