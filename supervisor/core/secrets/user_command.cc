#include "core/secrets/user_command.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <iterator>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "core/base/files.h"
#include "core/base/processes.h"
#include "core/base/spawn.h"
#include "core/base/text.h"
#include "core/base/unix_socket.h"

namespace cordon::secrets {
namespace {

constexpr int kUserPollMilliseconds = 100;
constexpr absl::Duration kUserCommandTime = absl::Minutes(2);
constexpr size_t kMaxUserOutputBytes = 32 << 20;
constexpr int kCommandNotFound = 127;

}  // namespace

absl::StatusOr<std::unique_ptr<UserProcess>> UserProcess::Start(
    const UserCommand& command, std::array<int, 3> stdio) {
  // The supervisor's own umask is 0.
  std::vector<std::string> words = {
      "/bin/sh", "-c",
      absl::StrCat("umask 077; export PATH=", ShellQuote(command.path), "\n",
                   command.script),
      "sh"};
  words.insert(words.end(), command.arguments.begin(), command.arguments.end());
  ASSIGN_OR_RETURN(const pid_t pid,
                   Spawn({.arguments = std::move(words),
                          .fds = {stdio.begin(), stdio.end()},
                          .directory = command.directory,
                          .session = SpawnOptions::Session::kNew})
                       .ToStatusOr("it cannot be started"));

  std::unique_ptr<UserProcess> process(new UserProcess);
  process->pid_ = pid;
  process->pidfd_ = OpenPidfd(pid);
  return process;
}

UserProcess::~UserProcess() {
  if (status_) return;
  kill(-pid_, SIGKILL);
  TEMP_FAILURE_RETRY(waitpid(pid_, nullptr, 0));
}

std::optional<int> UserProcess::Poll(int also) {
  if (status_) return status_;
  pollfd sources[] = {{pidfd_.get(), POLLIN}, {also, POLLIN}};
  poll(sources, std::size(sources), kUserPollMilliseconds);
  int status = W_EXITCODE(1, 0);
  if (waitpid(pid_, &status, WNOHANG) != 0) status_ = ExitStatusOf(status);
  return status_;
}

absl::StatusOr<std::string> RunUserCommand(const UserCommand& command,
                                           absl::string_view input,
                                           Waiter& waiter) {
  ASSIGN_OR_RETURN(const UniqueFd input_file, MakeMemoryFile(input));

  // Both stay open: a daemon that it starts may keep the pipe open anyway, so
  // its exit marks the end.
  ASSIGN_OR_RETURN(const FdPair ends, MakePipe().ToStatusOr("pipe"));
  const auto& [from, to] = ends;
  fcntl(from.get(), F_SETFL, O_NONBLOCK);
  ASSIGN_OR_RETURN(
      const std::unique_ptr<UserProcess> process,
      UserProcess::Start(command, {input_file.get(), to.get(), kNullDevice}));

  const absl::Time deadline = absl::Now() + kUserCommandTime;
  std::string output;
  std::optional<int> status;
  while (!status) {
    if (absl::Now() > deadline || !waiter.StillWaiting()) {
      return absl::DeadlineExceededError("it did not finish in time");
    }
    status = process->Poll(from.get());
    char buffer[4096];
    for (ssize_t count = 0;
         (count = read(from.get(), buffer, sizeof buffer)) > 0;) {
      output.append(buffer, count);
      if (output.size() > kMaxUserOutputBytes) {
        return absl::OutOfRangeError("it printed more than 32 MiB");
      }
    }
  }
  if (*status == 0) return output;
  return absl::UnavailableError(absl::StrCat(
      "it exited with status ", *status,
      *status == kCommandNotFound
          ? " (not found; programs in folders that a run can write to are "
            "not used)"
          : " (run it yourself to see why)"));
}

}  // namespace cordon::secrets
