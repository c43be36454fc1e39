#include "relay/connection.h"

#include <linux/sockios.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "core/net/socket/socket_ops.h"

namespace cordon::net {
namespace {

constexpr int kStepsPerTurn = 16;
constexpr size_t kDiscardBytes = 1 << 20;
constexpr int kProbeSeconds = 20;
// A protocol's closing messages, such as TLS's close_notify, often cross the
// peer's own close. No more than this is taken for one.
constexpr uint32_t kClosingMessageBytes = 256;
// After the run, how long a socket that somebody still holds may stay idle.
constexpr absl::Duration kIdleTimeout = absl::Seconds(2);

// `queue` is SIOCINQ (not read), SIOCOUTQ (not acknowledged) or SIOCOUTQNSD
// (not sent).
uint32_t QueuedBytes(int socket, unsigned queue) {
  int count = 0;
  return ioctl(socket, queue, &count) == 0 ? count : 0;
}

}  // namespace

Connection::Connection(const RelayMessage& order, int inside, int outside,
                       const SplicePipe& pipe, Sender send)
    : inside_(inside),
      outside_(outside),
      send_(std::move(send)),
      upload_(inside, outside, pipe),
      download_(outside, inside, pipe),
      connected_host_(order.text) {
  // The two ends have already chosen when to send.
  for (const int socket : {inside, outside}) {
    std::ignore = SetOption(socket, IPPROTO_TCP, TCP_NODELAY, 1);
  }
  if (order.kind != RelayMessage::Kind::kCarryInspected) return;
  std::optional<ProxyForwarding> forwarding;
  if (!order.detail.empty()) {
    const std::pair<std::string, std::string> parts =
        absl::StrSplit(order.detail, absl::MaxSplits(' ', 1));
    forwarding = {parts.first, parts.second};
  }
  inspector_.emplace(std::move(forwarding));
}

Connection::~Connection() {
  if (upload_.state() == Flow::State::kEnded) {
    SetOnClose(outside_, OnClose::kEndStream);
  }
  if (download_.state() == Flow::State::kEnded) {
    SetOnClose(inside_, OnClose::kEndStream);
  }
}

Job::Progress Connection::Advance(absl::Time now) {
  bool uploads = true;
  bool downloads = true;
  for (int i = 0; i < kStepsPerTurn && (uploads || downloads); ++i) {
    uploads = uploads && StepUpload();
    download_.PropagateResetFrom(upload_);
    downloads = downloads && StepDownload();
    upload_.PropagateResetFrom(download_);
  }
  if (unreadable_) return Progress::kDone;
  if (!upload_.open()) download_.CheckSink();
  if (!download_.open()) upload_.CheckSink();

  // A client that has closed its socket looks like one that has only finished
  // sending. Once the kernel has dropped that socket, a probe gets a reset.
  if (!upload_.open() && !std::exchange(probes_inside_, true)) {
    std::ignore = SetOption(inside_, IPPROTO_TCP, TCP_KEEPIDLE, kProbeSeconds);
    std::ignore = SetOption(inside_, SOL_SOCKET, SO_KEEPALIVE, 1);
  }
  if (IsOver()) {
    if (const uint32_t lost = UndeliveredBytes(); lost > kClosingMessageBytes) {
      send_({.kind = RelayMessage::Kind::kPeerLeftEarly, .number = lost});
    }
    return Progress::kDone;
  }
  if (HasStalled(now)) return Progress::kDone;
  return uploads || downloads ? Progress::kBusy : Progress::kWaiting;
}

bool Connection::StepUpload() {
  if (unreadable_ || !requested_hosts_.empty()) return false;
  if (!inspector_ || inspector_->done()) return upload_.Step();
  return upload_.Step(
      [this](absl::string_view bytes) { return Inspect(bytes); });
}

bool Connection::StepDownload() {
  if (download_.Step()) return true;
  if (download_.state() != Flow::State::kSinkFailed) return false;
  // Nobody reads the answer any more, but a server that could not write it
  // might stop reading the upload.
  return recv(outside_, nullptr, kDiscardBytes, MSG_TRUNC) > 0;
}

std::string Connection::Inspect(absl::string_view bytes) {
  absl::StatusOr<Inspector::Findings> findings = inspector_->Feed(bytes);
  if (!findings.ok()) {
    send_({.kind = RelayMessage::Kind::kUnreadable,
           .text = std::string(findings.status().message())});
    unreadable_ = true;
    return "";
  }
  requested_hosts_.assign(findings->hosts.rbegin(), findings->hosts.rend());
  AskForNextHost();
  return std::move(findings->bytes);
}

void Connection::AskForNextHost() {
  for (; !requested_hosts_.empty(); requested_hosts_.pop_back()) {
    const std::string& host = requested_hosts_.back();
    if (host != connected_host_ && host != allowed_host_) {
      return send_({.kind = RelayMessage::Kind::kHostRequested, .text = host});
    }
  }
}

void Connection::OnMessage(const RelayMessage& message) {
  if (message.kind == RelayMessage::Kind::kHostAllowed &&
      !requested_hosts_.empty()) {
    allowed_host_ = requested_hosts_.back();
    AskForNextHost();
  }
}

bool Connection::OnRunEnded(absl::Time now) {
  last_delivery_ = now;
  download_.AbandonSink();
  return true;
}

bool Connection::is_half_closed() const {
  return upload_.state() == Flow::State::kEnded &&
         QueuedBytes(outside_, SIOCOUTQ) <= 1;  // The FIN counts as a byte.
}

// The kernel drops what a closed socket has queued as soon as the peer writes
// to it. So only a closing message that is already on its way is left to the
// kernel.
bool Connection::IsOver() const {
  if (upload_.open() || download_.open()) return false;
  if (upload_.state() != Flow::State::kEnded || IsTcpClosed(outside_)) {
    return true;
  }
  return UndeliveredBytes() <= kClosingMessageBytes &&
         QueuedBytes(outside_, SIOCOUTQNSD) <= 1;  // The FIN counts as a byte.
}

bool Connection::HasStalled(absl::Time now) {
  if (!last_delivery_) return false;
  const uint64_t delivered =
      upload_.total_sent() - QueuedBytes(outside_, SIOCOUTQ);
  if (std::exchange(delivered_, delivered) != delivered) last_delivery_ = now;
  const uint32_t waiting = UndeliveredBytes();
  if (now - *last_delivery_ < (waiting > 0 ? kStallTimeout : kIdleTimeout)) {
    return false;
  }
  if (waiting > 0) {
    send_(
        {.kind = RelayMessage::Kind::kNotice,
         .text = absl::StrCat("the peer read nothing for ",
                              absl::ToInt64Seconds(kStallTimeout),
                              " seconds after the run had ended, so at least ",
                              waiting, " bytes were not delivered")});
  }
  return true;
}

uint32_t Connection::UndeliveredBytes() const {
  return QueuedBytes(inside_, SIOCINQ) + upload_.buffered() +
         QueuedBytes(outside_, SIOCOUTQ);
}

}  // namespace cordon::net
