// The verdicts on socket calls: what NetworkPolicy says of a host, combined
// with the facts that the supervisor has found out about the peer.

#ifndef CORDON_CORE_POLICY_NETWORK_SOCKET_VERDICTS_H_
#define CORDON_CORE_POLICY_NETWORK_SOCKET_VERDICTS_H_

#include <optional>
#include <string>

#include "core/base/status.h"
#include "core/policy/network/domain_pattern.h"
#include "core/policy/network/network_address.h"
#include "core/policy/network/network_policy.h"
#include "core/policy/verdict.h"

namespace cordon {

// Who listens on a port of this machine, outside the run.
enum class PortOwner { kOther, kSameTask, kDashboard };

// For a loopback address. Nothing if the server is the task's own, which a run
// reaches as it does its own.
std::optional<Verdict> JudgeHostService(const NetworkPolicy& policy,
                                        const Destination& destination,
                                        PortOwner owner);

// For an address that the allowed name of `destination` resolved to.
Verdict JudgeResolvedAddress(const NetworkPolicy& policy,
                             const Destination& destination,
                             const IpAddress& address, PortOwner owner);

struct KnownSockets {
  std::string state_directory;  // Holds Cordon's control sockets.
  std::string ssh_agent;        // The user's, if there is one.
};

// For a unix socket outside the run: a canonical path, or "@name".
Verdict JudgeOutsideSocket(const NetworkPolicy& policy, const std::string& path,
                           const KnownSockets& known);

// Whether the run has secrets, whose hosts it may reach only by their own name.
enum class Secrets { kNone, kInUse };

// Whether the hosts that a client names in its TLS hello and its HTTP requests
// must be judged as well.
bool NeedsInspection(const NetworkPolicy& policy,
                     const Destination& destination, Secrets secrets);

// For such a host, on a connection to another. `secrets` is about that host.
Verdict JudgeRequestedHost(const NetworkPolicy& policy,
                           const Destination& connected,
                           const std::string& host, Secrets secrets);

// All that was judged to let a connection through.
struct OpenConnection {
  Destination destination;
  std::optional<IpAddress> address;  // Unknown behind a proxy.
  std::string requested_host;        // The latest other one, if any.
};

// The refusal that ends `connection`, if `after` is stricter about it than
// `before` was. So a user's approval stands until a rule denies the host.
std::optional<Verdict> JudgeAfterRuleChange(const NetworkPolicy& before,
                                            const NetworkPolicy& after,
                                            const OpenConnection& connection);

// The refusal that ends a connection whose grant has been revoked, unless a
// rule allows it by now.
std::optional<Verdict> JudgeWithoutGrant(const NetworkPolicy& policy,
                                         const Destination& destination);

// For socket(), where there is no network namespace. It allows the sockets that
// can be limited to loopback, or that reach only the kernel.
Errno CheckSocketKind(int family, int type, int protocol);

// These hold whatever the rules say.
Verdict LoopbackServerVerdict();
Verdict OutboundUdpVerdict(Reporting reporting);
Verdict UnreadableRequestVerdict(const std::string& reason);

}  // namespace cordon

#endif  // CORDON_CORE_POLICY_NETWORK_SOCKET_VERDICTS_H_
