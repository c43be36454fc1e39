#include "modes/reviewer/connection_review.h"

#include <future>
#include <mutex>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "config/run_mode.h"
#include "core/base/text.h"
#include "core/policy/network/network_policy.h"
#include "modes/excerpt.h"
#include "modes/reviewer/model_reviewer.h"

namespace cordon::modes {
namespace {

// Bounds what a program that tries host after host can cost the user.
constexpr size_t kMaxReviewedHosts = 100;
constexpr size_t kMaxCommandBytes = 2000;

class ConnectionReviewer : public ForwardingApprover {
 public:
  ConnectionReviewer(std::unique_ptr<Approver> service, const Rules& rules,
                     const RunInfo& run)
      : ForwardingApprover(std::move(service)), rules_(rules), run_(run) {}

  Outcome TryDecide(const Request& request) override {
    return IsForModel(request) ? Outcome::kAsk : next().TryDecide(request);
  }

  Outcome Ask(const Request& request, Waiter& waiter) override {
    if (!IsForModel(request)) return next().Ask(request, waiter);
    waiter.WillBlock();
    const absl::StatusOr<Review> review = ReviewOnce(request.action);
    Request reviewed = request;
    if (!review.ok()) {
      absl::StrAppend(
          &reviewed.verdict.reason,
          ", and the reviewer gave no verdict: ", review.status().message());
    } else if (review->allows) {
      reviewed.verdict = {Outcome::kAllow, request.verdict.rule, review->source,
                          review->reason};
      reviewed.decider = Decider::kReviewer;
    } else {
      absl::StrAppend(&reviewed.verdict.reason, ", and ", review->reason);
    }
    const Outcome outcome = next().TryDecide(reviewed);
    return outcome == Outcome::kAsk ? next().Ask(reviewed, waiter) : outcome;
  }

 private:
  using Answer = absl::StatusOr<Review>;

  // Not a denied host, a private address or a service of this machine.
  static bool IsForModel(const Request& request) {
    return request.action.op == Op::kConnect &&
           request.verdict.outcome == Outcome::kAsk &&
           request.verdict.rule == NetworkRuleId::kUnlisted;
  }

  // Connections to one host share one review, also while it is under way.
  Answer ReviewOnce(const Action& action) {
    std::promise<Answer> promise;
    std::shared_future<Answer> answer;
    bool first = false;
    {
      const std::lock_guard lock(mutex_);
      first = !answers_.contains(action.target);
      if (first && answers_.size() == kMaxReviewedHosts) {
        return absl::ResourceExhaustedError(
            "this run has tried too many hosts");
      }
      if (first) answers_[action.target] = promise.get_future().share();
      answer = answers_[action.target];
    }
    if (first) {
      const Call call = {
          CallKind::kConnect, action.target,
          absl::StrCat(action.exe, ", in a run of: ",
                       Shortened(ShellJoin(run_.command), kMaxCommandBytes))};
      promise.set_value(
          ReviewWithModel(rules_, call, Placement::kOutside, run_.task));
    }
    return answer.get();
  }

  const Rules& rules_;
  const RunInfo& run_;
  std::mutex mutex_;
  absl::flat_hash_map<std::string, std::shared_future<Answer>> answers_;
};

}  // namespace

std::unique_ptr<Approver> ReviewConnections(std::unique_ptr<Approver> service,
                                            const Rules& rules,
                                            const RunInfo& run) {
  if (rules.modes.reviewer.value.provider == ReviewerProvider::kBuiltin ||
      ModeInForce(rules.modes).mode != RunMode::kAutoReview) {
    return service;
  }
  return std::make_unique<ConnectionReviewer>(std::move(service), rules, run);
}

}  // namespace cordon::modes
