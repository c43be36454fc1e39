#include "core/terminal/mode_restorer.h"

#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "core/base/unix_socket.h"

namespace cordon {
namespace {

// In a copy of a threaded process, so it makes nothing but system calls.
[[noreturn]] void RestoreModesOnExit(int terminal_fd, int lifeline,
                                     const termios& raw, const termios& saved) {
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, nullptr);
  setpgid(0, 0);  // The whole job may be killed at once.
  // The supervisor's descriptors keep its tree alive and its run live.
  dup2(lifeline, STDIN_FILENO);
  dup2(terminal_fd, STDOUT_FILENO);
  close_range(STDERR_FILENO, ~0U, 0);

  char nothing;
  termios now = {};
  if (read(STDIN_FILENO, &nothing, 1) == 0 &&
      tcgetattr(STDOUT_FILENO, &now) == 0 && now.c_lflag == raw.c_lflag &&
      now.c_iflag == raw.c_iflag) {
    tcsetattr(STDOUT_FILENO, TCSANOW, &saved);
  }
  _exit(0);
}

}  // namespace

ModeRestorer::ModeRestorer(int terminal_fd, const termios& saved) {
  termios raw = {};
  ErrnoOr<FdPair> ends = MakePipe();
  if (tcgetattr(terminal_fd, &raw) != 0 || !ends.ok()) return;
  lifeline_ = std::move(ends->back());
  // A child with no exit signal is invisible to the supervisor's own wait().
  pid_ = syscall(SYS_clone, 0, 0, 0, 0, 0);
  if (pid_ != 0) return;
  lifeline_.Reset();
  RestoreModesOnExit(terminal_fd, ends->front().get(), raw, saved);
}

ModeRestorer::~ModeRestorer() {
  if (pid_ <= 0) return;
  kill(pid_, SIGKILL);
  TEMP_FAILURE_RETRY(waitpid(pid_, nullptr, __WALL));
}

}  // namespace cordon
