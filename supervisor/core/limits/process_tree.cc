#include "core/limits/process_tree.h"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <optional>
#include <string>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/base/fd.h"
#include "core/base/files.h"
#include "core/base/processes.h"

namespace cordon {
namespace {

// An id can be reused between two scans, so what is known of ids expires.
constexpr int kScansPerRefresh = 100;
constexpr int kMaxKillRounds = 100;

// Once a process's first thread has exited, only the others show its memory.
std::string ReadMemoryFile(pid_t pid, absl::string_view name) {
  std::string text = ReadProcFileOf(pid, name);
  if (absl::StrContains(text, "Anon:")) return text;
  for (const std::string& thread :
       NamesIn(AT_FDCWD, absl::StrCat("/proc/", pid, "/task"))) {
    text = ReadProcFileOf(pid, absl::StrCat("task/", thread, "/", name));
    if (absl::StrContains(text, "Anon:")) break;
  }
  return text;
}

// The pidfd pins the process while its start time is compared, so the signal
// cannot reach a later holder of the id.
void SignalProcess(const ProcessUsage& process, int signal) {
  const UniqueFd pidfd = OpenPidfd(process.pid);
  const std::optional<ProcessInfo> now = DescribeProcess(process.pid);
  if (now && now->start_ticks == process.start_ticks) {
    syscall(SYS_pidfd_send_signal, pidfd.get(), signal, nullptr, 0);
  }
}

}  // namespace

pid_t ProcessTree::init() {
  if (std::exchange(root_kind_, Root::kInit) == Root::kInit) return root_;
  for (const pid_t pid : AllProcesses()) {
    const std::optional<ProcessInfo> info = DescribeProcess(pid);
    if (info && info->parent == root_) return root_ = pid;
  }
  return root_;
}

// Leaves `pid` unknown if an ancestor ends meanwhile; the next scan retries.
void ProcessTree::Classify(pid_t pid) {
  std::vector<pid_t> lineage;
  while (pid != root_ && pid != 0 && !known_.contains(pid)) {
    const std::optional<ProcessInfo> info = DescribeProcess(pid);
    if (!info) return;
    lineage.push_back(std::exchange(pid, info->parent));
  }
  const bool is_inside =
      pid == root_ || (pid != 0 && known_[pid] != Membership::kOutside);
  for (const pid_t descendant : lineage) {
    known_[descendant] = is_inside ? Membership::kInside : Membership::kOutside;
  }
}

std::vector<pid_t> ProcessTree::Pids() {
  init();
  const bool refresh = ++scans_ % kScansPerRefresh == 0;
  const std::vector<pid_t> all = AllProcesses();
  const Memberships before = std::exchange(known_, {});
  for (const pid_t pid : all) {
    const auto found = before.find(pid);
    if (found != before.end() &&
        (!refresh || found->second == Membership::kKilled)) {
      known_.insert(*found);
    }
  }
  std::vector<pid_t> inside;
  for (const pid_t pid : all) {
    Classify(pid);
    const auto found = known_.find(pid);
    if (found != known_.end() && found->second == Membership::kInside) {
      inside.push_back(pid);
    }
  }
  return inside;
}

std::vector<ProcessUsage> ProcessTree::Describe() {
  scans_ = kScansPerRefresh - 1;
  std::vector<ProcessUsage> processes;
  for (const pid_t pid : Pids()) {
    if (const std::optional<ProcessInfo> info = DescribeProcess(pid)) {
      processes.push_back({pid, info->parent, info->start_ticks});
    }
  }
  return processes;
}

void ProcessTree::SignalAll(int signal) {
  for (const ProcessUsage& process : Describe()) SignalProcess(process, signal);
}

size_t ProcessTree::Kill(const std::vector<ProcessUsage>& victims) {
  absl::flat_hash_set<pid_t> spared;
  for (const auto& [pid, membership] : known_) {
    if (membership == Membership::kInside) spared.insert(pid);
  }
  // Each process that died would make room for a fork bomb's next, so all are
  // stopped before they are killed. The first is not, as its parent would see.
  std::vector<ProcessUsage> caught;
  std::vector<ProcessUsage> next = victims;
  for (int round = 0; !next.empty() && round < kMaxKillRounds; ++round) {
    for (const ProcessUsage& process : next) {
      SignalProcess(process, caught.empty() ? SIGKILL : SIGSTOP);
      caught.push_back(process);
      known_[process.pid] = Membership::kKilled;
      spared.erase(process.pid);
    }
    // A new process that no spared one started is a victim's child, or was
    // until the victim died.
    next = Describe();
    std::erase_if(next, [&spared](const ProcessUsage& process) {
      if (spared.contains(process.parent)) spared.insert(process.pid);
      return spared.contains(process.pid);
    });
  }
  for (const ProcessUsage& process : caught) SignalProcess(process, SIGKILL);
  return caught.size();
}

uint64_t MemoryUpperBound(pid_t pid) {
  const std::string status = ReadMemoryFile(pid, "status");
  return (NumberAfter(status, "RssAnon:") + NumberAfter(status, "RssShmem:") +
          NumberAfter(status, "VmSwap:")) *
         1024;
}

uint64_t ProportionalMemory(pid_t pid) {
  // A process that is not dumpable hides this file.
  const std::string rollup = ReadMemoryFile(pid, "smaps_rollup");
  if (!absl::StrContains(rollup, "Pss_Anon:")) return MemoryUpperBound(pid);
  return (NumberAfter(rollup, "Pss_Anon:") + NumberAfter(rollup, "Pss_Shmem:") +
          NumberAfter(rollup, "SwapPss:")) *
         1024;
}

uint64_t NumberAfter(absl::string_view text, absl::string_view name) {
  for (absl::string_view line : absl::StrSplit(text, '\n')) {
    uint64_t number;
    if (absl::ConsumePrefix(&line, name) &&
        absl::SimpleAtoi(absl::StripSuffix(line, "kB"), &number)) {
      return number;
    }
  }
  return 0;
}

}  // namespace cordon
