#include "core/confine/init/init.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <optional>
#include <utility>

#include "core/base/files.h"
#include "core/base/packet.h"
#include "core/base/processes.h"
#include "core/base/unix_socket.h"
#include "core/confine/init/command_image.h"
#include "core/confine/init/init_protocol.h"
#include "core/confine/init/start_command.h"
#include "core/confine/landlock.h"

namespace cordon {
namespace {

using Kind = InitMessage::Kind;

class Init {
 public:
  Init(int control, std::vector<std::string> views)
      : control_(control), views_(std::move(views)) {}

  [[noreturn]] void Run() {
    Prepare();
    while (true) {
      pollfd sources[] = {{control_, POLLIN},
                          {children_.get(), POLLIN},
                          {socket_requests_.get(), POLLIN}};
      if (poll(sources, std::size(sources), -1) < 0) continue;
      if (sources[0].revents != 0) ObeySupervisor();
      if (sources[1].revents != 0) ReapChildren();
      if (sources[2].revents != 0) MakeSocket();
    }
  }

 private:
  void Require(bool succeeded, absl::string_view what) const {
    if (!succeeded) FailInit(control_, what);
  }

  void Report(Kind kind, int value = 0, int fd = -1) const {
    // If the supervisor has gone, the next poll says so.
    static_cast<void>(SendInitMessage(control_, kind, value, fd));
  }

  void Prepare() {
    sigset_t signals;
    sigfillset(&signals);
    sigprocmask(SIG_SETMASK, &signals, nullptr);
    std::signal(SIGCHLD, SIG_DFL);
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    children_.Reset(signalfd(-1, &signals, SFD_CLOEXEC));
    Require(children_.valid(), "signalfd");
    Require(fcntl(control_, F_SETFD, FD_CLOEXEC) == 0, "the control socket");
    // Its memory holds the supervisor's environment, secrets and all.
    Require(prctl(PR_SET_DUMPABLE, 0) == 0, "PR_SET_DUMPABLE");
    Require(prctl(PR_SET_CHILD_SUBREAPER, 1) == 0, "PR_SET_CHILD_SUBREAPER");
    // The user's terminal is not the tree's, and a signal to the supervisor's
    // group must not take init along before it has cleaned up.
    Require(setsid() >= 0, "setsid");

    ErrnoOr<FdPair> ends = MakeSocketPair();
    Require(ends.ok(), "socketpair");
    socket_requests_ = std::move(ends->front());
    Report(Kind::kReady, 0, ends->back().get());
  }

  void ObeySupervisor() {
    ErrnoOr<ReceivedMessage> received = ReceiveInitMessage(control_);
    if (!received.ok()) EndTree();
    const int value = received->message.value;
    switch (received->message.kind) {
      case Kind::kStdio:
        Require(dup2(received->fd.get(), value) == value, "dup2");
        break;
      case Kind::kTerminal:
        terminal_ = std::move(received->fd);
        Require(ioctl(terminal_.get(), TIOCSCTTY, 0) == 0, "TIOCSCTTY");
        break;
      case Kind::kRuleset:
        ruleset_.emplace(std::move(received->fd), value);
        break;
      case Kind::kConfine:
        Start(received->fd.get());
        break;
      case Kind::kSignal:
      case Kind::kSignalGroup:
        if (command_ > 0) {
          kill(received->message.kind == Kind::kSignal ? command_ : -command_,
               value);
        }
        break;
      case Kind::kAwaitAll:
        lifetime_ = Lifetime::kLastProcess;
        break;
      case Kind::kEndTree:
        EndTree();
      default:
        break;
    }
  }

  // What init mounted is not what the supervisor sees at those paths.
  void GrantOwnMounts(const Confinement& confinement) {
    if (!ruleset_ || !confinement.has_namespaces()) return;
    Require(ruleset_->Allow("/proc", Grant::kRead).ok(), "granting /proc");
    for (const std::string& path : views_) {
      Require(ruleset_->AllowEntry(AT_FDCWD, path, Grant::kRead).ok(), path);
    }
    if (confinement.has_listener()) return;
    Require(ruleset_->Allow("/dev/pts", Grant::kReadWrite).ok() &&
                ruleset_->Allow("/dev/ptmx", Grant::kReadWrite).ok(),
            "granting /dev/pts");
  }

  void Start(int image_fd) {
    const absl::StatusOr<CommandImage> image = LoadImage(image_fd);
    Require(image.ok(), "reading the command");
    lifetime_ = image->lifetime;
    GrantOwnMounts(image->confinement);
    const StartedCommand started = StartCommand(
        *image, ruleset_ ? ruleset_->fd() : -1, terminal_.get(), control_);
    errno = started.error;
    if (started.failed_step != nullptr) FailInit(control_, started.failed_step);
    command_ = started.pid;
    Report(started.error == 0 ? Kind::kStarted : Kind::kExecFailed,
           started.error, started.listener.get());
    // Whoever reads the command's output must see its end.
    terminal_.Reset();
    ruleset_.reset();
    DetachStdio();
  }

  void ReapChildren() {
    signalfd_siginfo ignored;
    if (read(children_.get(), &ignored, sizeof ignored) < 0) return;
    int status;
    pid_t pid;
    while ((pid = waitpid(-1, &status, WNOHANG | WUNTRACED | __WALL)) > 0) {
      if (pid != command_) continue;
      if (WIFSTOPPED(status)) {
        Report(Kind::kStopped);
        continue;
      }
      command_ = 0;
      exit_status_ = ExitStatusOf(status);
    }
    if (!exit_status_) return;
    if (pid < 0 || lifetime_ == Lifetime::kCommand) EndTree();
    Report(Kind::kExited, *exit_status_);
  }

  void MakeSocket() {
    SocketRequest request;
    const ErrnoOr<Packet> packet =
        ReceivePacket(socket_requests_.get(), &request, sizeof request);
    if (!packet.ok() || packet->size != sizeof request) {
      socket_requests_.Reset();
      return;
    }
    const UniqueFd made(
        socket(request.domain, request.type | SOCK_CLOEXEC, request.protocol));
    const int32_t error = made.valid() ? 0 : errno;
    static_cast<void>(
        SendPacket(socket_requests_.get(), &error, sizeof error, made.get()));
  }

  [[noreturn]] void EndTree() const {
    if (getpid() == 1) {
      kill(-1, SIGKILL);
      while (waitpid(-1, nullptr, __WALL) > 0) {
      }
    } else {
      KillDescendants();
    }
    Report(Kind::kTreeEnded, exit_status_.value_or(128 + SIGKILL));
    _exit(0);
  }

  const int control_;
  const std::vector<std::string> views_;
  UniqueFd children_;
  UniqueFd socket_requests_;
  UniqueFd terminal_;
  std::optional<Ruleset> ruleset_;
  Lifetime lifetime_ = Lifetime::kCommand;
  pid_t command_ = 0;  // While it runs.
  std::optional<int> exit_status_;
};

}  // namespace

void RunInit(int control, std::vector<std::string> views) {
  Init(control, std::move(views)).Run();
}

}  // namespace cordon
