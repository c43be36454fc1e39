#include "core/limits/limit_enforcer.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <ctime>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/base/files.h"
#include "core/base/processes.h"
#include "core/base/text.h"
#include "core/policy/limit_verdicts.h"

namespace cordon {
namespace {

constexpr absl::Duration kTimeToStop = absl::Seconds(5);
// A large tree is measured less often, so that it takes a twentieth of a CPU.
constexpr int kIntervalPerCost = 20;
constexpr absl::Duration kLongestMeasuringInterval = absl::Seconds(1);
// A killed process stays charged to the cgroup until its pages are freed.
constexpr absl::Duration kTimeToFreeMemory = absl::Seconds(2);
// The kernel's ceilings count threads, and the limit does not.
constexpr uint64_t kTasksPerProcess = 16;
constexpr uint64_t kFewestTasks = 512;
constexpr uint64_t kMostTasks = 1 << 22;
constexpr uint64_t kTasksForOtherPrograms = 4096;
constexpr size_t kMaxShownCommandBytes = 200;

absl::Duration ReadClock(clockid_t clock) {
  timespec now;
  clock_gettime(clock, &now);
  return absl::DurationFromTimespec(now);
}

// Stops a fork bomb from starving the supervisor before it is noticed. Since
// Linux 5.14, RLIMIT_NPROC counts within a user namespace. Without one it
// counts all the user's tasks, and must leave room for them. Root is exempt.
void LimitTasksOfUser(pid_t init, uint64_t tasks,
                      LimitEnforcer::UserNamespace user_namespace) {
  if (user_namespace == LimitEnforcer::UserNamespace::kShared) {
    struct sysinfo host = {};
    sysinfo(&host);
    tasks += host.procs + kTasksForOtherPrograms;
  }
  if (rlimit limit; getrlimit(RLIMIT_NPROC, &limit) == 0) {
    limit = {std::min<rlim_t>(limit.rlim_cur, tasks),
             std::min<rlim_t>(limit.rlim_max, tasks)};
    prlimit(init, RLIMIT_NPROC, &limit, nullptr);
  }
}

LimitReport ReportOn(Action action, Verdict verdict) {
  action.op = Op::kLimit;

  return {std::move(action), std::move(verdict)};
}

}  // namespace

std::string LimitReport::Message() const {
  return absl::StrCat(
      "ended ", action.target, " (rule ", verdict.rule.name(), ", ",
      Describe(verdict.source), "): ", verdict.reason,
      verdict.remedy.empty() ? "" : ". To allow more: ", verdict.remedy);
}

LimitRules LimitsInForce(const Rules& rules) {
  if (!rules.files.unattended.value) return rules.limits;
  uint64_t memory = uint64_t{1} * sysconf(_SC_PHYS_PAGES) * getpagesize();
  // A container may have far less than its host.
  const uint64_t container =
      NumberAfter(ReadFile("/sys/fs/cgroup/memory.max", 64).value_or(""), "");
  if (container > 0) memory = std::min(memory, container);
  return WithUnattendedDefaults(rules.limits, memory);
}

std::function<bool()> OutOfTimeCheck(const LimitRules& limits) {
  if (limits.timeout_ms.value == 0) return [] { return false; };
  const absl::Duration end = ReadClock(CLOCK_MONOTONIC) + kTimeToStop +
                             absl::Milliseconds(limits.timeout_ms.value);
  return [end] { return ReadClock(CLOCK_MONOTONIC) >= end; };
}

LimitEnforcer::LimitEnforcer(LimitRules limits, ProcessTree tree, Owner owner)
    : limits_(std::move(limits)),
      tree_(std::move(tree)),
      owner_(std::move(owner)) {
  const absl::Duration now = ReadClock(CLOCK_MONOTONIC);
  if (limits_.timeout_ms.value > 0) {
    timeout_at_ = now + absl::Milliseconds(limits_.timeout_ms.value);
  }
  if (limits_.memory_bytes.value > 0 || limits_.processes.value > 0) {
    measure_at_ = now + kMeasuringInterval;
  }
}

void LimitEnforcer::SetKernelCeilings(UserNamespace user_namespace) {
  const uint64_t memory = limits_.memory_bytes.value;
  const uint64_t processes = limits_.processes.value;
  if (memory == 0 && processes == 0) return;
  const uint64_t tasks =
      processes == 0
          ? 0
          : std::clamp(processes * kTasksPerProcess, kFewestTasks, kMostTasks);
  // Without a cgroup, the measurements alone enforce the limits.
  cgroup_ =
      Cgroup::Create(tree_.init(), {.memory_high = memory + memory / 16,
                                    .memory_max = KernelMemoryCeiling(memory),
                                    .tasks = tasks})
          .value_or(nullptr);
  if (!cgroup_ && tasks > 0)
    LimitTasksOfUser(tree_.init(), tasks, user_namespace);
}

void LimitEnforcer::OnCommandStarted() {
  if (cgroup_) cgroup_->Release(tree_.init());
}

void LimitEnforcer::ReserveDisk(const std::string& store,
                                const std::string& workspace) {
  disk_.emplace(store, workspace);
  check_disk_at_ = ReadClock(CLOCK_MONOTONIC) + disk_->time_to_next_check();
}

int LimitEnforcer::wait_ms() const {
  const absl::Duration wait =
      std::min({timeout_at_, kill_at_, measure_at_, check_disk_at_}) -
      ReadClock(CLOCK_MONOTONIC);
  return static_cast<int>(absl::ToInt64Milliseconds(
      std::clamp(absl::Ceil(wait, absl::Milliseconds(1)), absl::ZeroDuration(),
                 absl::Hours(1))));
}

void LimitEnforcer::Check() {
  const absl::Duration now = ReadClock(CLOCK_MONOTONIC);
  if (now >= timeout_at_) {
    timed_out_ = true;
    StopTree(TimeoutVerdict(limits_.timeout_ms));
  }
  if (now >= check_disk_at_) {
    std::optional<Verdict> shortage = CheckDisk();
    check_disk_at_ = now + disk_->time_to_next_check();
    if (shortage) StopTree(*std::move(shortage));
  }
  if (now >= measure_at_) {
    const absl::Duration before = ReadClock(CLOCK_THREAD_CPUTIME_ID);
    Measure();
    const absl::Duration cost = ReadClock(CLOCK_THREAD_CPUTIME_ID) - before;
    measure_at_ = now + std::clamp(cost * kIntervalPerCost, kMeasuringInterval,
                                   kLongestMeasuringInterval);
  }
  if (now < kill_at_) return;
  kill_at_ = absl::InfiniteDuration();
  owner_.kill_tree();
}

void LimitEnforcer::Finish() {
  ReportKernelActions();
  cgroup_.reset();
  if (disk_ && !is_stopping_) {
    if (std::optional<Verdict> shortage = CheckDisk()) {
      owner_.report(ReportOn({.target = "the run"}, *std::move(shortage)));
    }
  }
  disk_.reset();
}

void LimitEnforcer::Measure() {
  const uint64_t refused_forks = reported_.refused_forks;
  const uint64_t charged = ReportKernelActions().unreclaimable_bytes;
  // A fork bomb's processes come and go faster than they can be listed.
  if (reported_.refused_forks > refused_forks) {
    cgroup_->WhileFrozen([this] { EnforceProcessLimit(); });
  }
  const bool is_settled =
      ReadClock(CLOCK_MONOTONIC) - last_kill_ > kTimeToFreeMemory;
  const std::vector<pid_t> pids = tree_.Pids();
  if (limits_.processes.value > 0 && pids.size() > limits_.processes.value) {
    EnforceProcessLimit();
    return;
  }
  if (limits_.memory_bytes.value == 0) return;
  uint64_t at_most = 0;
  for (const pid_t pid : pids) at_most += MemoryUpperBound(pid);
  if (std::max(at_most, charged) > limits_.memory_bytes.value) {
    EnforceMemoryLimit(is_settled ? charged : 0);
  }
}

void LimitEnforcer::EnforceProcessLimit() {
  const std::vector<ProcessUsage> processes = tree_.Describe();
  const uint64_t limit = limits_.processes.value;
  if (limit == 0 || processes.size() <= limit) return;
  End(ChooseForProcessCount(processes),
      ProcessVerdict(limits_.processes, processes.size()));
}

void LimitEnforcer::EnforceMemoryLimit(uint64_t charged_to_cgroup) {
  std::vector<ProcessUsage> processes = tree_.Describe();
  uint64_t used = 0;
  for (ProcessUsage& process : processes) {
    process.memory_bytes = ProportionalMemory(process.pid);
    used += process.memory_bytes;
  }
  // Only a cgroup sees files in tmpfs and the kernel's own allocations.
  used = std::max(used, charged_to_cgroup);
  const uint64_t limit = limits_.memory_bytes.value;
  if (used <= limit || processes.empty()) return;
  End(ChooseForMemory(processes, limit, used - limit),
      MemoryVerdict(limits_.memory_bytes, used));
}

Cgroup::Counters LimitEnforcer::ReportKernelActions() {
  if (!cgroup_) return {};
  const Cgroup::Counters now = cgroup_->Read();
  if (now.kernel_kills > reported_.kernel_kills) {
    owner_.report(ReportOn({.target = "a process that the kernel chose"},
                           KernelKillVerdict(limits_.memory_bytes)));
  }
  if (now.refused_forks > 0 && reported_.refused_forks == 0) {
    owner_.report(ReportOn({.target = "a fork or a new thread"},
                           RefusedForkVerdict(limits_.processes)));
  }
  return reported_ = now;
}

std::optional<Verdict> LimitEnforcer::CheckDisk() {
  const std::optional<DiskReserve::Shortage> shortage = disk_->Check();
  if (!shortage) return std::nullopt;
  return DiskVerdict(shortage->directory, shortage->left);
}

void LimitEnforcer::End(const std::vector<ProcessUsage>& victims,
                        Verdict verdict) {
  // A process that has exited has no arguments, so name the first that has.
  pid_t first = victims.front().pid;
  std::string target;
  for (const ProcessUsage& victim : victims) {
    target = ShellJoin(ArgumentsOf(victim.pid));
    if (target.empty()) continue;
    first = victim.pid;
    break;
  }
  const ErrnoOr<std::string> exe =
      ReadLink(AT_FDCWD, absl::StrCat("/proc/", first, "/exe"));
  if (target.size() > kMaxShownCommandBytes) {
    target = target.substr(0, kMaxShownCommandBytes) + "...";
  }
  target = target.empty() ? absl::StrCat("process ", first)
                          : absl::StrCat("`", target, "`");
  const size_t killed = tree_.Kill(victims);
  last_kill_ = ReadClock(CLOCK_MONOTONIC);
  if (killed > 1) absl::StrAppend(&target, " and ", killed - 1, " more");
  owner_.report(
      ReportOn({.pid = first, .exe = exe.ok() ? *exe : "", .target = target},
               std::move(verdict)));
}

void LimitEnforcer::StopTree(Verdict verdict) {
  is_stopping_ = true;
  timeout_at_ = check_disk_at_ = absl::InfiniteDuration();
  kill_at_ = ReadClock(CLOCK_MONOTONIC) + kTimeToStop;
  owner_.await_all();
  tree_.SignalAll(SIGTERM);
  tree_.SignalAll(SIGCONT);
  owner_.report(ReportOn({.target = "the run"}, std::move(verdict)));
}

}  // namespace cordon
