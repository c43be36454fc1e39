#include "core/broker/process/caller.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>

#include <algorithm>
#include <cstring>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "core/base/files.h"
#include "core/base/processes.h"

namespace cordon {
namespace {

constexpr unsigned kPidfdThread = O_EXCL;  // Linux 6.9

Errno TransferError(ssize_t transferred, size_t wanted) {
  if (transferred < 0) return Errno::Last();
  return Errno(static_cast<size_t>(transferred) == wanted ? 0 : EFAULT);
}

std::string ProcName(int fd) {
  return fd == AT_FDCWD ? "cwd" : absl::StrCat("fd/", fd);
}

}  // namespace

Caller Caller::Unopened(pid_t tid) {
  Caller caller;
  caller.tid_ = caller.pid_ = tid;
  return caller;
}

ErrnoOr<Caller> Caller::Open(pid_t tid) {
  Caller caller = Unopened(tid);
  caller.proc_.Reset(
      open(absl::StrCat("/proc/", tid).c_str(), O_PATH | O_CLOEXEC));
  if (!caller.proc_.valid()) return Errno::Last();
  // This fails for any thread but a process's first.
  caller.pidfd_ = OpenPidfd(tid, 0);
  if (!caller.pidfd_.valid()) {
    if (!absl::SimpleAtoi(caller.Status("Tgid"), &caller.pid_)) {
      return Errno(ESRCH);
    }
    caller.pidfd_ = OpenPidfd(tid, kPidfdThread);
    if (!caller.pidfd_.valid()) caller.pidfd_ = OpenPidfd(caller.pid_, 0);
  }
  caller.Refresh();
  return caller;
}

bool Caller::Refresh() {
  ErrnoOr<std::string> path = ReadLink(proc_.get(), "exe");
  if (!path.ok()) return false;
  executable_ = *std::move(path);
  memo_ = {};
  return true;
}

Errno Caller::Read(uint64_t address, void* buffer, size_t size) const {
  const iovec local = {buffer, size};
  const iovec remote = {reinterpret_cast<void*>(address), size};
  return TransferError(process_vm_readv(tid_, &local, 1, &remote, 1, 0), size);
}

Errno Caller::Write(uint64_t address, const void* buffer, size_t size) const {
  const iovec local = {const_cast<void*>(buffer), size};
  const iovec remote = {reinterpret_cast<void*>(address), size};
  return TransferError(process_vm_writev(tid_, &local, 1, &remote, 1, 0), size);
}

ErrnoOr<std::string> Caller::ReadString(uint64_t address,
                                        size_t capacity) const {
  // The string may end just before an unmapped page, so no read crosses one.
  constexpr size_t kPage = 4096;
  std::string text;
  char chunk[512];
  while (text.size() < capacity) {
    const uint64_t at = address + text.size();
    const size_t size =
        std::min({sizeof chunk, kPage - at % kPage, capacity - text.size()});
    RETURN_IF_ERROR(Read(at, chunk, size));
    const size_t length = strnlen(chunk, size);
    text.append(chunk, length);
    if (length < size) return text;
  }
  return Errno(ENAMETOOLONG);
}

ErrnoOr<UniqueFd> Caller::Duplicate(int fd) const {
  if (!pidfd_.valid()) return Errno(EPERM);
  UniqueFd copy(syscall(SYS_pidfd_getfd, pidfd_.get(), fd, 0));
  if (!copy.valid()) return Errno(errno == ENOSYS ? EPERM : errno);
  return copy;
}

// Finding such a link costs twice as much as reading it, and one that is held
// open still tells what the number refers to now.
ErrnoOr<std::string> Caller::ReadFdLink(int fd) const {
  for (const auto& [number, link] : links_) {
    if (number == fd) return ReadLink(link.get(), "");
  }
  UniqueFd link(openat(proc_.get(), ProcName(fd).c_str(),
                       O_PATH | O_NOFOLLOW | O_CLOEXEC));
  if (!link.valid()) return Errno::Last();
  if (links_.size() == kMostLinks) links_.erase(links_.begin());
  return ReadLink(links_.emplace_back(fd, std::move(link)).second.get(), "");
}

ErrnoOr<std::string> Caller::DescribeFd(int fd) const {
  ErrnoOr<std::string> text = ReadFdLink(fd);
  if (text.status().value() == ENOENT) return Errno(EBADF);
  if (text.status().value() != EACCES) return text;
  // /proc withholds the descriptors of a process that is not dumpable.
  ASSIGN_OR_RETURN(const UniqueFd copy, Duplicate(fd));
  return ReadLink(AT_FDCWD, PathOfFd(copy.get()));
}

ErrnoOr<Caller::OpenFile> Caller::Pin(int fd) const {
  if (fd != AT_FDCWD) {
    ErrnoOr<UniqueFd> copy = Duplicate(fd);
    if (copy.ok()) {
      const int flags = fcntl(copy->get(), F_GETFL);
      return OpenFile{*std::move(copy), flags & (O_ACCMODE | O_PATH)};
    }
    if (copy.status().value() == EBADF) return copy.status();
  }
  const std::string name = ProcName(fd);
  UniqueFd handle(openat(proc_.get(), name.c_str(), O_PATH | O_CLOEXEC));
  if (!handle.valid()) return Errno(errno == ENOENT ? EBADF : errno);
  // The link's own mode says how the file is open. Another thread could swap
  // the descriptor in between, so it never vouches for writing.
  struct stat link;
  const bool is_open =
      fstatat(proc_.get(), name.c_str(), &link, AT_SYMLINK_NOFOLLOW) == 0 &&
      (link.st_mode & (S_IRUSR | S_IWUSR)) != 0;
  return OpenFile{std::move(handle), is_open ? O_RDONLY : O_PATH};
}

std::vector<std::string> Caller::Arguments() const { return ArgumentsOf(tid_); }

std::string Caller::Status(absl::string_view key) const {
  if (!status_.valid()) {
    status_.Reset(openat(proc_.get(), "status", O_RDONLY | O_CLOEXEC));
  }
  char buffer[8192];
  const ssize_t size = pread(status_.get(), buffer, sizeof buffer, 0);
  absl::string_view text(buffer, std::max<ssize_t>(size, 0));
  const size_t start = text.find(absl::StrCat("\n", key, ":"));
  if (start == absl::string_view::npos) return "";
  text = text.substr(start + 1);
  text = text.substr(0, text.find('\n'));
  return std::string(text.substr(text.rfind('\t') + 1));
}

ErrnoOr<mode_t> Caller::Umask() const {
  const std::string octal = Status("Umask");
  if (octal.empty()) return Errno(EACCES);
  return static_cast<mode_t>(std::strtoul(octal.c_str(), nullptr, 8));
}

std::string Caller::OwnPid() const { return Status("NStgid"); }
std::string Caller::OwnTid() const { return Status("NSpid"); }

bool Caller::HasPendingSignal() const {
  const auto mask = [this](absl::string_view key) {
    return std::strtoull(Status(key).c_str(), nullptr, 16);
  };
  // A signal for the whole process is given to its first thread if it can be.
  const uint64_t pending = mask("SigPnd") | (tid_ == pid_ ? mask("ShdPnd") : 0);
  return (pending & ~mask("SigBlk")) != 0;
}

}  // namespace cordon
