#ifndef CORDON_CORE_APPROVAL_PENDING_REQUESTS_H_
#define CORDON_CORE_APPROVAL_PENDING_REQUESTS_H_

#include <condition_variable>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "core/approval/answer_memory.h"
#include "core/approval/approver.h"
#include "core/approval/question.h"
#include "core/base/status.h"
#include "core/base/waiter.h"

namespace cordon {

// A run's open questions: who waits for each, and what the answers leave
// behind. It knows nothing of where they are shown. Thread-safe.
class PendingRequests {
 public:
  // The functions are called without this object's lock.
  struct Watchers {
    // Whether anybody could answer now. Polled while a question is open.
    std::function<bool()> is_present;
    std::function<void(const Question&)> announce;
    // The reason given for a refusal when nobody could answer.
    std::string if_absent = "nobody could be asked";
  };

  // `dirs` and `run` outlive this.
  PendingRequests(const UserDirs& dirs, const RunInfo& run,
                  absl::Duration timeout, Watchers watchers);

  // The result, if it takes no question.
  std::optional<ApprovalResult> Recall(const Request& request);

  // Joins the question that covers `request`, or raises one, and waits.
  // Nothing if the waiter gave up, or the request became outdated.
  std::optional<ApprovalResult> Await(const Request& request, Waiter& waiter);

  // Oldest first.
  std::vector<Question> Pending();
  bool IsPending(const std::string& id);
  absl::Status Reply(const std::string& id, Answer answer);

 private:
  struct Entry {
    Question question;
    Coverage coverage;
    bool drafted = false;  // Its impact is known, and it may be shown.
    std::list<const Request*> waiting;
    int checking = 0;  // Threads that use `waiting` without the lock.
    std::optional<ApprovalResult> result;
  };
  using EntryPtr = std::shared_ptr<Entry>;
  using Lock = std::unique_lock<std::mutex>;

  EntryPtr FindById(const std::string& id) const;
  EntryPtr FindToShare(const Request& request) const;
  EntryPtr Raise(const Request& request, Lock& lock);
  std::optional<ApprovalResult> WaitOn(const EntryPtr& entry,
                                       const Request& request, Waiter& waiter,
                                       Lock& lock);
  bool HasOutdatedRequest(Entry& entry, Lock& lock);
  std::optional<Coverage> CoverageOf(const Entry& entry, Answer answer) const;
  absl::Status Remember(const Entry& entry, Answer answer,
                        const Coverage& coverage);
  void RememberForWaiting(const Entry& entry, const Coverage& coverage,
                          const ApprovalResult& result);
  void Close(const EntryPtr& entry, const ApprovalResult& result);

  const UserDirs& dirs_;
  const RunInfo& run_;
  const absl::Duration timeout_;
  const Watchers watchers_;

  std::mutex mutex_;
  std::condition_variable changed_;
  AnswerMemory memory_;
  std::vector<EntryPtr> open_;
  int raised_ = 0;
};

}  // namespace cordon

#endif  // CORDON_CORE_APPROVAL_PENDING_REQUESTS_H_
