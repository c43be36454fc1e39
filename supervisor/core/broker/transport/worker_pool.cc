#include "core/broker/transport/worker_pool.h"

#include <sched.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/base/interrupt.h"
#include "core/base/text.h"

namespace cordon {
namespace {

// One for each call that is held or blocked at a time.
constexpr size_t kMaxThreads = 2048;
constexpr size_t kStackSize = 512 << 10;

int MaxReceivers() {
  cpu_set_t cpus;
  if (sched_getaffinity(0, sizeof cpus, &cpus) != 0) return 1;
  return std::min(CPU_COUNT(&cpus), 8);
}

}  // namespace

WorkerPool::WorkerPool(Server serve)
    : serve_(std::move(serve)), max_receivers_(MaxReceivers()) {
  const std::lock_guard lock(mutex_);
  WakeReceiver();
}

WorkerPool::~WorkerPool() {
  std::unique_lock lock(mutex_);
  closing_ = true;
  changed_.notify_all();
  // Again and again, since a signal may come just before a thread blocks.
  while (finished_ < static_cast<int>(threads_.size())) {
    for (const pthread_t thread : threads_) Interrupt(thread);
    changed_.wait_for(lock, std::chrono::milliseconds(2));
  }
  lock.unlock();
  for (const pthread_t thread : threads_) pthread_join(thread, nullptr);
}

// Needs the mutex.
bool WorkerPool::WakeReceiver() {
  if (closing_) return false;
  if (idle_ > wakeups_) {
    ++wakeups_;
    changed_.notify_one();
    return true;
  }
  if (threads_.size() >= kMaxThreads) {
    if (!std::exchange(was_full_, true)) {
      Say(absl::StrCat(kMaxThreads,
                       " calls are waiting, which is the limit; "
                       "further ones wait their turn"));
    }
    return false;
  }
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackSize);
  pthread_t thread;
  const bool started = pthread_create(&thread, &attributes, Work, this) == 0;
  pthread_attr_destroy(&attributes);
  if (started) threads_.push_back(thread);
  return started;
}

bool WorkerPool::BecomeReceiver(std::unique_lock<std::mutex>& lock) {
  while (!closing_ && receivers_ >= wanted_receivers_) {
    ++idle_;
    changed_.wait(lock, [this] { return closing_ || wakeups_ > 0; });
    --idle_;
    wakeups_ = std::max(wakeups_ - 1, 0);
  }
  ++receivers_;
  return !closing_;
}

void* WorkerPool::Work(void* pool_pointer) {
  WorkerPool& pool = *static_cast<WorkerPool*>(pool_pointer);
  AcceptInterruptions();
  std::unique_lock lock(pool.mutex_);
  TransportState transport = TransportState::kOpen;
  while (transport == TransportState::kOpen && pool.BecomeReceiver(lock)) {
    lock.unlock();
    Worker worker(pool);
    do {
      transport = pool.serve_(worker);
    } while (transport == TransportState::kOpen && worker.is_receiver_ &&
             !pool.closing_ && pool.receivers_ <= pool.wanted_receivers_);
    lock.lock();
    if (worker.is_receiver_) --pool.receivers_;
  }
  ++pool.finished_;
  pool.changed_.notify_all();
  return nullptr;
}

void WorkerPool::NoteCaller(pid_t tid, Visit visit) {
  constexpr int kWindow = 256;
  constexpr auto kRelaxed = std::memory_order_relaxed;
  // Consecutive short-lived processes are not concurrent callers.
  if (last_caller_.exchange(tid, kRelaxed) != tid && visit == Visit::kRepeat) {
    turns_.fetch_add(1, kRelaxed);
  }
  if (calls_.fetch_add(1, kRelaxed) + 1 != kWindow) return;
  const bool contended = turns_.exchange(0) > kWindow / 3;
  calls_ = 0;
  const std::lock_guard lock(mutex_);
  wanted_receivers_ =
      contended ? std::min(wanted_receivers_ + 1, max_receivers_) : 1;
  if (receivers_ < wanted_receivers_) WakeReceiver();
}

void WorkerPool::Worker::WillBlock() {
  if (!is_receiver_) return;
  const std::lock_guard lock(pool_.mutex_);
  if (pool_.receivers_ > pool_.wanted_receivers_ || pool_.WakeReceiver()) {
    --pool_.receivers_;
    is_receiver_ = false;
  }
}

}  // namespace cordon
