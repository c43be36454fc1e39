#include "core/base/processes.h"

#include <fcntl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "core/base/files.h"

namespace cordon {

std::string ReadProcFile(int directory, const std::string& path) {
  constexpr size_t kMaxProcFileBytes = 64 << 20;
  const UniqueFd file(openat(directory, path.c_str(), O_RDONLY | O_CLOEXEC));
  return ReadAll(file.get(), kMaxProcFileBytes).value_or("");
}

std::string ReadProcFileOf(pid_t pid, absl::string_view name) {
  return ReadProcFile(AT_FDCWD, absl::StrCat("/proc/", pid, "/", name));
}

std::optional<ProcessInfo> DescribeProcess(pid_t pid) {
  const std::string text = ReadProcFileOf(pid, "stat");
  // "PID (NAME) STATE PARENT GROUP SESSION TERMINAL ...", whatever is in NAME.
  const std::vector<absl::string_view> fields =
      absl::StrSplit(absl::string_view(text).substr(text.rfind(')') + 1), ' ');
  ProcessInfo info;
  if (fields.size() <= 20 || !absl::SimpleAtoi(fields[2], &info.parent) ||
      !absl::SimpleAtoi(fields[3], &info.group) ||
      !absl::SimpleAtoi(fields[5], &info.terminal) ||
      !absl::SimpleAtoi(fields[20], &info.start_ticks)) {
    return std::nullopt;
  }
  return info;
}

std::vector<std::string> ArgumentsOf(pid_t pid, size_t most_bytes) {
  const UniqueFd fd(open(absl::StrCat("/proc/", pid, "/cmdline").c_str(),
                         O_RDONLY | O_CLOEXEC));
  std::string text;
  char chunk[4096];
  while (text.size() < most_bytes) {
    const ssize_t size =
        read(fd.get(), chunk, std::min(sizeof chunk, most_bytes - text.size()));
    if (size > 0) text.append(chunk, size);
    if (size != sizeof chunk) break;
  }
  if (text.empty()) return {};
  if (text.back() == '\0') text.pop_back();
  return absl::StrSplit(text, '\0');
}

UniqueFd OpenPidfd(pid_t pid, unsigned flags) {
  return UniqueFd(syscall(SYS_pidfd_open, pid, flags));
}

std::vector<pid_t> AllProcesses() {
  std::vector<pid_t> pids;
  for (const std::string& name : NamesIn(AT_FDCWD, "/proc")) {
    if (pid_t pid; absl::SimpleAtoi(name, &pid)) pids.push_back(pid);
  }
  return pids;
}

bool IsDescendant(pid_t pid, pid_t ancestor) {
  while (pid > 1) {
    const std::optional<ProcessInfo> info = DescribeProcess(pid);
    if (!info) return false;
    if (info->parent == ancestor) return true;
    pid = info->parent;
  }
  return false;
}

void KillDescendants() {
  const pid_t self = getpid();
  // Each round kills the children; their orphans are the next round's.
  while (true) {
    const pid_t reaped = waitpid(-1, nullptr, WNOHANG | __WALL);
    if (reaped < 0) return;
    if (reaped > 0) continue;
    bool killed = false;
    for (const pid_t pid : AllProcesses()) {
      const std::optional<ProcessInfo> info = DescribeProcess(pid);
      if (info && info->parent == self) killed |= kill(pid, SIGKILL) == 0;
    }
    if (killed) waitpid(-1, nullptr, __WALL);
  }
}

int ExitStatusOf(int wait_status) {
  return WIFEXITED(wait_status) ? WEXITSTATUS(wait_status)
                                : 128 + WTERMSIG(wait_status);
}

}  // namespace cordon
