#include "core/events/system_log.h"

#include <sys/socket.h>
#include <syslog.h>
#include <unistd.h>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "core/base/unix_socket.h"

namespace cordon {

bool SystemLog::Connect() {
  socket_.Reset(socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0));

  const timeval call_timeout = {.tv_usec = 250'000};
  if (setsockopt(socket_.get(), SOL_SOCKET, SO_SNDTIMEO, &call_timeout,
                 sizeof call_timeout) != 0 ||
      !ConnectUnix(socket_.get(), socket_path_).ok()) {
    socket_.Reset();
  }
  return socket_.valid();
}

void SystemLog::Send(Outcome verdict, absl::string_view json) {
  const int severity = verdict == Outcome::kAllow ? LOG_INFO : LOG_WARNING;
  const std::string message =
      absl::StrCat("<", LOG_USER | severity, ">cordon[", getpid(),
                   "]: ", absl::StripSuffix(json, "\n"));
  const auto deliver = [&] {
    return send(socket_.get(), message.data(), message.size(),
                stalled_ ? MSG_DONTWAIT : 0) >= 0;
  };
  // A daemon that has restarted has a new socket.
  stalled_ = !(deliver() || (errno != EAGAIN && Connect() && deliver()));
  if (stalled_) ++lost_;
}

}  // namespace cordon
