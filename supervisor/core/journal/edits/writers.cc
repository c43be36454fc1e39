#include "core/journal/edits/writers.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include <algorithm>
#include <csignal>
#include <cstdio>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/base/fd.h"
#include "core/base/files.h"
#include "core/base/path.h"
#include "core/base/processes.h"

namespace cordon::journal {

Writers TakeLease(int fd) {
  // A broken lease raises SIGIO, which would end this process. SIGURG does not.
  if (fcntl(fd, F_SETSIG, SIGURG) != 0) return Writers::kUnknown;
  if (fcntl(fd, F_SETLEASE, F_RDLCK) == 0) return Writers::kNone;
  return errno == EAGAIN ? Writers::kSome : Writers::kUnknown;
}

OpenFiles::OpenFiles(const std::vector<pid_t>& processes) {
  for (const pid_t pid : processes) {
    ReadDescriptors(pid);
    ReadMappings(pid);
  }
}

void OpenFiles::ReadDescriptors(pid_t pid) {
  const std::string directory = absl::StrCat("/proc/", pid, "/fd");
  for (const std::string& name : NamesIn(AT_FDCWD, directory)) {
    std::string link = JoinPath(directory, name);
    // The mode of the link is that in which the descriptor was opened. A file
    // system that has stopped answering must not be asked.
    struct statx info;
    if (statx(AT_FDCWD, link.c_str(), AT_SYMLINK_NOFOLLOW, STATX_MODE, &info) !=
            0 ||
        (info.stx_mode & S_IWUSR) == 0 ||
        statx(AT_FDCWD, link.c_str(), AT_STATX_DONT_SYNC,
              STATX_TYPE | STATX_INO, &info) != 0 ||
        !S_ISREG(info.stx_mode)) {
      continue;
    }
    writers_.insert(
        {{makedev(info.stx_dev_major, info.stx_dev_minor), info.stx_ino},
         {pid, std::move(link)}});
  }
}

void OpenFiles::ReadMappings(pid_t pid) {
  const std::string maps = ReadProcFileOf(pid, "maps");
  for (const absl::string_view line : absl::StrSplit(maps, '\n')) {
    unsigned high = 0;
    unsigned low = 0;
    unsigned long inode = 0;
    // NOLINTNEXTLINE(cert-err34-c): the kernel writes these numbers.
    if (absl::StrContains(line, " rw-s ") &&
        std::sscanf(std::string(line).c_str(), "%*s %*s %*s %x:%x %lu", &high,
                    &low, &inode) == 3) {
      writers_.insert_or_assign(
          std::pair<dev_t, ino_t>(makedev(high, low), inode), Writer{pid, ""});
    }
  }
}

std::optional<Writer> OpenFiles::WriterOf(const FileInfo& info) const {
  const auto found = writers_.find({info.device, info.id.inode});
  if (found == writers_.end()) return std::nullopt;
  return found->second;
}

std::optional<uint64_t> WriteCallsOf(pid_t pid) {
  const std::string counters = ReadProcFileOf(pid, "io");
  for (absl::string_view line : absl::StrSplit(counters, '\n')) {
    uint64_t calls = 0;
    if (absl::ConsumePrefix(&line, "syscw:") &&
        absl::SimpleAtoi(line, &calls)) {
      return calls;
    }
  }
  return std::nullopt;
}

bool IsAsleep(pid_t pid) {
  const std::string tasks = absl::StrCat("/proc/", pid, "/task/");
  const auto threads = ListDirectory(AT_FDCWD, tasks);
  return threads.ok() &&
         std::all_of(
             threads->begin(), threads->end(), [&](const std::string& id) {
               // The state follows the program's name, which may hold
               // anything.
               const std::string stat =
                   ReadProcFile(AT_FDCWD, absl::StrCat(tasks, id, "/stat"));
               return absl::StartsWith(
                   absl::ClippedSubstr(stat, stat.rfind(')')), ") S");
             });
}

bool StillHolds(const std::string& link, const FileInfo& info) {
  struct stat held;
  return !link.empty() && stat(link.c_str(), &held) == 0 &&
         held.st_dev == info.device && held.st_ino == info.id.inode;
}

}  // namespace cordon::journal
