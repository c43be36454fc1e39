// A run inside a run. A process can have only one seccomp listener, so the
// inner Cordon leaves all judging to the outer supervisor, and tells it what to
// take away from its own descendants.

#ifndef CORDON_CORE_RUN_NESTED_H_
#define CORDON_CORE_RUN_NESTED_H_

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "core/approval/approver.h"
#include "core/broker/process/caller.h"
#include "core/policy/narrowing.h"

namespace cordon {

inline constexpr int kNarrowingVersion = 1;
inline constexpr size_t kMostInnerRuns = 256;

// Runs in the outer supervisor, and sees each request before the approval
// service does. What an inner run says is not trusted, and need not be: it can
// only make verdicts stricter.
class NestedRuns : public ForwardingApprover {
 public:
  // `rules` outlives this object.
  NestedRuns(std::unique_ptr<Approver> approver, const FileRules& rules)
      : ForwardingApprover(std::move(approver)), rules_(rules) {}

  Errno Register(const Caller& caller, absl::string_view message);

  Outcome TryDecide(const Request& request) override;
  Outcome Ask(const Request& request, Waiter& waiter) override;

 private:
  struct Inner {
    Caller process;
    NarrowingPolicy policy;
  };

  std::optional<Request> Narrow(const Request& request);

  const FileRules& rules_;
  std::atomic<bool> has_any_ = false;
  std::mutex mutex_;
  std::vector<Inner> inner_;
};

}  // namespace cordon

#endif  // CORDON_CORE_RUN_NESTED_H_
