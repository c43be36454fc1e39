#include "core/base/files.h"

#include <dirent.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <climits>
#include <cstdlib>

#include "absl/strings/str_cat.h"
#include "core/base/fd.h"
#include "core/base/path.h"

namespace cordon {

absl::StatusOr<std::string> ReadFile(const std::string& path,
                                     size_t max_bytes) {
  const UniqueFd fd(
      open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
  if (!fd.valid() && errno == ENOTDIR) errno = ENOENT;
  struct stat info;
  if (!fd.valid() || fstat(fd.get(), &info) != 0) return ErrnoError(path);
  if (!S_ISREG(info.st_mode)) {
    return absl::FailedPreconditionError(
        absl::StrCat(path, ": not a regular file"));
  }
  absl::StatusOr<std::string> bytes = ReadAll(fd.get(), max_bytes);
  if (!bytes.ok()) return Annotate(bytes.status(), path);
  return bytes;
}

absl::StatusOr<std::string> ReadAll(int fd, size_t max_bytes) {
  std::string bytes;
  char chunk[16384];
  while (true) {
    const ssize_t count = TEMP_FAILURE_RETRY(read(fd, chunk, sizeof chunk));
    if (count < 0) return ErrnoError("read");
    if (count == 0) return bytes;
    bytes.append(chunk, count);
    if (bytes.size() > max_bytes) {
      return absl::OutOfRangeError(
          absl::StrCat("larger than the limit of ", max_bytes, " bytes"));
    }
  }
}

absl::Status WriteAll(int fd, absl::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count =
        TEMP_FAILURE_RETRY(write(fd, bytes.data(), bytes.size()));
    if (count < 0) return ErrnoError("write");
    bytes.remove_prefix(count);
  }
  return absl::OkStatus();
}

absl::Status WriteFileAtomically(const std::string& path,
                                 absl::string_view bytes, mode_t mode) {
  const std::string target = CanonicalPath(path);
  RETURN_IF_ERROR(MakeDirectories(std::string(Dirname(target))));
  std::string draft = absl::StrCat(target, ".XXXXXX");
  const UniqueFd fd(mkostemp(draft.data(), O_CLOEXEC));
  if (!fd.valid()) return ErrnoError(path);
  if (struct stat old; stat(target.c_str(), &old) == 0) {
    // Under sudo the user's file stays theirs. Others may not give files away.
    const bool same_owner = fchown(fd.get(), old.st_uid, old.st_gid) == 0;
    mode = old.st_mode & (same_owner ? ALLPERMS : ACCESSPERMS);
  }
  absl::Status status = Annotate(WriteAll(fd.get(), bytes), path);
  if (status.ok() && (fchmod(fd.get(), mode) != 0 || fsync(fd.get()) != 0 ||
                      rename(draft.c_str(), target.c_str()) != 0)) {
    status = ErrnoError(path);
  }
  if (!status.ok()) unlink(draft.c_str());
  return status;
}

absl::Status MakeDirectories(const std::string& path, mode_t mode) {
  if (mkdir(path.c_str(), mode) == 0 || errno == EEXIST) {
    return absl::OkStatus();
  }
  const std::string parent(Dirname(path));
  if (errno != ENOENT || parent.empty()) return ErrnoError(path);
  RETURN_IF_ERROR(MakeDirectories(parent, mode));
  if (mkdir(path.c_str(), mode) != 0 && errno != EEXIST) {
    return ErrnoError(path);
  }
  return absl::OkStatus();
}

ErrnoOr<std::vector<std::string>> ListDirectory(int directory_fd,
                                                const std::string& path) {
  const UniqueFd fd(
      openat(directory_fd, path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!fd.valid()) return Errno::Last();
  std::vector<std::string> names;
  alignas(dirent64) char buffer[16384];
  while (true) {
    const ssize_t size = getdents64(fd.get(), buffer, sizeof buffer);
    if (size < 0) return Errno::Last();
    if (size == 0) return names;
    for (ssize_t at = 0; at < size;) {
      const auto* entry = reinterpret_cast<const dirent64*>(buffer + at);
      const absl::string_view name = entry->d_name;
      if (name != "." && name != "..") names.emplace_back(name);
      at += entry->d_reclen;
    }
  }
}

std::vector<std::string> NamesIn(int directory_fd, const std::string& path) {
  return ListDirectory(directory_fd, path).value_or({});
}

std::vector<std::string> PathsIn(const std::string& directory) {
  std::vector<std::string> paths;
  for (const std::string& name : NamesIn(AT_FDCWD, directory)) {
    paths.push_back(JoinPath(directory, name));
  }
  return paths;
}

ErrnoOr<UniqueFd> OpenWithoutLinks(int directory, const std::string& path,
                                   int flags, uint64_t restrictions) {
  const open_how how = {.flags = static_cast<unsigned>(flags),
                        .resolve = RESOLVE_NO_SYMLINKS | restrictions};
  UniqueFd fd(syscall(SYS_openat2, directory, path.c_str(), &how, sizeof how));
  if (!fd.valid()) return Errno::Last();
  return fd;
}

ErrnoOr<std::string> ReadLink(int directory_fd, const std::string& path) {
  char buffer[PATH_MAX];
  const ssize_t size =
      readlinkat(directory_fd, path.c_str(), buffer, sizeof buffer);
  if (size < 0) return Errno::Last();
  if (size == sizeof buffer) return Errno(ENAMETOOLONG);
  return std::string(buffer, size);
}

bool PathExists(const std::string& path) {
  struct stat info;
  return lstat(path.c_str(), &info) == 0;
}

std::string CanonicalPath(const std::string& path) {
  absl::string_view existing = path;
  while (existing.size() > 1 &&
         access(std::string(existing).c_str(), F_OK) != 0) {
    existing = Dirname(existing);
  }
  char resolved[PATH_MAX];
  if (realpath(std::string(existing).c_str(), resolved) == nullptr) return path;
  return NormalizePath(
      absl::StrCat(resolved, "/", path.substr(existing.size())));
}

std::string EventualPath(std::string path) {
  constexpr int kMaxDanglingLinks = 40;
  for (int links = 0; links < kMaxDanglingLinks; ++links) {
    path = CanonicalPath(path);
    std::string existing = path;
    while (existing.size() > 1 && !PathExists(existing)) {
      existing.resize(Dirname(existing).size());
    }
    const ErrnoOr<std::string> target = ReadLink(AT_FDCWD, existing);
    if (!target.ok()) break;
    path = JoinPath(Dirname(existing), *target) + path.substr(existing.size());
  }
  return path;
}

absl::StatusOr<std::string> CurrentDirectory() {
  char buffer[PATH_MAX];
  if (getcwd(buffer, sizeof buffer) == nullptr) {
    return ErrnoError("the current directory");
  }
  return std::string(buffer);
}

absl::StatusOr<UniqueFd> MakeMemoryFile(absl::string_view bytes) {
  UniqueFd fd(memfd_create("cordon", MFD_CLOEXEC));
  if (!fd.valid()) return ErrnoError("memfd_create");
  RETURN_IF_ERROR(WriteAll(fd.get(), bytes));
  lseek(fd.get(), 0, SEEK_SET);
  return fd;
}

void DetachStdio() {
  const UniqueFd null(open("/dev/null", O_RDWR | O_CLOEXEC));
  for (const int fd : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    dup2(null.get(), fd);
  }
}

std::string PathOfFd(int fd) { return absl::StrCat("/proc/self/fd/", fd); }

}  // namespace cordon
