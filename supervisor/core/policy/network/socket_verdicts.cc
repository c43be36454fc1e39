#include "core/policy/network/socket_verdicts.h"

#include <linux/netlink.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/base/path.h"
#include "core/policy/builtin.h"

namespace cordon {
namespace {

Verdict ReservedForUser() {
  return {
      .rule = NetworkRuleId::kReserved,
      .reason = "it is Cordon's own, and a run may not answer for the user"};
}

Verdict EndsOpenConnection(Verdict verdict) {
  verdict.outcome = Outcome::kDeny;
  absl::StrAppend(&verdict.reason,
                  " (the rules changed, so an open connection was reset)");
  return verdict;
}

std::vector<Verdict> VerdictsOn(const NetworkPolicy& policy,
                                const OpenConnection& connection) {
  const Destination& destination = connection.destination;
  std::vector<Verdict> verdicts = {policy.Judge(destination)};
  if (connection.address) {
    verdicts.push_back(policy.JudgeResolved(destination, *connection.address));
  }
  if (!connection.requested_host.empty()) {
    verdicts.push_back(JudgeRequestedHost(
        policy, destination, connection.requested_host, Secrets::kNone));
  }
  return verdicts;
}

}  // namespace

std::optional<Verdict> JudgeHostService(const NetworkPolicy& policy,
                                        const Destination& destination,
                                        PortOwner owner) {
  if (owner == PortOwner::kSameTask) return std::nullopt;
  return owner == PortOwner::kDashboard ? ReservedForUser()
                                        : policy.Judge(destination);
}

Verdict JudgeResolvedAddress(const NetworkPolicy& policy,
                             const Destination& destination,
                             const IpAddress& address, PortOwner owner) {
  return owner == PortOwner::kDashboard
             ? ReservedForUser()
             : policy.JudgeResolved(destination, address);
}

Verdict JudgeOutsideSocket(const NetworkPolicy& policy, const std::string& path,
                           const KnownSockets& known) {
  if (IsWithin(path, known.state_directory)) return ReservedForUser();
  Verdict verdict = policy.JudgeUnixSocket(path);
  if (verdict.outcome == Outcome::kAllow) return verdict;
  if (path == known.ssh_agent) {
    verdict.reason =
        "it is your ssh agent, which logs in wherever your keys do";
    verdict.remedy = "--secret ssh";
  }
  for (const BuiltinNode& hint : BuiltinPolicies()["sockets"]["hints"]) {
    if (hint["names"].Contains(Basename(path))) {
      verdict.reason = std::string(hint["reason"].text());
    }
  }
  return verdict;
}

bool NeedsInspection(const NetworkPolicy& policy,
                     const Destination& destination, Secrets secrets) {
  // A service of this machine is allowed whole, whatever names it answers to.
  const std::optional<IpAddress> address = IpAddress::Parse(destination.host);
  if (address && address->scope() == IpAddress::Scope::kLoopback) return false;
  return secrets == Secrets::kInUse || !policy.AllowsEverything();
}

Verdict JudgeRequestedHost(const NetworkPolicy& policy,
                           const Destination& connected,
                           const std::string& host, Secrets secrets) {
  Verdict verdict = policy.Judge({host, connected.port});
  if (secrets == Secrets::kInUse && verdict.outcome != Outcome::kDeny) {
    verdict = {.rule = NetworkRuleId::kUnreadable,
               .reason = "a secret's host must be reached by its own name"};
  }
  absl::StrAppend(&verdict.reason, " (asked for on a connection to ",
                  connected.host, ")");
  return verdict;
}

std::optional<Verdict> JudgeAfterRuleChange(const NetworkPolicy& before,
                                            const NetworkPolicy& after,
                                            const OpenConnection& connection) {
  const std::vector<Verdict> earlier = VerdictsOn(before, connection);
  std::vector<Verdict> now = VerdictsOn(after, connection);
  for (size_t i = 0; i < now.size(); ++i) {
    if (now[i].outcome > earlier[i].outcome) {
      return EndsOpenConnection(std::move(now[i]));
    }
  }
  return std::nullopt;
}

std::optional<Verdict> JudgeWithoutGrant(const NetworkPolicy& policy,
                                         const Destination& destination) {
  Verdict verdict = policy.Judge(destination);
  if (verdict.outcome == Outcome::kAllow) return std::nullopt;
  return EndsOpenConnection(std::move(verdict));
}

Errno CheckSocketKind(int family, int type, int protocol) {
  if (family == AF_UNIX) return Errno();
  if (family == AF_NETLINK) {
    return Errno(protocol == NETLINK_ROUTE ? 0 : EPROTONOSUPPORT);
  }
  if (family != AF_INET && family != AF_INET6) {
    return Errno(family == AF_PACKET ? EPERM : EAFNOSUPPORT);
  }
  if (type != SOCK_STREAM && type != SOCK_DGRAM) return Errno(EPERM);
  const int usual = type == SOCK_STREAM ? IPPROTO_TCP : IPPROTO_UDP;
  return Errno(protocol == 0 || protocol == usual ? 0 : EPROTONOSUPPORT);
}

Verdict LoopbackServerVerdict() {
  return {Outcome::kAllow, NetworkRuleId::kLoopbackServer};
}

Verdict OutboundUdpVerdict(Reporting reporting) {
  return {.rule = NetworkRuleId::kUdp,
          .reason = "UDP cannot leave a run, and no rule allows it; use TCP",
          .reporting = reporting};
}

Verdict UnreadableRequestVerdict(const std::string& reason) {
  return {.rule = NetworkRuleId::kUnreadable, .reason = reason};
}

}  // namespace cordon
