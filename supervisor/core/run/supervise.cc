#include "core/run/supervise.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

#include "absl/strings/str_cat.h"
#include "core/base/packet.h"
#include "core/base/unix_socket.h"
#include "core/run/session.h"

namespace cordon {
namespace {

// So that nothing of Cordon's takes a closed one's number.
void FillClosedStdio() {
  for (int fd = 0; fd <= STDERR_FILENO; ++fd) {
    if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0) return;
  }
}

absl::Status CheckLaunch(const Launch& launch) {
  if (launch.max_landlock_abi.value_or(0) < 0) {
    return absl::InvalidArgumentError("--max-landlock-abi cannot be negative");
  }
  constexpr rlim_t kFewestDescriptors = 64;
  if (rlimit files; getrlimit(RLIMIT_NOFILE, &files) == 0 &&
                    files.rlim_cur < kFewestDescriptors) {
    return absl::ResourceExhaustedError(
        absl::StrCat("too few open files are allowed; raise `ulimit -n` to ",
                     kFewestDescriptors, " or more"));
  }
  for (const int fd : launch.inherited_fds) {
    if (fd <= STDERR_FILENO || fcntl(fd, F_GETFD) != 0) {
      return absl::InvalidArgumentError(absl::StrCat(
          "--pass-fd ", fd, ": not an inherited descriptor above 2"));
    }
  }
  return absl::OkStatus();
}

// From a detached supervisor to the process that the user waits for.
struct Ending {
  int exit_status = -1;  // Negative if the command did not run.
  char error[1024] = {};
};

[[noreturn]] void SuperviseDetached(const Rules& rules, const Launch& launch,
                                    UniqueFd parent) {
  // Until the command ends, killing the parent kills the run, as it would any
  // other.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  Ending ending;
  const auto report = [&] {
    prctl(PR_SET_PDEATHSIG, 0);
    static_cast<void>(SendPacket(parent.get(), &ending, sizeof ending));
    parent.Reset();
  };
  {
    Session session(rules, launch);
    if (const absl::Status started = session.Start(); !started.ok()) {
      started.message().copy(ending.error, sizeof ending.error - 1);
    } else {
      ending.exit_status = session.Serve(Session::Until::kCommandEnds);
      if (!session.tree_has_ended()) {
        session.Detach();
        report();
        session.Serve(Session::Until::kTreeEnds);
      }
      session.Finish();
    }
  }
  if (parent.valid()) report();
  _exit(0);
}

absl::StatusOr<int> AwaitDetached(pid_t supervisor, int socket,
                                  Signals& signals) {
  while (!signals.PassOn(supervisor, socket)) {
  }
  Ending ending;
  const ErrnoOr<Packet> packet = ReceivePacket(socket, &ending, sizeof ending);
  if (!packet.ok() || packet->size != sizeof ending) return 128 + SIGKILL;
  if (ending.exit_status < 0) return absl::UnavailableError(ending.error);
  return ending.exit_status;
}

}  // namespace

absl::Status PrepareToLaunch(const Launch& launch) {
  RETURN_IF_ERROR(CheckLaunch(launch));
  FillClosedStdio();
  std::signal(SIGCHLD, SIG_DFL);
  return absl::OkStatus();
}

absl::StatusOr<int> Supervise(const Rules& rules, const Launch& launch) {
  RETURN_IF_ERROR(PrepareToLaunch(launch));
  if (launch.lifetime == Lifetime::kCommand) {
    Session session(rules, launch);
    RETURN_IF_ERROR(session.Start());
    const int exit_status = session.Serve(Session::Until::kTreeEnds);
    session.Finish();
    return exit_status;
  }

  ASSIGN_OR_RETURN(FdPair ends, MakeSocketPair().ToStatusOr("socketpair"));
  auto& [parent_end, supervisor_end] = ends;
  Signals signals;
  const pid_t supervisor = fork();
  if (supervisor < 0) return ErrnoError("fork");
  if (supervisor == 0) {
    parent_end.Reset();
    SuperviseDetached(rules, launch, std::move(supervisor_end));
  }
  supervisor_end.Reset();
  return AwaitDetached(supervisor, parent_end.get(), signals);
}

}  // namespace cordon
