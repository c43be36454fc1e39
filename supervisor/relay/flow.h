#ifndef CORDON_RELAY_FLOW_H_
#define CORDON_RELAY_FLOW_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

#include "absl/strings/string_view.h"
#include "core/base/fd.h"
#include "core/base/status.h"

namespace cordon::net {

// The pipe through which splice() moves bytes from socket to socket. All flows
// share it, so each leaves it empty.
struct SplicePipe {
  static ErrnoOr<SplicePipe> Create();

  UniqueFd read_end;
  UniqueFd write_end;
};

// One direction of a connection, between two non-blocking TCP sockets.
class Flow {
 public:
  enum class State {
    kOpen,
    kEnded,  // The source's end of stream has been passed on.
    kSourceFailed,
    kSinkFailed,
  };

  // Turns the bytes that were read into the bytes to send.
  using Filter = std::function<std::string(absl::string_view)>;

  Flow(int source, int sink, const SplicePipe& pipe)
      : source_(source), sink_(sink), pipe_(pipe) {}

  State state() const { return state_; }
  bool open() const { return state_ == State::kOpen; }
  size_t buffered() const { return buffer_.size() - buffer_sent_; }
  uint64_t total_sent() const { return total_sent_; }

  // One read or one write. False if it would have blocked, or if the flow is no
  // longer open. With a filter, bytes are sent no sooner than in the next step.
  bool Step(const Filter& filter = nullptr);

  // The kernel reports a reset only once. If a send of `reverse` got it, then
  // this flow's source will seem to end normally.
  void PropagateResetFrom(const Flow& reverse) {
    source_was_reset_ = reverse.sink_was_reset_;
  }

  // Notices a sink that was reset while there was nothing to send to it.
  void CheckSink();
  void AbandonSink();

 private:
  bool Read(const Filter& filter);
  bool Splice();
  bool Flush();
  bool Received(ssize_t count);
  size_t Sent(ssize_t count);

  int source_;
  int sink_;
  const SplicePipe& pipe_;
  State state_ = State::kOpen;
  bool source_was_reset_ = false;
  bool sink_was_reset_ = false;
  std::string buffer_;
  size_t buffer_sent_ = 0;
  uint64_t total_sent_ = 0;
};

}  // namespace cordon::net

#endif  // CORDON_RELAY_FLOW_H_
