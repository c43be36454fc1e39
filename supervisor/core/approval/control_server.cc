#include "core/approval/control_server.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "absl/strings/match.h"
#include "absl/time/clock.h"
#include "core/base/files.h"
#include "core/base/path.h"
#include "core/base/processes.h"
#include "core/base/unix_socket.h"

namespace cordon {
namespace {

constexpr timeval kClientTimeout = {.tv_sec = 1};

// No run can reach the socket; this check is defence in depth. It counts the
// supervisor as inside the run, since it connects on its tree's behalf.
absl::Status CheckPeer(int client) {
  ucred peer = {};
  socklen_t size = sizeof peer;
  if (getsockopt(client, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0 ||
      peer.uid != geteuid()) {
    return absl::PermissionDeniedError("the run belongs to another user");
  }
  if (peer.pid == getpid() || IsDescendant(peer.pid, getpid())) {
    return absl::PermissionDeniedError("a run cannot answer its own questions");
  }
  return absl::OkStatus();
}

std::string ReceiveRequestLine(int client) {
  std::string line;
  while (!absl::StrContains(line, '\n') &&
         line.size() < kMaxControlRequestBytes) {
    char bytes[512];
    const ssize_t size = TEMP_FAILURE_RETRY(read(client, bytes, sizeof bytes));
    if (size <= 0) break;
    line.append(bytes, size);
  }
  return line;
}

bool HasHungUp(int client) {
  pollfd state = {.fd = client};
  return poll(&state, 1, 0) > 0;
}

}  // namespace

absl::StatusOr<std::unique_ptr<ControlServer>> ControlServer::Start(
    const UserDirs& dirs, const std::string& run_id,
    PendingRequests& pending_requests) {
  const std::string directory = ControlDirectory(dirs);
  RETURN_IF_ERROR(MakeDirectories(directory));
  const UniqueFd directory_fd(open(directory.c_str(), O_PATH | O_CLOEXEC));
  if (!directory_fd.valid()) return ErrnoError(directory);

  std::unique_ptr<ControlServer> server(new ControlServer(pending_requests));
  server->path_ = JoinPath(directory, run_id);
  server->listener_.Reset(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const int listener = server->listener_.get();

  // bind() gives the name the socket's own mode.
  if (listener < 0 || fchmod(listener, kPrivateFileMode) != 0 ||
      !ListenUnix(listener, JoinPath(PathOfFd(directory_fd.get()), run_id))
           .ok()) {
    return ErrnoError(server->path_);
  }
  server->thread_ = std::thread(&ControlServer::AcceptClients, server.get());
  return server;
}

ControlServer::~ControlServer() {
  unlink(path_.c_str());
  shutdown(listener_.get(), SHUT_RDWR);  // Makes accept() fail with EINVAL.
  if (thread_.joinable()) thread_.join();
}

void ControlServer::AcceptClients() {
  while (true) {
    const UniqueFd client(
        accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC));
    if (!client.valid()) {
      if (errno == EINVAL) return;
      absl::SleepFor(absl::Milliseconds(10));  // Out of descriptors, perhaps.
      continue;
    }
    for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO}) {
      setsockopt(client.get(), SOL_SOCKET, option, &kClientTimeout,
                 sizeof kClientTimeout);
    }
    const std::string reply = EncodeControlReply(Serve(client.get()));
    send(client.get(), reply.data(), reply.size(), MSG_NOSIGNAL);
  }
}

ControlReply ControlServer::Serve(int client) {
  const std::string line = ReceiveRequestLine(client);
  RETURN_IF_ERROR(CheckPeer(client));
  ASSIGN_OR_RETURN(const ControlRequest request, DecodeControlRequest(line));
  // A client that gave up on a stopped run has told its user that it failed.
  if (HasHungUp(client)) return absl::CancelledError("the client has gone");
  if (!request.answer) return pending_requests_.Pending();
  RETURN_IF_ERROR(pending_requests_.Reply(request.id, *request.answer));
  return std::vector<Question>();
}

}  // namespace cordon
