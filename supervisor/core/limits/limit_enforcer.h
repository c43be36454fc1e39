// Holds a run to its limits on time, memory, processes and disk space.
//
// The supervisor always measures the tree and chooses what to end, because the
// kernel would choose the largest process, which is often the agent. A cgroup,
// where one is to be had, adds hard ceilings somewhat above the limits.

#ifndef CORDON_CORE_LIMITS_LIMIT_ENFORCER_H_
#define CORDON_CORE_LIMITS_LIMIT_ENFORCER_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "core/events/event.h"
#include "core/limits/cgroup.h"
#include "core/limits/disk_reserve.h"
#include "core/limits/process_tree.h"
#include "core/policy/limit_rules.h"
#include "core/policy/rules.h"

namespace cordon {

inline constexpr absl::Duration kMeasuringInterval = absl::Milliseconds(50);

// What was done about a limit, for the log and for the user.
struct LimitReport {
  Action action;
  Verdict verdict;

  std::string Message() const;
};

// The limits of `rules`, with the defaults for an unattended run.
LimitRules LimitsInForce(const Rules& rules);

// Says whether a run that starts now has used up its timeout, and the time to
// stop that follows it.
std::function<bool()> OutOfTimeCheck(const LimitRules& limits);

// Has no thread: its owner calls Check whenever wait_ms has passed.
class LimitEnforcer {
 public:
  struct Owner {
    std::function<void(const LimitReport&)> report;
    // The tree is about to be asked to stop. The command's exit must not cut
    // short the time that the other processes have for that.
    std::function<void()> await_all;
    std::function<void()> kill_tree;
  };

  // The timeout counts from here.
  LimitEnforcer(LimitRules limits, ProcessTree tree, Owner owner);

  // Both are optional, and come before the command starts.
  enum class UserNamespace { kShared, kOwn };
  void SetKernelCeilings(UserNamespace user_namespace);
  void ReserveDisk(const std::string& store, const std::string& workspace);

  void OnCommandStarted();

  int wait_ms() const;  // A timeout for poll.
  void Check();

  bool is_stopping() const { return is_stopping_; }
  bool timed_out() const { return timed_out_; }

  // Once the tree has ended. Reports what happened since the last check, and
  // frees the reserved disk space.
  void Finish();

 private:
  void Measure();
  void EnforceProcessLimit();
  void EnforceMemoryLimit(uint64_t charged_to_cgroup);
  Cgroup::Counters ReportKernelActions();
  std::optional<Verdict> CheckDisk();
  void End(const std::vector<ProcessUsage>& victims, Verdict verdict);
  void StopTree(Verdict verdict);

  const LimitRules limits_;
  ProcessTree tree_;
  const Owner owner_;
  std::unique_ptr<Cgroup> cgroup_;
  Cgroup::Counters reported_;
  std::optional<DiskReserve> disk_;

  // On the monotonic clock, which stands still while the machine sleeps.
  absl::Duration timeout_at_ = absl::InfiniteDuration();
  absl::Duration kill_at_ = absl::InfiniteDuration();
  absl::Duration measure_at_ = absl::InfiniteDuration();
  absl::Duration check_disk_at_ = absl::InfiniteDuration();
  absl::Duration last_kill_ = -absl::InfiniteDuration();
  bool is_stopping_ = false;
  bool timed_out_ = false;
};

}  // namespace cordon

#endif  // CORDON_CORE_LIMITS_LIMIT_ENFORCER_H_
