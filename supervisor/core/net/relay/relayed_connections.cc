#include "core/net/relay/relayed_connections.h"

#include <tuple>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/net/socket/socket_ops.h"

namespace cordon::net {

void RelayedConnections::CarryOutbound(Outbound connection, UniqueFd inside,
                                       Upstream upstream) {
  const Client client = connection.client;
  const Destination destination = connection.route.destination;
  const Secrets secrets = services_.context.interceptor == nullptr
                              ? Secrets::kNone
                              : Secrets::kInUse;
  RelayMessage order = {.kind = RelayMessage::Kind::kCarry,
                        .text = destination.host};
  if (upstream.forwarding) {
    order.detail = absl::StrCat(upstream.forwarding->origin, " ",
                                upstream.forwarding->fields);
  }
  if (upstream.forwarding ||
      NeedsInspection(*connection.policy, destination, secrets)) {
    order.kind = RelayMessage::Kind::kCarryInspected;
  }
  connection.route.address = upstream.address;
  // If the relay dies, neither peer may take its stream for complete.
  SetOnClose(inside.get(), OnClose::kReset);
  SetOnClose(upstream.socket.get(), OnClose::kReset);
  // The job may end before Start returns.
  const auto ended = std::make_shared<bool>(false);
  const ErrnoOr<RelayJob> job = services_.relay.Start(
      order, {inside.get(), upstream.socket.get()},
      [this, client, destination, ended](const RelayJob& about,
                                         const RelayMessage& message) {
        OnOutbound(about, message, client, destination);
        if (!message.ends_job()) return;
        const std::lock_guard lock(mutex_);
        *ended = true;
        open_.erase(about.id);
      });
  const std::lock_guard lock(mutex_);
  if (job.ok() && !*ended) open_[job->id] = {*job, std::move(connection)};
}

void RelayedConnections::CarryInbound(const Endpoint& server, UniqueFd inside,
                                      UniqueFd outside) {
  SetOnClose(inside.get(), OnClose::kReset);
  SetOnClose(outside.get(), OnClose::kReset);
  std::ignore = services_.relay.Start(
      {RelayMessage::Kind::kCarry}, {inside.get(), outside.get()},
      [this, server](const RelayJob& /*job*/, const RelayMessage& message) {
        // A browser that cancels a download has lost nothing.
        if (message.kind == RelayMessage::Kind::kPeerLeftEarly) return;
        Report("the run's server " + server.ToString(), message);
      });
}

void RelayedConnections::OnOutbound(const RelayJob& job,
                                    const RelayMessage& message,
                                    const Client& client,
                                    const Destination& destination) {
  if (message.kind == RelayMessage::Kind::kHostRequested) {
    const auto answer = [=, this, host = message.text] {
      AnswerHostRequest(job, host, client, destination);
    };
    // Once the run is over there are no workers, and no question is waited for.
    if (!services_.workers.Start(answer).ok()) answer();
  } else if (message.kind == RelayMessage::Kind::kUnreadable) {
    services_.authorizer.Record(client, Op::kConnect, destination.ToString(),
                                UnreadableRequestVerdict(message.text));
  } else {
    Report(destination.ToString(), message);
  }
}

void RelayedConnections::AnswerHostRequest(const RelayJob& job,
                                           const std::string& host,
                                           const Client& client,
                                           const Destination& destination) {
  const Destination requested = {host, destination.port};
  const auto judge = [&] {
    return JudgeRequestedHost(
        *services_.policy.Current(), destination, host,
        services_.IsIntercepted(requested) ? Secrets::kInUse : Secrets::kNone);
  };
  if (!services_.authorizer
           .Admit(client, requested, judge(), judge, services_.workers)
           .ok()) {
    return job.Abort();
  }
  std::ignore = job.Send({RelayMessage::Kind::kHostAllowed});
  const std::lock_guard lock(mutex_);
  if (const auto found = open_.find(job.id); found != open_.end()) {
    found->second.connection.route.requested_host = host;
  }
}

void RelayedConnections::Report(const std::string& connection,
                                const RelayMessage& message) const {
  const auto tell = [&](const std::string& what) {
    services_.authorizer.Notify(
        absl::StrCat("connection to ", connection, ": ", what));
  };
  if (message.kind == RelayMessage::Kind::kNotice) {
    tell(message.text);
  } else if (message.kind == RelayMessage::Kind::kPeerLeftEarly) {
    tell(absl::StrCat("it ended with ", message.number,
                      " bytes from the run not delivered"));
  } else if (message.kind == RelayMessage::Kind::kLost) {
    tell("it was reset, because Cordon's relay process ended");
  }
}

void RelayedConnections::ResetRevoked() {
  std::unique_lock lock(mutex_);
  if (open_.empty()) return;
  lock.unlock();
  const std::shared_ptr<const NetworkPolicy> now = services_.policy.Current();
  std::vector<std::pair<Entry, Verdict>> revoked;
  lock.lock();
  for (auto& [id, entry] : open_) {
    Outbound& connection = entry.connection;
    std::optional<Verdict> refusal;
    if (const auto before = std::exchange(connection.policy, now);
        before != now) {
      refusal = JudgeAfterRuleChange(*before, *now, connection.route);
    }
    const Destination& destination = connection.route.destination;
    if (!refusal && connection.has_grant &&
        !services_.authorizer.HasGrant(connection.client, destination,
                                       now->Judge(destination))) {
      connection.has_grant = false;
      refusal = JudgeWithoutGrant(*now, destination);
    }
    if (refusal) revoked.emplace_back(entry, *std::move(refusal));
  }
  lock.unlock();
  for (const auto& [entry, refusal] : revoked) {
    const Outbound& connection = entry.connection;
    services_.authorizer.Record(connection.client, Op::kConnect,
                                connection.route.destination.ToString(),
                                refusal);
    entry.job.Abort();
  }
}

}  // namespace cordon::net
