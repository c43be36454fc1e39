#include "core/terminal/terminal.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <atomic>
#include <condition_variable>
#include <csignal>
#include <iterator>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/terminal/dialog_loop.h"
#include "core/terminal/relay.h"

namespace cordon {
namespace {

constexpr size_t kMaxHeldLineBytes = 1 << 20;

// Ctrl-Z on a raw terminal stops only the command, while the shell waits for
// the rest of the pipeline, or the calling script, to stop too.
void StopRestOfJob() {
  kill(0, SIGTSTP);
  // The supervisor has the signal blocked, and stops itself.
  sigset_t stop;
  sigemptyset(&stop);
  sigaddset(&stop, SIGTSTP);
  const timespec at_once = {};
  sigtimedwait(&stop, nullptr, &at_once);
}

// Runs a Relay on a thread, and lends the user's terminal to dialogs.
class RelayedTerminal final : public Terminal {
 public:
  RelayedTerminal(UserTerminal user, Pty pty)
      : relay_(std::move(user), std::move(pty)) {}

  ~RelayedTerminal() override {
    {
      const Lock lock = LockWithoutDialog();
      closing_ = true;
      Wake();
    }
    if (thread_.joinable()) thread_.join();
    relay_.Release();
  }

  int command_fd() const override { return relay_.pty().command_fd(); }

  std::array<int, 3> CommandStdio() const override {
    std::array<int, 3> stdio = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO};
    for (int& fd : stdio) {
      if (relay_.user().Serves(fd)) fd = command_fd();
    }
    return stdio;
  }

  void OnSubmit(std::function<void()> callback) override {
    relay_.OnSubmit(std::move(callback));
  }

  absl::Status Start() override {
    wake_.Reset(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK));
    if (!wake_.valid()) return ErrnoError("eventfd");
    thread_ = std::thread([this] { RunRelay(); });
    return absl::OkStatus();
  }

  void Resize() override {
    const Lock lock(mutex_);
    // The end of a dialog catches up with the size.
    if (!asking_ && !detached_) relay_.pty().Resize(relay_.user().Size());
  }

  void Suspend() override {
    const Lock lock = LockWithoutDialog();
    relay_.Release();
    // Without a key, this would let the command stop processes outside.
    if (relay_.JustPassedRawKey()) StopRestOfJob();
  }

  void Resume() override {
    const Lock lock = LockWithoutDialog();
    if (!detached_) relay_.Reclaim();
    Wake();
  }

  void Forward(int signal) override {
    const Lock lock(mutex_);
    relay_.pty().Signal(signal);
  }

  void Release() override {
    const Lock lock = LockWithoutDialog();
    relay_.Release();
  }

  void Detach() override {
    const Lock lock = LockWithoutDialog();
    if (std::exchange(detached_, true)) return;
    relay_.Release();
    relay_.user().Close();
    const UniqueFd null(open("/dev/null", O_RDWR | O_CLOEXEC));
    for (const int fd : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
      if (relay_.user().Serves(fd)) dup2(null.get(), fd);
    }
    Wake();
  }

  bool Print(absl::string_view lines) override {
    const Lock lock(mutex_);
    if (detached_ || !relay_.user().Serves(STDERR_FILENO)) return false;
    if (!asking_) {
      relay_.Print(lines);
    } else if (held_lines_.size() < kMaxHeldLineBytes) {
      absl::StrAppend(&held_lines_, lines);
    }
    return true;
  }

  bool CanAsk() override {
    const Lock lock(mutex_);
    return asking_ || relay_.HasKeyboard();
  }

  void Ask(Dialog& dialog) override {
    Lock lock(mutex_);
    if (stop_dialog_ || !relay_.HasKeyboard()) return;
    asking_ = true;
    relay_.BeginDialog();
    lock.unlock();
    const DialogEnd end = RunDialog(relay_.user(), dialog, stop_dialog_);
    lock.lock();
    relay_.pty().Resize(relay_.user().Size());
    relay_.EndDialog();
    if (!held_lines_.empty()) relay_.Print(std::exchange(held_lines_, {}));
    if (end == DialogEnd::kInterrupted) relay_.pty().Signal(SIGINT);
    asking_ = false;
    dialog_ended_.notify_all();
    Wake();
  }

 private:
  using Lock = std::unique_lock<std::mutex>;

  // Cuts short any dialog; whoever asked will ask again.
  Lock LockWithoutDialog() {
    Lock lock(mutex_);
    stop_dialog_ = true;
    dialog_ended_.wait(lock, [this] { return !asking_; });
    stop_dialog_ = false;
    return lock;
  }

  void Wake() { eventfd_write(wake_.get(), 1); }

  void RunRelay() {
    Lock lock(mutex_);
    while (!closing_) {
      const bool user_hung_up = AwaitTraffic(lock);
      dialog_ended_.wait(lock, [this] { return !asking_; });
      if (user_hung_up) relay_.user().Close();
      if (!relay_.user().is_open() && !detached_) relay_.pty().HangUp();
      if (!closing_) relay_.Step();
    }
  }

  // Returns whether the user's terminal has hung up.
  bool AwaitTraffic(Lock& lock) {
    dialog_ended_.wait(lock, [this] { return !asking_; });
    pollfd user = {.fd = relay_.user().fd()};
    pollfd pty = {.fd = relay_.pty().master_fd(), .events = POLLIN};
    if (relay_.WantsInput()) user.events = POLLIN;
    if (relay_.pty().has_queued_input()) pty.events |= POLLOUT;
    pollfd all[] = {user, pty, {.fd = wake_.get(), .events = POLLIN}};
    const timespec timeout = absl::ToTimespec(relay_.PollTimeout());

    lock.unlock();
    ppoll(all, std::size(all), &timeout, nullptr);
    if (eventfd_t count; all[2].revents != 0) eventfd_read(wake_.get(), &count);
    lock.lock();
    return (all[0].revents & POLLHUP) != 0;
  }

  std::mutex mutex_;
  Relay relay_;
  // While this is set, the user's terminal belongs to the thread in Ask.
  bool asking_ = false;
  std::condition_variable dialog_ended_;
  std::atomic<bool> stop_dialog_ = false;
  std::string held_lines_;
  bool detached_ = false;
  bool closing_ = false;
  UniqueFd wake_;
  std::thread thread_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Terminal>> Terminal::Open() {
  std::optional<UserTerminal> user = UserTerminal::Find();
  if (!user) return nullptr;
  // In the background or in a pipeline, raw modes are somebody else's: the
  // shell's line editor's, or a pager's.
  std::optional<termios> modes = user->Modes();
  if ((modes->c_lflag & ICANON) == 0 &&
      !(user->Serves(STDIN_FILENO) && user->Serves(STDOUT_FILENO) &&
        user->IsOurs())) {
    modes.reset();
  }
  ASSIGN_OR_RETURN(Pty pty, Pty::Open(modes, user->Size()));
  return std::make_unique<RelayedTerminal>(*std::move(user), std::move(pty));
}

}  // namespace cordon
