#include "agents/mcp/mcp_relay.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/eventfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <future>
#include <list>
#include <mutex>
#include <thread>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "core/base/fd.h"
#include "core/base/processes.h"
#include "core/base/spawn.h"
#include "core/base/text.h"
#include "core/base/unix_socket.h"

namespace cordon::agents {
namespace {

// Once the client has closed its end, the server has this long for the replies
// that it owes, and then a moment before each of SIGTERM and SIGKILL.
constexpr absl::Duration kLastRepliesTime = absl::Seconds(60);
constexpr absl::Duration kShutdownStep = absl::Seconds(1);

// For the signal handler, which any thread may run.
std::atomic<int> relay_wakeup_fd = -1;
std::atomic<bool> relay_told_to_end = false;

void WakeRelay(int signal) {
  const int saved = errno;
  if (signal != SIGCHLD) relay_told_to_end = true;
  eventfd_write(relay_wakeup_fd, 1);
  errno = saved;
}

struct ServerProcess {
  pid_t pid = -1;  // Also its process group.
  UniqueFd input;
  UniqueFd output;
};

// In a session of its own, so that it has no terminal to share with the agent
// and can be ended with all its children.
absl::StatusOr<ServerProcess> SpawnServer(
    const std::vector<std::string>& command) {
  ASSIGN_OR_RETURN(FdPair input, MakePipe().ToStatusOr("pipe"));
  ASSIGN_OR_RETURN(FdPair output, MakePipe().ToStatusOr("pipe"));
  ServerProcess server = {.input = std::move(input[1]),
                          .output = std::move(output[0])};

  const std::vector<char*> argv = NullTerminated(command);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input[0].get(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output[1].get(), STDOUT_FILENO);
  sigset_t defaults;
  sigemptyset(&defaults);
  sigaddset(&defaults, SIGPIPE);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &defaults);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF);
  const int error = posix_spawnp(&server.pid, argv[0], &actions, &attributes,
                                 argv.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) return absl::ErrnoToStatus(error, command[0]);
  fcntl(server.input.get(), F_SETFL, O_NONBLOCK);
  return server;
}

// One thread reads each peer, one waits for each held call, and the first
// watches over the server's life.
class Relay : public McpWire {
 public:
  Relay(ServerProcess server, ToolJudge& judge)
      : server_(std::move(server)), session_(judge, *this) {}

  int Run() {
    std::thread client([this] {
      ReadLines(STDIN_FILENO, McpPeer::kClient);
      session_.StopAsking();
      AwaitBackground();
      const std::lock_guard lock(server_mutex_);
      server_.input.Reset();
      NotePeerGone();
    });
    std::thread server([this] {
      ReadLines(server_.output.get(), McpPeer::kServer);
      output_ended_ = true;
      NotePeerGone();
    });
    const int status = AwaitServer();
    eventfd_write(stop_.get(), 1);
    server.join();
    session_.FailOpenRequests();
    client.join();
    AwaitBackground();
    return status;
  }

  void ToClient(absl::string_view message) override {
    const std::lock_guard lock(client_mutex_);
    WriteLine(STDOUT_FILENO, message);
  }

  void ToServer(absl::string_view message) override {
    const std::lock_guard lock(server_mutex_);
    if (server_.input.valid()) WriteLine(server_.input.get(), message);
  }

  void Log(absl::string_view line) override { Say(line); }

  void InBackground(std::function<void()> work) override {
    const std::lock_guard lock(background_mutex_);
    background_.remove_if([](const std::future<void>& task) {
      return task.wait_for(std::chrono::seconds(0)) ==
             std::future_status::ready;
    });
    background_.push_back(std::async(std::launch::async, std::move(work)));
  }

 private:
  void AwaitBackground() {
    std::list<std::future<void>> tasks;  // Each waits when it is destroyed.
    const std::lock_guard lock(background_mutex_);
    tasks.swap(background_);
  }

  void NotePeerGone() {
    peer_gone_ = true;
    eventfd_write(relay_wakeup_fd, 1);
  }

