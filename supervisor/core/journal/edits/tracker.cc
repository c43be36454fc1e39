#include "core/journal/edits/tracker.h"

#include <poll.h>
#include <sys/eventfd.h>

#include <csignal>
#include <utility>

namespace cordon::journal {
namespace {

// What somebody else does to a path this soon after the run counts as the
// run's.
constexpr int kRoundIntervalMs = 40;

}  // namespace

Tracker::Tracker(Client& client, HoldListener listener)
    : client_(client),
      listener_(std::move(listener)),
      wake_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)),
      thread_([this] { Loop(); }) {}

Tracker::~Tracker() {
  is_stopping_ = true;
  eventfd_write(wake_.get(), 1);
  thread_.join();
}

void Tracker::Wake() {
  if (!is_awake_.exchange(true)) eventfd_write(wake_.get(), 1);
}

void Tracker::Loop() {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);
  bool has_open_edits = true;
  bool was_urgent = false;
  while (!is_stopping_) {
    // A file that is written all the time must not keep this thread busy.
    pollfd events[] = {{wake_.get(), POLLIN},
                       {listener_.fd(), POLLIN},
                       {was_urgent ? -1 : client_.UrgentFd(), POLLIN}};
    const int ready = poll(events, 3, has_open_edits ? kRoundIntervalMs : -1);
    if (ready == 0 || events[2].revents != 0) {
      was_urgent = ready != 0;
      is_awake_ = false;
      listener_.Repair();
      has_open_edits = client_.CloseReleasedEdits();
    }
    if (eventfd_t count = 0; events[0].revents != 0) {
      has_open_edits |= eventfd_read(wake_.get(), &count) == 0;
    }
    if (events[1].revents != 0) {
      listener_.Serve(
          [this](absl::FunctionRef<void()> wait) { client_.Hold(wait); });
      has_open_edits = true;
    }
  }
}

}  // namespace cordon::journal
