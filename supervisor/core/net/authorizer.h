#ifndef CORDON_CORE_NET_AUTHORIZER_H_
#define CORDON_CORE_NET_AUTHORIZER_H_

#include <string>

#include "absl/functional/function_ref.h"
#include "core/approval/approver.h"
#include "core/approval/grants.h"
#include "core/base/status.h"
#include "core/base/waiter.h"
#include "core/broker/call.h"
#include "core/events/event.h"
#include "core/net/network.h"
#include "core/policy/network/domain_pattern.h"
#include "core/policy/verdict.h"

namespace cordon::net {

// Who makes a socket call. It outlives the call, for what a connection does
// later.
struct Client {
  static Client Of(const Call& call, const char* syscall);

  Action action;  // Without its op and target.
  std::string command_line;
};

// Puts verdicts on socket calls to the approval service, which asks the user,
// logs and reports. Thread-safe.
class Authorizer {
 public:
  explicit Authorizer(const NetworkContext& context);

  // Gives the verdict of the rules as they are now.
  using Judge = absl::FunctionRef<Verdict()>;

  // EACCES unless the verdict, or a person, allows it. One answer covers every
  // port of a name, but of an address only the port that was asked about. While
  // a question is open, a change of the rules can still decide it.
  Errno Admit(const Client& client, const Destination& destination,
              const Verdict& verdict, Judge judge_again, Waiter& waiter) const;
  Errno Admit(const Client& client, const std::string& target, Verdict verdict,
              Judge judge_again, Waiter& waiter,
              const std::string& extent = "") const;

  // For a verdict that is never kAsk.
  void Record(const Client& client, Op op, const std::string& target,
              const Verdict& verdict) const;

  // Whether a stored grant answers the question that `verdict` raises.
  bool HasGrant(const Client& client, const Destination& destination,
                const Verdict& verdict);

  void Notify(const std::string& message) const { approver_.Notify(message); }

 private:
  Approver& approver_;
  ApplicableGrants grants_;
};

}  // namespace cordon::net

#endif  // CORDON_CORE_NET_AUTHORIZER_H_
