#ifndef CORDON_CORE_JOURNAL_EDITS_TRACKER_H_
#define CORDON_CORE_JOURNAL_EDITS_TRACKER_H_

#include <atomic>
#include <thread>

#include "absl/functional/function_ref.h"
#include "core/base/fd.h"
#include "core/journal/hold.h"

namespace cordon::journal {

// The thread of a live run's journal. It sleeps while no edit is open.
class Tracker {
 public:
  class Client {
   public:
    virtual ~Client() = default;

    // Returns whether any edit is still open.
    virtual bool CloseReleasedEdits() = 0;
    // Becomes readable when the next round should not wait; or -1.
    virtual int UrgentFd() = 0;
    // As HoldListener::Serve's argument.
    virtual void Hold(absl::FunctionRef<void()> wait) = 0;
  };

  Tracker(Client& client, HoldListener listener);
  ~Tracker();

  // An edit has been opened. Costs a system call only if the thread sleeps.
  void Wake();

 private:
  void Loop();

  Client& client_;
  HoldListener listener_;
  const UniqueFd wake_;
  std::atomic<bool> is_awake_ = true;
  std::atomic<bool> is_stopping_ = false;
  std::thread thread_;
};

}  // namespace cordon::journal

#endif  // CORDON_CORE_JOURNAL_EDITS_TRACKER_H_
