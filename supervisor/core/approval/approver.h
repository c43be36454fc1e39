#ifndef CORDON_CORE_APPROVAL_APPROVER_H_
#define CORDON_CORE_APPROVAL_APPROVER_H_

#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "core/base/waiter.h"
#include "core/events/event.h"
#include "core/policy/verdict.h"

namespace cordon {

// What a person needs to know to answer, beyond the action and the rule.
struct Impact {
  std::string command_line;
  // What one approval covers: the root of an `rm -r`, or a host. Empty means
  // the action's target alone.
  std::string extent;
  std::string summary;  // "301 files, 12 of them not in git"
  std::string diff;     // Of a protected file that is being replaced.
  // Further paths that the same approval covers, each with all below it: the
  // other operands of `rm a b c`.
  std::vector<std::string> others;
};

struct Request {
  Action action;
  Verdict verdict;
  // Called at most once, and only if somebody is really asked; it may be slow.
  std::function<Impact()> impact;
  Decider decider = Decider::kPolicy;  // Who reached the verdict.
  // Optional: whether the rules have changed, and now give another outcome.
  std::function<bool()> is_outdated;
};

// Turns the policy's verdicts into final answers, logs each, and tells the user
// of refusals. Thread-safe.
class Approver {
 public:
  virtual ~Approver() = default;

  // kAllow or kDeny if that needs no waiting: by the verdict, a grant, an
  // earlier answer, or for want of anybody to ask. Otherwise logs nothing and
  // returns kAsk, and the caller goes on to Ask.
  virtual Outcome TryDecide(const Request& request) = 0;

  // Waits for an answer, kAllow or kDeny. Requests that one question covers
  // share it. An approval holds for that process within the question's extent,
  // but for a shell, MCP, fetch or push call it holds for that call alone. If
  // the request becomes outdated, logs nothing and returns kAsk.
  virtual Outcome Ask(const Request& request, Waiter& waiter) = 0;

  // For a caller that holds no lock, and so can simply wait.
  Outcome DecideOrAsk(const Request& request, Waiter& waiter) {
    const Outcome outcome = TryDecide(request);
    return outcome == Outcome::kAsk ? Ask(request, waiter) : outcome;
  }

  // Tells the user something that is not a refusal. Repeats are folded.
  virtual void Notify(const std::string& message) = 0;

  // Likewise, but at most once in a run: for a hint.
  virtual void NotifyOnce(const std::string& message) { Notify(message); }

  // Writes out, now, the log's buffer and the count of folded lines.
  virtual void Flush() {}
};

// Base of an approver that changes some requests on their way to another.
class ForwardingApprover : public Approver {
 public:
  explicit ForwardingApprover(std::unique_ptr<Approver> next)
      : next_(std::move(next)) {}

  Outcome TryDecide(const Request& request) override {
    return next_->TryDecide(request);
  }
  Outcome Ask(const Request& request, Waiter& waiter) override {
    return next_->Ask(request, waiter);
  }
  void Notify(const std::string& message) override { next_->Notify(message); }
  void NotifyOnce(const std::string& message) override {
    next_->NotifyOnce(message);
  }
  void Flush() override { next_->Flush(); }

 protected:
  Approver& next() const { return *next_; }

 private:
  const std::unique_ptr<Approver> next_;
};

}  // namespace cordon

#endif  // CORDON_CORE_APPROVAL_APPROVER_H_
