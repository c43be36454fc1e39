#include "core/secrets/run_directory.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <ctime>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/base/file_lock.h"
#include "core/base/files.h"
#include "core/base/path.h"
#include "core/base/unix_socket.h"

namespace cordon::secrets {
namespace {

// A younger directory may not have been locked yet.
constexpr time_t kAbandonedSeconds = 60;

UniqueFd OpenOwnDirectory(const std::string& path) {
  return UniqueFd(
      open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
}

void RemoveRunDirectory(int fd, const std::string& path) {
  for (const std::string& name : NamesIn(fd, "."))
    unlinkat(fd, name.c_str(), 0);
  rmdir(path.c_str());
}

void RemoveAbandoned(const std::string& parent) {
  for (const std::string& path : PathsIn(parent)) {
    const UniqueFd fd = OpenOwnDirectory(path);
    struct stat info = {};
    if (fstat(fd.get(), &info) == 0 &&
        info.st_mtime < time(nullptr) - kAbandonedSeconds &&
        !HasPresenceLock(path)) {
      RemoveRunDirectory(fd.get(), path);
    }
  }
}

absl::StatusOr<UniqueFd> UnixSocketAt(const std::string& path,
                                      decltype(ConnectUnix)* attach) {
  UniqueFd fd(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  RETURN_IF_ERROR(
      (fd.valid() ? attach(fd.get(), path) : Errno::Last()).ToStatus(path));
  return fd;
}

}  // namespace

absl::StatusOr<std::unique_ptr<RunDirectory>> RunDirectory::Create(
    const std::string& path) {
  RemoveAbandoned(std::string(Dirname(path)));
  if (mkdir(path.c_str(), kPrivateDirectoryMode) != 0) return ErrnoError(path);
  std::unique_ptr<RunDirectory> directory(new RunDirectory);
  directory->path_ = path;
  directory->directory_ = OpenOwnDirectory(path);
  if (!HoldPresenceLock(directory->directory_.get()).ok()) {
    return ErrnoError(path);
  }
  return directory;
}

RunDirectory::~RunDirectory() { RemoveRunDirectory(directory_.get(), path_); }

absl::Status RunDirectory::Put(absl::string_view name,
                               absl::string_view bytes) const {
  const UniqueFd file(openat(directory_.get(), std::string(name).c_str(),
                             O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR));
  if (!file.valid()) return ErrnoError(JoinPath(path_, name));
  return WriteAll(file.get(), bytes);
}

absl::StatusOr<UniqueFd> RunDirectory::Listen(absl::string_view name) const {
  return UnixSocketAt(JoinPath(path_, name), ListenUnix);
}

absl::StatusOr<UniqueFd> ConnectUnixSocket(const std::string& path) {
  return UnixSocketAt(path, ConnectUnix);
}

}  // namespace cordon::secrets
