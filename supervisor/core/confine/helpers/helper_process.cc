#include "core/confine/helpers/helper_process.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <future>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/base/installation.h"
#include "core/base/packet.h"
#include "core/base/processes.h"
#include "core/base/spawn.h"
#include "core/base/unix_socket.h"

namespace cordon {

absl::StatusOr<std::unique_ptr<HelperProcess>> HelperProcess::Start(
    const HelperCommand& command) {
  const std::string failure = absl::StrCat("cannot start ", command.program);
  ASSIGN_OR_RETURN(FdPair ends, MakeSocketPair().ToStatusOr(failure));
  SpawnOptions options = {
      .arguments = command.arguments,
      // Not even LD_LIBRARY_PATH: it may name a directory that the run has
      // written to by now, and libraries are loaded before the helper is
      // confined.
      .environment = std::vector<std::string>(),
      .fds = {kNullDevice, kNullDevice, kNullDevice, ends[1].get()},
      .directory = "/",
      .session = SpawnOptions::Session::kNew};
  std::string program = command.program;
  if (!absl::StartsWith(program, "/")) {
    ASSIGN_OR_RETURN(program, FindInstalledFile(program));
  }
  options.arguments.insert(options.arguments.begin(), program);
  std::unique_ptr<HelperProcess> helper(new HelperProcess);
  helper->channel_ = std::move(ends[0]);

  std::promise<ErrnoOr<pid_t>> promise;
  std::future<ErrnoOr<pid_t>> spawned = promise.get_future();
  helper->parent_ = std::thread([&, promise = std::move(promise)]() mutable {
    const ErrnoOr<pid_t> pid = Spawn(options);
    if (pid.ok()) helper->pidfd_ = OpenPidfd(*pid);
    promise.set_value(pid);
    if (pid.ok()) TEMP_FAILURE_RETRY(waitpid(*pid, nullptr, 0));
  });
  ASSIGN_OR_RETURN(helper->pid_, spawned.get().ToStatusOr(failure));
  ends[1].Reset();

  const ErrnoOr<Message> first = ReceiveMessage(helper->channel());
  if (!first.ok() || first->bytes.empty()) {
    return absl::UnavailableError(absl::StrCat(failure, ": it ended at once"));
  }
  if (first->bytes != kHelperConfined) {
    return absl::UnavailableError(absl::StrCat(failure, ": ", first->bytes));
  }
  return helper;
}

HelperProcess::~HelperProcess() {
  Kill();
  parent_.join();
}

bool HelperProcess::has_ended() const {
  pollfd hangup = {channel(), POLLRDHUP};
  return poll(&hangup, 1, 0) > 0;
}

void HelperProcess::Kill() const {
  // Through the pidfd, because the process may have been reaped already.
  syscall(SYS_pidfd_send_signal, pidfd_.get(), SIGKILL, nullptr, 0);
  shutdown(channel(), SHUT_RDWR);
}

absl::StatusOr<std::shared_ptr<HelperProcess>> LazyHelper::Get() {
  const std::lock_guard lock(mutex_);
  if (std::exchange(started_by_, getpid()) != getpid() && process_ != nullptr) {
    // The parent's helper must be neither used nor ended, so it is leaked.
    std::ignore = new std::shared_ptr(std::exchange(process_, nullptr));
  }
  if (process_ == nullptr || process_->has_ended()) {
    ASSIGN_OR_RETURN(process_, HelperProcess::Start(command_));
  }
  return process_;
}

}  // namespace cordon