  // False if the relay is stopping and `fd` is not ready.
  bool AwaitReady(int fd, short events) {
    pollfd fds[] = {{fd, events, 0}, {stop_.get(), POLLIN, 0}};
    return TEMP_FAILURE_RETRY(poll(fds, 2, -1)) > 0 && fds[0].revents != 0;
  }

  // A peer that has gone is noticed by its reader.
  void WriteLine(int fd, absl::string_view message) {
    const std::string line = absl::StrCat(message, "\n");
    for (absl::string_view rest = line; !rest.empty();) {
      const ssize_t count =
          TEMP_FAILURE_RETRY(write(fd, rest.data(), rest.size()));
      if (count >= 0) {
        rest.remove_prefix(count);
      } else if (errno != EAGAIN || !AwaitReady(fd, POLLOUT)) {
        return;
      }
    }
  }

  void ReadLines(int fd, McpPeer peer) {
    McpLineSplitter lines(session_, peer);
    char buffer[1 << 16];
    while (AwaitReady(fd, POLLIN)) {
      const ssize_t count = TEMP_FAILURE_RETRY(read(fd, buffer, sizeof buffer));
      if (count < 0 && errno == EAGAIN) continue;
      if (count <= 0) break;
      lines.Feed({buffer, static_cast<size_t>(count)});
    }
    lines.Feed("\n");
  }

  bool ServerHasEnded() {
    siginfo_t info = {};
    // Left unreaped, so that its number still names its group.
    return waitid(P_PID, server_.pid, &info, WEXITED | WNOHANG | WNOWAIT) !=
               0 ||
           info.si_pid != 0;
  }

  // Returns when the server has ended, `done` holds or the time is up.
  void AwaitEvent(absl::Duration limit, absl::FunctionRef<bool()> done) {
    const absl::Time deadline = absl::Now() + limit;
    while (!ServerHasEnded() && !done() && absl::Now() < deadline) {
      pollfd wakeup = {relay_wakeup_fd, POLLIN, 0};
      eventfd_t count = 0;
      if (poll(&wakeup, 1, limit == absl::InfiniteDuration() ? -1 : 50) > 0) {
        eventfd_read(wakeup.fd, &count);
      }
    }
  }

  int AwaitServer() {
    AwaitEvent(absl::InfiniteDuration(),
               [this] { return relay_told_to_end || peer_gone_; });
    AwaitEvent(kLastRepliesTime, [this] {
      return relay_told_to_end || output_ended_ || !session_.IsBusy();
    });
    AwaitEvent(kShutdownStep, [] { return relay_told_to_end.load(); });
    kill(-server_.pid, SIGTERM);
    AwaitEvent(kShutdownStep, [] { return false; });
    if (!ServerHasEnded()) kill(-server_.pid, SIGKILL);
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(server_.pid, &status, 0));
    return ExitStatusOf(status);
  }

  ServerProcess server_;
  McpSession session_;
  const UniqueFd stop_{eventfd(0, EFD_CLOEXEC)};
  std::atomic<bool> peer_gone_ = false;
  std::atomic<bool> output_ended_ = false;
  std::mutex client_mutex_;
  std::mutex server_mutex_;
  std::mutex background_mutex_;
  std::list<std::future<void>> background_;
};

}  // namespace

absl::StatusOr<int> RelayMcp(const std::vector<std::string>& command,
                             ToolJudge& judge) {
  // Never closed, since the handlers stay.
  relay_wakeup_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  if (relay_wakeup_fd < 0) return ErrnoError("eventfd");
  std::signal(SIGPIPE, SIG_IGN);
  for (const int signal : {SIGCHLD, SIGHUP, SIGINT, SIGTERM}) {
    std::signal(signal, WakeRelay);
  }
  ASSIGN_OR_RETURN(ServerProcess server, SpawnServer(command));
  return Relay(std::move(server), judge).Run();
}

}  // namespace cordon::agents
