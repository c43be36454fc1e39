#include "core/net/relay/relay_client.h"

#include <sys/eventfd.h>
#include <unistd.h>

#include <optional>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/time/clock.h"
#include "core/base/fd.h"
#include "core/base/packet.h"

namespace cordon::net {
namespace {

constexpr absl::Duration kSignalCheckInterval = absl::Milliseconds(100);
constexpr absl::Duration kQuietFinishTime = absl::Seconds(3);

}  // namespace

struct RelayClient::Instance {
  std::shared_ptr<HelperProcess> process;
  absl::flat_hash_map<uint64_t, Listener> jobs;  // Guarded by mutex_.
};

Errno RelayJob::Send(RelayMessage message,
                     absl::Span<const int> sockets) const {
  message.job = id;
  return SendMessage(process->channel(), Encode(message), sockets);
}

void RelayJob::Abort() const {
  std::ignore = Send({RelayMessage::Kind::kAbort});
}

absl::StatusOr<std::shared_ptr<RelayClient::Instance>>
RelayClient::RunningInstance() {
  if (current_ != nullptr && !current_->process->has_ended()) return current_;
  const auto instance = std::make_shared<Instance>();
  ASSIGN_OR_RETURN(instance->process, HelperProcess::Start({"cordon-relay"}));
  const Errno reading =
      readers_.Start([this, instance] { ReadUntilClosed(instance); });
  RETURN_IF_ERROR(reading.ToStatus("new thread"));
  return current_ = instance;
}

ErrnoOr<RelayJob> RelayClient::Start(const RelayMessage& order,
                                     absl::Span<const int> sockets,
                                     Listener listener) {
  std::unique_lock lock(mutex_);
  const absl::StatusOr<std::shared_ptr<Instance>> running = RunningInstance();
  if (!running.ok()) {
    approver_.Notify(std::string(
        Annotate(running.status(), "the run has no network").message()));
    return Errno(ENETDOWN);
  }
  Instance& instance = **running;
  RelayJob job = {instance.process, ++last_job_};
  instance.jobs[job.id] = std::move(listener);
  lock.unlock();
  if (!job.Send(order, sockets).ok()) {
    Dispatch(instance, {RelayMessage::Kind::kLost, job.id});
  }
  return job;
}

ErrnoOr<RelayMessage> RelayClient::Run(const RelayMessage& order, int socket,
                                       absl::Time deadline, Listener listener) {
  struct Ending {
    const UniqueFd event{eventfd(0, EFD_CLOEXEC)};
    std::optional<RelayMessage> message;  // Guarded by mutex_.
  };
  const auto ending = std::make_shared<Ending>();
  if (!ending->event.valid()) return Errno::Last();
  const auto note_ending = [this, ending, listener = std::move(listener)](
                               const RelayJob& job,
                               const RelayMessage& message) {
    listener(job, message);
    if (!message.ends_job()) return;
    const std::lock_guard lock(mutex_);
    ending->message = message;
    eventfd_write(ending->event.get(), 1);
  };
  ASSIGN_OR_RETURN(const RelayJob job, Start(order, {socket}, note_ending));
  const Errno waited = workers_.Wait(ending->event.get(), POLLIN, deadline);
  if (!waited.ok()) {
    job.Abort();
    return waited;
  }
  const std::lock_guard lock(mutex_);
  return *ending->message;
}

void RelayClient::ReadUntilClosed(const std::shared_ptr<Instance>& instance) {
  for (;;) {
    const ErrnoOr<Message> received =
        ReceiveMessage(instance->process->channel());
    // Reported once, before the messages that are still queued, if the relay
    // has exited without reading all of ours.
    if (received.status().value() == ECONNRESET) continue;
    const std::optional<RelayMessage> message =
        DecodeRelayMessage(received.ok() ? received->bytes : "");
    if (!message) break;
    Dispatch(*instance, *message);
  }
  instance->process->Kill();
  std::unique_lock lock(mutex_);
  const auto lost = std::exchange(instance->jobs, {});
  lock.unlock();
  for (const auto& [id, listener] : lost) {
    listener({instance->process, id}, {RelayMessage::Kind::kLost, id});
  }
}

void RelayClient::Dispatch(Instance& instance, const RelayMessage& message) {
  std::unique_lock lock(mutex_);
  const auto found = instance.jobs.find(message.job);
  if (found == instance.jobs.end()) return;
  const Listener listener = found->second;
  if (message.ends_job()) instance.jobs.erase(found);
  lock.unlock();
  listener({instance.process, message.job}, message);
}

void RelayClient::Finish(const std::function<bool()>& must_exit) {
  if (current_ != nullptr) {
    const RelayJob relay = {current_->process};
    std::ignore = relay.Send({RelayMessage::Kind::kFinish});
    absl::Time explain_at = absl::Now() + kQuietFinishTime;
    pollfd exited[] = {{relay.process->channel(), POLLRDHUP}};
    while (!PollUntil(absl::MakeSpan(exited),
                      absl::Now() + kSignalCheckInterval)) {
      if (must_exit()) {
        approver_.Notify("stopped waiting for the run's uploads to finish");
        relay.process->Kill();
      } else if (absl::Now() > explain_at && isatty(STDERR_FILENO) != 0) {
        approver_.Notify("waiting for the run's uploads to finish");
        explain_at = absl::InfiniteFuture();
      }
    }
  }
  readers_.Stop();
}

}  // namespace cordon::net
