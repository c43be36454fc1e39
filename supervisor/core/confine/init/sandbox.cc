#include "core/confine/init/sandbox.h"

#include <sys/prctl.h>
#include <sys/wait.h>

#include "absl/strings/ascii.h"
#include "core/base/encoding.h"
#include "core/base/files.h"
#include "core/base/packet.h"
#include "core/base/processes.h"
#include "core/base/unix_socket.h"
#include "core/confine/init/start_command.h"

namespace cordon {

absl::StatusOr<std::unique_ptr<Sandbox>> Sandbox::Begin(
    Backend backend, const std::vector<int>& inherited_fds) {
  ASSIGN_OR_RETURN(FdPair ends, MakeSocketPair().ToStatusOr("socketpair"));
  std::unique_ptr<Sandbox> sandbox(new Sandbox);
  sandbox->request_ = {backend, inherited_fds, ends[1].get()};
  sandbox->control_ = std::move(ends[0]);
  sandbox->init_end_ = std::move(ends[1]);
  if (backend == Backend::kNative || backend == Backend::kShim) {
    ASSIGN_OR_RETURN(sandbox->init_, SpawnInNamespaces(sandbox->request_));
  } else if (backend == Backend::kPortable) {
    // Should init be killed, its orphans come to the supervisor.
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    ASSIGN_OR_RETURN(sandbox->init_, SpawnAsSubreaper(sandbox->request_));
  }
  return sandbox;
}

absl::Status Sandbox::Mount(const MountPlan& plan) {
  if (request_.backend == Backend::kBubblewrap) {
    ASSIGN_OR_RETURN(init_, SpawnInBubblewrap(request_, plan));
  } else if (request_.backend != Backend::kPortable) {
    RETURN_IF_ERROR(SendMountPlan(control_.get(), plan));
  }
  init_end_.Reset();
  return absl::OkStatus();
}

Sandbox::~Sandbox() {
  control_.Reset();
  // The kernel takes milliseconds to tear namespaces down, and needs no help.
  if (request_.backend != Backend::kPortable || init_.pid < 0) return;
  int status = 0;
  waitpid(init_.pid, &status, WUNTRACED);
  if (!WIFEXITED(status)) KillDescendants();
}

absl::Status Sandbox::Failure(const ErrnoOr<ReceivedMessage>& received) const {
  if (received.ok()) {
    const InitMessage& message = received->message;
    if (message.value == EBUSY &&
        absl::string_view(message.text) == kInstallFilterStep) {
      return absl::AlreadyExistsError("a seccomp listener is already held");
    }
    return absl::UnavailableError(
        absl::ErrnoToStatus(message.value, message.text).message());
  }
  const std::string said =
      ReadFile(PathOfFd(init_.diagnostics.get()), 4096).value_or("");
  return absl::UnavailableError(said.empty()
                                    ? "the sandbox's first process died"
                                    : absl::StripAsciiWhitespace(said));
}

absl::Status Sandbox::AwaitReady() {
  ErrnoOr<ReceivedMessage> received = Receive();
  if (!received.ok() || received->message.kind != InitMessage::Kind::kReady) {
    return Failure(received);
  }
  socket_requests_ = std::move(received->fd);
  return absl::OkStatus();
}

absl::Status Sandbox::HandOver(InitMessage::Kind kind, int value, int fd) {
  const Errno error = SendInitMessage(control_.get(), kind, value, fd);
  // If init has gone, AwaitStarted says why.
  if (error.value() == EPIPE || error.value() == ECONNRESET) {
    return absl::OkStatus();
  }
  return error.ToStatus("starting the command");
}

absl::Status Sandbox::Confine(const CommandImage& image, const Ruleset* ruleset,
                              const std::array<int, 3>& stdio, int terminal) {
  using Kind = InitMessage::Kind;
  ASSIGN_OR_RETURN(const UniqueFd stored, StoreImage(image));
  for (int number = 0; number < 3; ++number) {
    RETURN_IF_ERROR(HandOver(Kind::kStdio, number, stdio[number]));
  }
  if (terminal >= 0) RETURN_IF_ERROR(HandOver(Kind::kTerminal, 0, terminal));
  if (ruleset != nullptr) {
    RETURN_IF_ERROR(HandOver(Kind::kRuleset, image.confinement.landlock_abi,
                             ruleset->fd()));
  }
  return HandOver(Kind::kConfine, 0, stored.get());
}

absl::Status Sandbox::Exec(const std::vector<std::string>& environment) {
  ASSIGN_OR_RETURN(const UniqueFd stored,
                   MakeMemoryFile(EncodeStrings(environment)));
  return HandOver(InitMessage::Kind::kExec, 0, stored.get());
}

absl::StatusOr<Sandbox::Started> Sandbox::AwaitStarted() {
  ErrnoOr<ReceivedMessage> received = Receive();
  if (!received.ok() || received->message.kind == InitMessage::Kind::kFailed) {
    return Failure(received);
  }
  return Started{std::move(received->fd), received->message.value};
}

void Sandbox::Send(InitMessage::Kind kind, int value) {
  // If init has gone, Receive says so.
  static_cast<void>(SendInitMessage(control_.get(), kind, value));
}

ErrnoOr<UniqueFd> Sandbox::MakeSocket(int domain, int type, int protocol) {
  const std::lock_guard lock(socket_mutex_);
  const SocketRequest request = {domain, type, protocol};
  RETURN_IF_ERROR(SendPacket(socket_requests_.get(), &request, sizeof request));
  int32_t error = EPIPE;
  ASSIGN_OR_RETURN(Packet packet,
                   ReceivePacket(socket_requests_.get(), &error, sizeof error));
  if (!packet.fd.valid()) return Errno(error == 0 ? EMFILE : error);
  return std::move(packet.fd);
}

}  // namespace cordon
