#include "core/journal/hold.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <unistd.h>

#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "core/base/files.h"
#include "core/base/path.h"
#include "core/base/unix_socket.h"
#include "core/events/run_store.h"

namespace cordon::journal {
namespace {

constexpr absl::string_view kHoldSocketPrefix = "hold-";
constexpr timeval kHoldTimeout = {.tv_sec = 20};

absl::StatusOr<UniqueFd> LockProject(const std::string& directory, int how) {
  const auto open_it = [&directory] {
    return open(directory.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  };
  UniqueFd lock(open_it());
  if (!lock.valid() && errno == ENOENT) {
    RETURN_IF_ERROR(MakeDirectories(directory));
    lock.Reset(open_it());
  }
  if (!lock.valid() || TEMP_FAILURE_RETRY(flock(lock.get(), how)) != 0) {
    return ErrnoError(directory);
  }
  return lock;
}

ssize_t ReceiveByte(int socket) {
  char byte = 0;
  return TEMP_FAILURE_RETRY(recv(socket, &byte, 1, 0));
}

}  // namespace

absl::StatusOr<ProjectHold> ProjectHold::Begin(
    const std::string& project_directory) {
  ProjectHold hold;
  ASSIGN_OR_RETURN(hold.lock_, LockProject(project_directory, LOCK_EX));
  ASSIGN_OR_RETURN(
      const auto names,
      ListDirectory(hold.lock_.get(), ".").ToStatusOr(project_directory));
  for (const std::string& name : names) {
    if (!absl::StartsWith(name, kHoldSocketPrefix)) continue;
    UniqueFd run(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
    for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO}) {
      setsockopt(run.get(), SOL_SOCKET, option, &kHoldTimeout,
                 sizeof kHoldTimeout);
    }
    if (ConnectUnix(run.get(), JoinPath(PathOfFd(hold.lock_.get()), name))
            .ok() &&
        ReceiveByte(run.get()) >= 0) {
      hold.runs_.push_back(std::move(run));
    } else if (errno == ECONNREFUSED) {
      unlinkat(hold.lock_.get(), name.c_str(), 0);  // Its run was killed.
    } else if (errno != ENOENT && errno != ECONNRESET) {
      return absl::UnavailableError(absl::StrCat(
          "run ", ShortRunId(absl::StripPrefix(name, kHoldSocketPrefix)),
          " does not answer; if it is stopped, let it go on or end it"));
    }
  }
  return hold;
}

ProjectHold::~ProjectHold() {
  for (const UniqueFd& run : runs_) shutdown(run.get(), SHUT_WR);
  for (const UniqueFd& run : runs_) ReceiveByte(run.get());
}

absl::StatusOr<HoldListener> HoldListener::Listen(
    const std::string& project_directory, const std::string& run_id) {
  HoldListener result;
  result.path_ = project_directory;
  result.name_ = absl::StrCat(kHoldSocketPrefix, run_id);
  RETURN_IF_ERROR(result.Bind());
  return result;
}

absl::Status HoldListener::Bind() {
  ASSIGN_OR_RETURN(directory_, LockProject(path_, LOCK_SH));
  listener_.Reset(
      socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  absl::Status status =
      ListenUnix(fd(), JoinPath(PathOfFd(directory_.get()), name_))
          .ToStatus(path_);
  if (!status.ok()) listener_.Reset();
  flock(directory_.get(), LOCK_UN);
  return status;
}

void HoldListener::Repair() {
  if (faccessat(directory_.get(), name_.c_str(), F_OK, 0) != 0) {
    Bind().IgnoreError();
  }
}

HoldListener::~HoldListener() {
  if (directory_.valid()) unlinkat(directory_.get(), name_.c_str(), 0);
}

void HoldListener::Serve(
    absl::FunctionRef<void(absl::FunctionRef<void()> wait)> hold) {
  const UniqueFd client(accept4(fd(), nullptr, nullptr, SOCK_CLOEXEC));
  if (!client.valid()) return;
  hold([&client] {
    if (send(client.get(), "h", 1, MSG_NOSIGNAL) == 1) {
      ReceiveByte(client.get());
    }
  });
}

}  // namespace cordon::journal
