#include <fcntl.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "core/broker/process/caller_cache.h"
#include "core/broker/transport/descriptor_sockets.h"
#include "core/broker/transport/transports.h"
#include "core/broker/transport/umask_cache.h"
#include "core/confine/filter.h"
#include "shim/wire.h"

namespace cordon {
namespace {

// What the workers of one listener share.
struct ListenerState {
  int fd = -1;
  CallerCache callers;
  DescriptorSockets sockets;
  UmaskCache umasks;
};

// A failure means that the caller has died, which needs no answer.
void Respond(int listener, uint64_t id, int64_t result, uint32_t flags = 0) {
  seccomp_notif_resp response = {.id = id, .flags = flags};
  if (result < 0) {
    response.error = result;
  } else {
    response.val = result;
  }
  TEMP_FAILURE_RETRY(ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &response));
}

class NotifiedCall : public Call {
 public:
  NotifiedCall(ListenerState& listener, const seccomp_notif& notice,
               const Caller& caller, WorkerPool::Worker& worker)
      : Call(notice.data.nr, ArgumentsIn(notice.data), TransportOf(notice.data),
             caller),
        listener_(listener),
        id_(notice.id),
        worker_(worker) {}

  void WillBlock() override { worker_.WillBlock(); }

  bool StillWaiting() override {
    return !worker_.IsClosing() &&
           TEMP_FAILURE_RETRY(
               ioctl(listener_.fd, SECCOMP_IOCTL_NOTIF_ID_VALID, &id_)) == 0;
  }

  ErrnoOr<int> Install(int fd, OnExec on_exec,
                       std::optional<int> replacing) override {
    return AddFd(fd, on_exec, replacing ? SECCOMP_ADDFD_FLAG_SETFD : 0,
                 replacing.value_or(0));
  }

  ErrnoOr<mode_t> Umask() const override {
    return listener_.umasks.Of(caller());
  }

  // Calls that are about the transport itself.
  std::optional<Reply> ServeOwnCall() {
    if (number() == SYS_umask) {
      listener_.umasks.WillSet(caller().pid(), argument(0));
    }
    if (SocketCookie() != CORDON_NEW_DESCRIPTOR_SOCKET) return std::nullopt;
    ASSIGN_OR_RETURN(UniqueFd socket, listener_.sockets.Create(caller().pid()));
    return Reply::Descriptor(std::move(socket), OnExec::kClose);
  }

  void Finish(Reply reply) {
    if (reply.kind == Reply::Kind::kContinue) {
      return Respond(listener_.fd, id_, 0, SECCOMP_USER_NOTIF_FLAG_CONTINUE);
    }
    const int64_t label = CORDON_IN_SOCKET | static_cast<uint32_t>(id_);
    if (reply.kind == Reply::Kind::kDescriptor && SocketCookie() != 0 &&
        listener_.sockets.Send(caller().pid(), SocketCookie(), reply.fd.get(),
                               label)) {
      reply = Reply::Value(label);  // Closes the supervisor's copy.
    }
    if (reply.kind == Reply::Kind::kDescriptor) {
      const uint32_t flags = reply.is_program ? 0 : SECCOMP_ADDFD_FLAG_SEND;
      const ErrnoOr<int> number =
          AddFd(reply.fd.get(), reply.on_exec, flags, 0);
      if (number.ok() && !reply.is_program) return;
      reply.fd.Reset();
      reply.result = number.ok() ? *number : -number.status().value();
    }
    // The shim takes EACCES for Landlock's answer, and would ask again.
    if (reply.result == -EACCES && argument(5) == CORDON_TAG_DIRECT) {
      reply.result = -CORDON_ERRNO_REFUSED;
    }
    Respond(listener_.fd, id_, reply.result);
  }

 private:
  static std::array<uint64_t, 6> ArgumentsIn(const seccomp_data& data) {
    std::array<uint64_t, 6> arguments;
    std::copy_n(data.args, arguments.size(), arguments.begin());
    return arguments;
  }

