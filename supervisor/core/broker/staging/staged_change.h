#ifndef CORDON_CORE_BROKER_STAGING_STAGED_CHANGE_H_
#define CORDON_CORE_BROKER_STAGING_STAGED_CHANGE_H_

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "core/approval/approver.h"
#include "core/base/fd.h"
#include "core/base/status.h"
#include "core/broker/staging/content_facts.h"

namespace cordon {

// Who asked for a change, and what its path alone says of it.
struct ChangeRequest {
  Judgement judgement;
  Action action;
  Program program = Program::kOther;
  std::string command_line;
  // The user's answer, or kAsk. All changes by one git command share it.
  std::shared_ptr<std::atomic<Outcome>> answer;
};

struct Draft {
  UniqueFd own;      // The supervisor's.
  UniqueFd callers;  // Holds a flock, which goes with its last descriptor.

  // `flags` are those of the caller's open.
  static ErrnoOr<Draft> Create(const FileVersion& start, int flags);
};

// A write or a removal that its caller takes for done, and that has yet to be
// judged and made. A thread of its own applies it once it is complete; a call
// that depends on it may do so sooner. Thread-safe.
class StagedChange {
 public:
  enum class Progress { kUnderWay, kComplete };

  // Without a `draft` it is a removal.
  StagedChange(FileContext& context, DiskContentFacts& facts,
               ChangeRequest request, UniqueFd draft);
  ~StagedChange();

  const ChangeRequest& request() const { return request_; }
  bool is_removal() const { return !draft_.valid(); }
  uint64_t draft_inode() const { return draft_inode_; }
  bool is_decided() const { return decided_; }
  bool was_refused() const { return refused_; }

  // Decided, and no thread is at work on it, so destroying it does not block.
  bool IsOver();

  // Whether the draft is closed, or no new file will follow the removal.
  bool IsComplete() const;

  // Judges the content so far, and installs it if it passes. Without a `waiter`
  // it returns rather than wait for an answer. Never under the file tree's
  // lock.
  Errno Apply(Progress progress, Waiter* waiter);

  // For a removal that a new file follows. Takes no lock.
  void Cancel();

 private:
  void Watch();
  Errno Review(Progress progress, Waiter* waiter,
               std::unique_lock<std::mutex>& lock);
  Request RequestFor(const ContentChange& change, Verdict verdict) const;
  void AdviseOnCleanTree(const ContentChange& change) const;

  FileContext& context_;
  DiskContentFacts& facts_;
  const ChangeRequest request_;
  const UniqueFd draft_;
  const uint64_t draft_inode_;
  const std::chrono::steady_clock::time_point began_ =
      std::chrono::steady_clock::now();

  std::mutex mutex_;
  std::condition_variable changed_;
  bool asking_ = false;
  bool approved_ = false;  // The user's approval covers the rest of the draft.
  std::optional<FileVersion> installed_;
  Errno result_;
  std::atomic<bool> decided_ = false;
  std::atomic<bool> refused_ = false;
  std::thread watcher_;
};

}  // namespace cordon

#endif  // CORDON_CORE_BROKER_STAGING_STAGED_CHANGE_H_
