#ifndef CORDON_CORE_BROKER_CALL_H_
#define CORDON_CORE_BROKER_CALL_H_

#include <array>
#include <cstdint>
#include <optional>
#include <utility>

#include "core/base/fd.h"
#include "core/base/status.h"
#include "core/base/waiter.h"
#include "core/broker/process/caller.h"
#include "core/events/event.h"

namespace cordon {

enum class OnExec { kKeep, kClose };

// Restarts the call or fails it with EINTR, as the signal's handler asks. Only
// for a caller that HasPendingSignal(). The kernel calls it ERESTARTSYS.
inline constexpr Errno kInterrupted(512);

// How a call ends.
struct Reply {
  enum class Kind { kResult, kDescriptor, kContinue };

  // NOLINTNEXTLINE(google-explicit-constructor): lets RETURN_IF_ERROR reply.
  Reply(Errno error) : result(-error.value()) {}

  static Reply Value(int64_t value) {
    Reply reply = Errno();
    reply.result = value;
    return reply;
  }
  static Reply Descriptor(UniqueFd fd, OnExec on_exec) {
    Reply reply = Errno();
    reply.kind = Kind::kDescriptor;
    reply.fd = std::move(fd);
    reply.on_exec = on_exec;
    return reply;
  }
  // The kernel runs the call. decode/kernel_coverage.h says when that is safe.
  static Reply Continue() {
    Reply reply = Errno();
    reply.kind = Kind::kContinue;
    return reply;
  }

  Kind kind = Kind::kResult;
  int64_t result = 0;  // Negative for an errno.
  UniqueFd fd;
  OnExec on_exec = OnExec::kClose;
  // The supervisor must close its copy before the caller goes on, since exec
  // fails while anybody has the file open for writing. It costs a round trip.
  bool is_program = false;
};

// One system call that waits for the supervisor, whichever transport it came
// by. One thread serves it from start to end, and may block after WillBlock().
class Call : public Waiter {
 public:
  Call(int number, const std::array<uint64_t, 6>& arguments, Transport via,
       const Caller& caller)
      : number_(number), arguments_(arguments), via_(via), caller_(caller) {}

  int number() const { return number_; }
  uint64_t argument(int index) const { return arguments_[index]; }
  int int_argument(int index) const {
    return static_cast<int>(arguments_[index]);
  }
  Transport via() const { return via_; }
  const Caller& caller() const { return caller_; }

  virtual ErrnoOr<mode_t> Umask() const { return caller_.Umask(); }

  // Gives the caller a copy of `fd` without ending the call: at the lowest free
  // number, or in place of `replacing`. ENOSYS without a listener.
  virtual ErrnoOr<int> Install(int fd, OnExec on_exec,
                               std::optional<int> replacing) = 0;

 private:
  int number_;
  std::array<uint64_t, 6> arguments_;
  Transport via_;
  const Caller& caller_;
};

}  // namespace cordon

#endif  // CORDON_CORE_BROKER_CALL_H_