  static Transport TransportOf(const seccomp_data& data) {
    const uint64_t tag = data.args[5];
    return tag == CORDON_TAG_REPORT || tag == CORDON_TAG_DIRECT
               ? Transport::kShim
               : Transport::kSeccomp;
  }

  uint64_t SocketCookie() const {
    return number() == SYS_openat && argument(5) == CORDON_TAG_REPORT
               ? argument(4)
               : 0;
  }

  ErrnoOr<int> AddFd(int fd, OnExec on_exec, uint32_t flags, int number) const {
    seccomp_notif_addfd request = {
        .id = id_,
        .flags = flags,
        .srcfd = static_cast<uint32_t>(fd),
        .newfd = static_cast<uint32_t>(number),
        .newfd_flags = on_exec == OnExec::kClose ? uint32_t{O_CLOEXEC} : 0};
    const int result = ioctl(listener_.fd, SECCOMP_IOCTL_NOTIF_ADDFD, &request);
    if (result < 0) return Errno::Last();
    return result;
  }

  ListenerState& listener_;
  uint64_t id_;
  WorkerPool::Worker& worker_;
};

WorkerPool::TransportState ServeNotification(ListenerState& listener,
                                             CallHandler& handler,
                                             WorkerPool::Worker& worker) {
  seccomp_notif notice = {};
  if (ioctl(listener.fd, SECCOMP_IOCTL_NOTIF_RECV, &notice) != 0) {
    // ENOENT is routine: the caller died, or another worker was quicker.
    pollfd state = {listener.fd, POLLIN};
    const bool has_ended = poll(&state, 1, 0) > 0 && (state.revents & POLLHUP);
    return has_ended ? WorkerPool::TransportState::kClosed
                     : WorkerPool::TransportState::kOpen;
  }
  const auto tid = static_cast<pid_t>(notice.pid);
  const bool is_foreign = notice.data.arch != kOwnArchitecture ||
                          (notice.data.nr & kFirstX32Call) != 0;
  const Caller unopened = Caller::Unopened(tid);
  if (NotifiedCall call(listener, notice, unopened, worker);
      !is_foreign && handler.LeavesToKernel(call)) {
    call.Finish(Reply::Continue());
    return WorkerPool::TransportState::kOpen;
  }

  const CallerCache::Lease lease(listener.callers, tid,
                                 notice.data.instruction_pointer);
  if (!lease.error().ok()) {
    Respond(listener.fd, notice.id, -lease.error().value());
    return WorkerPool::TransportState::kOpen;
  }
  worker.NoteCaller(tid, lease.has_called_before() ? WorkerPool::Visit::kRepeat
                                                   : WorkerPool::Visit::kFirst);
  if (!lease.has_called_before()) listener.umasks.Forget(tid);
  NotifiedCall call(listener, notice, lease.caller(), worker);
  if (is_foreign) {
    if (call.StillWaiting()) handler.HandleForeign(lease.caller());
    call.Finish(Errno(ENOSYS));
  } else if (std::optional<Reply> reply = call.ServeOwnCall()) {
    call.Finish(*std::move(reply));
  } else {
    call.Finish(handler.Handle(call));
  }
  return WorkerPool::TransportState::kOpen;
}

}  // namespace

WorkerPool::Server SeccompTransport(int listener, CallHandler& handler) {
  // Has the kernel hand the CPU straight between caller and supervisor. Kernels
  // before 6.6 refuse, and are only slower.
  constexpr unsigned long kSetFlags = SECCOMP_IOW(4, __u64);
  constexpr unsigned long kSyncWakeUp = 1;
  ioctl(listener, kSetFlags, kSyncWakeUp);
  const auto state = std::make_shared<ListenerState>();
  state->fd = listener;
  return [state, &handler](WorkerPool::Worker& worker) {
    return ServeNotification(*state, handler, worker);
  };
}

}  // namespace cordon
