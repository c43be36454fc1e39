#include "core/net/unix/socket_file.h"

#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdint>

#include "core/base/fd.h"
#include "core/base/file_info.h"
#include "core/base/vfork_child.h"
#include "core/net/socket/socket_address.h"

namespace cordon::net {
namespace {

constexpr size_t kBinderStackBytes = 64 << 10;
// File times come from a clock that moves once a tick.
constexpr absl::Duration kFileClockLag = absl::Milliseconds(20);

struct BindRequest {
  int socket;
  SocketAddress address;
  int directory_fd;
  mode_t mode;
  int ruleset_fd;  // -1 without Landlock.
  int error = EIO;
};

// Runs in a child that shares the supervisor's memory and descriptors, while
// the calling thread is stopped. Its directory, umask and rights are its own.
int PerformBind(void* argument) {
  BindRequest& request = *static_cast<BindRequest*>(argument);
  umask(~request.mode & ACCESSPERMS);
  const bool done =
      fchdir(request.directory_fd) == 0 &&
      (request.ruleset_fd < 0 ||
       (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
        syscall(SYS_landlock_restrict_self, request.ruleset_fd, 0) == 0)) &&
      bind(request.socket, request.address.get(), request.address.size()) == 0;
  request.error = done ? 0 : errno;
  return 0;
}

Errno BindInChild(BindRequest request) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const pid_t child = RunVforkChild(PerformBind, &request, kBinderStackBytes,
                                    /*exit_signal=*/0);
  const Errno result(child < 0 ? errno : request.error);
  if (child > 0) waitpid(child, nullptr, __WCLONE);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return result;
}

// The kernel resolves the spelling anew, perhaps through a link that has just
// been swapped. These rules keep the file from landing anywhere else.
ErrnoOr<UniqueFd> RulesForSocketsIn(int parent_fd) {
  const uint64_t handled = LANDLOCK_ACCESS_FS_MAKE_SOCK;
  UniqueFd ruleset(static_cast<int>(
      syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0)));
  const landlock_path_beneath_attr rule = {handled, parent_fd};
  if (!ruleset.valid() || syscall(SYS_landlock_add_rule, ruleset.get(),
                                  LANDLOCK_RULE_PATH_BENEATH, &rule, 0) < 0) {
    return Errno::Last();
  }
  return ruleset;
}

bool SpellingLeadsToParent(int start_fd, const SocketFile& file) {
  const size_t name_start = file.spelling.rfind('/') + 1;
  const ErrnoOr<FileInfo> reached =
      StatAt(start_fd, file.spelling.substr(0, name_start) + ".");
  const ErrnoOr<FileInfo> parent = StatAt(file.parent_fd);
  return file.spelling.substr(name_start) == file.name && reached.ok() &&
         parent.ok() && reached->id == parent->id;
}

}  // namespace

Errno BindToFile(int socket, const SocketFile& file,
                 const Confinement& confinement) {
  const UniqueFd start(
      open(file.working_directory.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  if (!start.valid() || !SpellingLeadsToParent(start.get(), file)) {
    return BindInChild({socket, SocketAddress::Unix(file.name), file.parent_fd,
                        file.mode, -1});
  }
  UniqueFd ruleset;
  if (confinement.landlock_abi > 0) {
    ASSIGN_OR_RETURN(ruleset, RulesForSocketsIn(file.parent_fd));
  }
  return BindInChild({socket, SocketAddress::Unix(file.spelling), start.get(),
                      file.mode, ruleset.get()});
}

std::optional<FileId> IdentifyIfBornSince(const SocketFile& file,
                                          absl::Time since) {
  const UniqueFd pin(openat(file.parent_fd, file.name.c_str(),
                            O_PATH | O_NOFOLLOW | O_CLOEXEC));
  const ErrnoOr<FileInfo> info = StatAt(pin.get());
  struct statx times;
  if (!info.ok() || statx(pin.get(), "", AT_EMPTY_PATH,
                          STATX_BTIME | STATX_MTIME, &times) < 0) {
    return std::nullopt;
  }
  const bool has_birth = (times.stx_mask & STATX_BTIME) != 0;
  const statx_timestamp born = has_birth ? times.stx_btime : times.stx_mtime;
  // File systems without birth times may count in whole seconds.
  const absl::Duration lag = has_birth ? kFileClockLag : absl::Seconds(2);
  if (absl::TimeFromTimespec({born.tv_sec, born.tv_nsec}) < since - lag) {
    return std::nullopt;
  }
  return info->id;
}

}  // namespace cordon::net
