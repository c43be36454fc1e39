#include "core/broker/decode/decoder.h"

#include <linux/limits.h>
#include <linux/openat2.h>
#include <sys/stat.h>

#include <cstdio>
#include <utility>

#include "core/base/nesting.h"

namespace cordon {
namespace {

// glibc's O_LARGEFILE is 0 on 64-bit systems; the kernel's bit differs by
// architecture.
#if defined(__aarch64__)
constexpr int kKernelLargeFile = 0400000;
#else
constexpr int kKernelLargeFile = 0100000;
#endif
constexpr int kKnownOpenFlags =
    O_ACCMODE | O_CREAT | O_EXCL | O_NOCTTY | O_TRUNC | O_APPEND | O_NONBLOCK |
    O_SYNC | O_ASYNC | O_DIRECT | kKernelLargeFile | O_NOFOLLOW | O_NOATIME |
    O_CLOEXEC | O_PATH | O_TMPFILE;
constexpr int kTmpfileBit = O_TMPFILE & ~O_DIRECTORY;

constexpr uint64_t kKnownRestrictions =
    RESOLVE_NO_XDEV | RESOLVE_NO_MAGICLINKS | RESOLVE_NO_SYMLINKS |
    RESOLVE_BENEATH | RESOLVE_IN_ROOT | RESOLVE_CACHED;

}  // namespace

ErrnoOr<PathArgument> Decoder::Path(At at) const {
  PathArgument argument = {.follow = at.follow};
  if (at.directory != At::kNone) argument.directory = Int(at.directory);
  const int flags = at.flags == At::kNone ? 0 : Int(at.flags);
  if ((flags & ~(AT_SYMLINK_NOFOLLOW | AT_EMPTY_PATH)) != 0) {
    return Errno(EINVAL);
  }
  if (at.path == At::kNone) {
    argument.form = PathArgument::Form::kOpenFile;
    return argument;
  }
  if ((flags & AT_SYMLINK_NOFOLLOW) != 0) argument.follow = Follow::kNo;
  const uint64_t address = call_.argument(at.path);
  const bool may_be_empty = (flags & AT_EMPTY_PATH) != 0;
  if (address != 0 || !may_be_empty) {
    ASSIGN_OR_RETURN(argument.path,
                     call_.caller().ReadString(address, PATH_MAX));
  }
  if (may_be_empty && argument.path.empty()) {
    argument.form = PathArgument::Form::kDescriptor;
  }
  return argument;
}

ErrnoOr<PathArgument> Decoder::Entry(At at) const {
  at.follow = Follow::kEntry;
  return Path(at);
}

ErrnoOr<std::string> Decoder::Bytes(uint64_t address, size_t size) const {
  std::string bytes(size, '\0');
  RETURN_IF_ERROR(call_.caller().Read(address, bytes.data(), size));
  return bytes;
}

Errno Decoder::Extensible(uint64_t address, uint64_t size, void* known,
                          size_t known_size) const {
  constexpr size_t kPage = 4096;
  if (size < known_size) return Errno(EINVAL);
  if (size > kPage) return Errno(E2BIG);
  ASSIGN_OR_RETURN(const std::string bytes, Bytes(address, size));
  bytes.copy(static_cast<char*>(known), known_size);
  return Errno(bytes.find_first_not_of('\0', known_size) == std::string::npos
                   ? 0
                   : E2BIG);
}

Decoded Decoder::Open(At at, int flags, mode_t mode) const {
  flags &= kKnownOpenFlags;
  if ((flags & O_PATH) != 0) {
    flags &= O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;
  }
  const auto has = [flags](int wanted) { return (flags & wanted) == wanted; };
  if (has(O_CREAT | O_DIRECTORY) ||
      (has(kTmpfileBit) && (!has(O_TMPFILE) || (flags & O_ACCMODE) == 0))) {
    return Errno(EINVAL);
  }
  if (has(O_NOFOLLOW)) at.follow = Follow::kNo;
  if (has(O_CREAT | O_EXCL)) at.follow = Follow::kEntry;
  ASSIGN_OR_RETURN(PathArgument where, Path(at));
  return Operation(OpenOperation{std::move(where), flags, mode & ALLPERMS});
}

Decoded Decoder::OpenHow() const {
  open_how how;
  RETURN_IF_ERROR(
      Extensible(call_.argument(2), call_.argument(3), &how, sizeof how));
  const bool creates = (how.flags & (O_CREAT | kTmpfileBit)) != 0;
  constexpr uint64_t kScopes = RESOLVE_BENEATH | RESOLVE_IN_ROOT;
  if ((how.flags & ~uint64_t{kKnownOpenFlags}) != 0 ||
      (how.resolve & ~kKnownRestrictions) != 0 ||
      (how.resolve & kScopes) == kScopes ||
      (how.mode & ~uint64_t{creates ? ALLPERMS : 0U}) != 0) {
    return Errno(EINVAL);
  }
  if ((how.resolve & RESOLVE_CACHED) != 0) return Errno(EAGAIN);
  ASSIGN_OR_RETURN(Operation operation, Open({0, 1}, how.flags, how.mode));
  std::get<OpenOperation>(operation).where.restrictions = how.resolve;
  return operation;
}

Decoded Decoder::Truncate() const {
  const auto length = static_cast<off_t>(call_.argument(1));
  if (length < 0) return Errno(EINVAL);
  ASSIGN_OR_RETURN(PathArgument where, Path({.path = 0}));
  return Operation(TruncateOperation{std::move(where), length});
}

Decoded Decoder::Mkdir(At at, int mode) const {
  ASSIGN_OR_RETURN(PathArgument where, Entry(at));
  return Operation(MakeOperation{
      std::move(where), static_cast<mode_t>(S_IFDIR | (mode & ALLPERMS))});
}

Decoded Decoder::Mknod(At at, int mode) const {
  const mode_t type = (mode & S_IFMT) == 0 ? S_IFREG : mode & S_IFMT;
  if (S_ISDIR(type) || S_ISCHR(type) || S_ISBLK(type)) return Errno(EPERM);
  if (!S_ISREG(type) && !S_ISFIFO(type) && !S_ISSOCK(type)) {
    return Errno(EINVAL);
  }
  ASSIGN_OR_RETURN(PathArgument where, Entry(at));
  return Operation(MakeOperation{std::move(where), type | (mode & ALLPERMS)});
}

Decoded Decoder::Symlink(At at) const {
  ASSIGN_OR_RETURN(std::string text,
                   call_.caller().ReadString(call_.argument(0), PATH_MAX));
  if (text.empty()) return Errno(ENOENT);
  ASSIGN_OR_RETURN(PathArgument where, Entry(at));
  return Operation(MakeOperation{std::move(where), S_IFLNK, std::move(text)});
}

Decoded Decoder::Remove(At at, int flags) const {
  if ((flags & ~AT_REMOVEDIR) != 0) return Errno(EINVAL);
  ASSIGN_OR_RETURN(PathArgument where, Entry(at));
  return Operation(RemoveOperation{std::move(where),
                                   flags == 0 ? RemoveOperation::Kind::kUnlink
                                              : RemoveOperation::Kind::kRmdir});
}

Decoded Decoder::Rename(At from, At to, unsigned flags) const {
  // RENAME_WHITEOUT would leave a device behind.
  if (flags != 0 && flags != RENAME_NOREPLACE && flags != RENAME_EXCHANGE) {
    return Errno(EINVAL);
  }
  ASSIGN_OR_RETURN(PathArgument source, Entry(from));
  ASSIGN_OR_RETURN(PathArgument destination, Entry(to));
  return Operation(
      RenameOperation{std::move(source), std::move(destination), flags});
}

Decoded Decoder::Link(At from, At to, int flags) const {
  if ((flags & ~(AT_SYMLINK_FOLLOW | AT_EMPTY_PATH)) != 0) return Errno(EINVAL);
  from.follow = (flags & AT_SYMLINK_FOLLOW) != 0 ? Follow::kYes : Follow::kNo;
  ASSIGN_OR_RETURN(PathArgument source, Path(from));
  if ((flags & AT_EMPTY_PATH) != 0 && source.path.empty()) {
    source.form = PathArgument::Form::kDescriptor;
  }
  ASSIGN_OR_RETURN(PathArgument destination, Entry(to));
  return Operation(LinkOperation{std::move(source), std::move(destination)});
}

Decoded Decoder::Access(At at, int mode) const {
  ASSIGN_OR_RETURN(PathArgument where, Path(at));
  return Operation(AccessOperation{std::move(where), mode});
}

Decoded Decoder::Nesting() const {
  if (call_.argument(2) > kLargestNestingMessage) return Errno(E2BIG);
  ASSIGN_OR_RETURN(std::string message,
                   Bytes(call_.argument(1), call_.argument(2)));
  return Operation(NestingOperation{std::move(message)});
}

}  // namespace cordon
