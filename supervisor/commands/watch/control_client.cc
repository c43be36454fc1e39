#include "commands/watch/control_client.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "commands/watch/control_messages.h"
#include "core/approval/control_protocol.h"
#include "core/base/file_lock.h"
#include "core/base/files.h"
#include "core/base/nesting.h"
#include "core/base/path.h"
#include "core/base/unix_socket.h"
#include "core/events/run_store.h"

namespace cordon {
namespace {

constexpr absl::Duration kAnswerTimeout = absl::Seconds(5);

// One request on its way to one run.
struct Exchange {
  std::string run_id;
  absl::StatusOr<UniqueFd> socket;
};

absl::Status DoesNotReply(const std::string& run_id) {
  return absl::DeadlineExceededError(
      absl::StrCat("run ", run_id, " does not reply; it may be stopped"));
}

// NotFound if the run does not listen.
absl::StatusOr<UniqueFd> SendToRun(int directory_fd, const std::string& run_id,
                                   const std::string& line) {
  UniqueFd fd(socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  if (fd.valid() &&
      ConnectUnix(fd.get(), JoinPath(PathOfFd(directory_fd), run_id)).ok() &&
      send(fd.get(), line.data(), line.size(), MSG_NOSIGNAL) > 0) {
    return fd;
  }
  if (errno == EAGAIN) return DoesNotReply(run_id);  // Its backlog is full.
  if (errno == ECONNREFUSED || errno == EPIPE) errno = ENOENT;
  return ErrnoError(absl::StrCat("cannot reach run ", run_id));
}

// Sends `request` to each live run whose id ends in `id_suffix`.
absl::StatusOr<std::vector<Exchange>> SendToRuns(
    const UserDirs& dirs, absl::string_view id_suffix,
    const ControlRequest& request) {
  RETURN_IF_ERROR(CheckOutsideRun());
  const std::string path = ControlDirectory(dirs);
  std::vector<Exchange> exchanges;
  const UniqueFd directory(open(path.c_str(), O_PATH | O_CLOEXEC));
  if (!directory.valid() && errno == ENOENT) return exchanges;
  if (!directory.valid()) return ErrnoError(path);
  const auto ids = ListDirectory(directory.get(), ".");
  if (!ids.ok()) return ids.status().ToStatus(path);

  const std::string line = EncodeControlRequest(request);
  for (const std::string& id : *ids) {
    if (!absl::EndsWith(id, id_suffix)) continue;
    absl::StatusOr<UniqueFd> socket = SendToRun(directory.get(), id, line);
    if (!absl::IsNotFound(socket.status())) {
      exchanges.push_back({id, std::move(socket)});
    } else if (!IsLive({.directory = JoinPath(RunsDirectory(dirs), id)})) {
      unlinkat(directory.get(), id.c_str(), 0);  // Left by a killed run.
    }
  }
  return exchanges;
}

ControlReply ReceiveReply(const Exchange& exchange, absl::Time deadline) {
  RETURN_IF_ERROR(exchange.socket.status());
  std::string lines;
  while (true) {
    pollfd input = {.fd = exchange.socket->get(), .events = POLLIN};
    const timespec left = absl::ToTimespec(
        std::max(deadline - absl::Now(), absl::ZeroDuration()));
    if (ppoll(&input, 1, &left, nullptr) == 0) {
      return DoesNotReply(exchange.run_id);
    }
    char bytes[16384];
    const ssize_t size = read(input.fd, bytes, sizeof bytes);
    if (size > 0) {
      lines.append(bytes, size);
    } else if (size == 0 || errno != EAGAIN) {
      if (lines.empty()) return absl::NotFoundError("the run has ended");
      return DecodeControlReply(lines);
    }
  }
}

}  // namespace

absl::StatusOr<PendingQuestions> ListPending(const UserDirs& dirs,
                                             absl::Duration timeout) {
  ASSIGN_OR_RETURN(const std::vector<Exchange> exchanges,
                   SendToRuns(dirs, "", ControlRequest()));
  const absl::Time deadline = absl::Now() + timeout;
  PendingQuestions pending;
  for (const Exchange& exchange : exchanges) {
    ControlReply reply = ReceiveReply(exchange, deadline);
    if (reply.ok()) {
      std::move(reply->begin(), reply->end(),
                std::back_inserter(pending.questions));
    } else if (!absl::IsNotFound(reply.status())) {
      pending.problems.emplace_back(reply.status().message());
    }
  }
  std::stable_sort(
      pending.questions.begin(), pending.questions.end(),
      [](const Question& a, const Question& b) { return a.asked < b.asked; });
  return pending;
}

absl::Status AnswerQuestion(const UserDirs& dirs, const std::string& id,
                            Answer answer) {
  const std::string run_suffix = "-" + id.substr(0, id.find('-'));
  ASSIGN_OR_RETURN(const std::vector<Exchange> exchanges,
                   SendToRuns(dirs, run_suffix, {id, answer}));
  if (exchanges.empty()) return NoSuchQuestion(id);
  return ReceiveReply(exchanges[0], absl::Now() + kAnswerTimeout).status();
}

absl::Status CheckOutsideRun() {
  if (!IsInsideRun()) return absl::OkStatus();
  return absl::PermissionDeniedError(
      "only the user, outside any run, can see events and answer held calls");
}

absl::StatusOr<WatcherPresence> WatcherPresence::Begin(const UserDirs& dirs) {
  RETURN_IF_ERROR(CheckOutsideRun());
  RETURN_IF_ERROR(MakeDirectories(dirs.state));
  const std::string path = WatchersPath(dirs);
  WatcherPresence presence;
  presence.lock_.Reset(
      open(path.c_str(), O_RDONLY | O_CREAT | O_CLOEXEC, kPrivateFileMode));
  if (!presence.lock_.valid() || !HoldPresenceLock(presence.lock_.get()).ok()) {
    return ErrnoError(path);
  }
  return presence;
}

}  // namespace cordon
