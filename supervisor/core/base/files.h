// Small file-system chores. A supervisor runs with umask 0, so whatever creates
// a file names its mode.

#ifndef CORDON_CORE_BASE_FILES_H_
#define CORDON_CORE_BASE_FILES_H_

#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "core/base/fd.h"
#include "core/base/status.h"

namespace cordon {

inline constexpr mode_t kPrivateFileMode = 0600;
inline constexpr mode_t kPrivateDirectoryMode = 0700;

// The bytes of a regular file. NotFound if it is absent, OutOfRange past
// `max_bytes`. Never waits on a FIFO or a device.
absl::StatusOr<std::string> ReadFile(const std::string& path, size_t max_bytes);

// Reads to the end of input. OutOfRange past `max_bytes`.
absl::StatusOr<std::string> ReadAll(int fd, size_t max_bytes);

absl::Status WriteAll(int fd, absl::string_view bytes);

// Replaces `path` in one step, following a symbolic link to it and making
// missing parents. An existing file keeps its mode; a new one gets `mode`.
absl::Status WriteFileAtomically(const std::string& path,
                                 absl::string_view bytes,
                                 mode_t mode = kPrivateFileMode);

absl::Status MakeDirectories(const std::string& path,
                             mode_t mode = kPrivateDirectoryMode);

// The names in a directory, without "." and "..", in no particular order.
ErrnoOr<std::vector<std::string>> ListDirectory(int directory_fd,
                                                const std::string& path);

// Likewise, but none if it cannot be listed.
std::vector<std::string> NamesIn(int directory_fd, const std::string& path);

// Those names, each joined to `directory`.
std::vector<std::string> PathsIn(const std::string& directory);

// openat, but ELOOP if any name in `path` is a link. `restrictions` are more of
// openat2's RESOLVE_ flags.
ErrnoOr<UniqueFd> OpenWithoutLinks(int directory, const std::string& path,
                                   int flags, uint64_t restrictions = 0);

ErrnoOr<std::string> ReadLink(int directory_fd, const std::string& path);

// Whether anything has this name, even a dangling link.
bool PathExists(const std::string& path);

// An absolute `path` with links resolved as far as it exists.
std::string CanonicalPath(const std::string& path);

// Likewise, and also through links whose targets do not exist yet: the file
// that opening `path` would reach or create.
std::string EventualPath(std::string path);

absl::StatusOr<std::string> CurrentDirectory();

// A nameless file that holds `bytes`, ready to be read.
absl::StatusOr<UniqueFd> MakeMemoryFile(absl::string_view bytes);

// Points stdin, stdout and stderr at /dev/null.
void DetachStdio();

// "/proc/self/fd/N": a path to the very object that `fd` pins.
std::string PathOfFd(int fd);

}  // namespace cordon

#endif  // CORDON_CORE_BASE_FILES_H_
