#include "core/net/authorizer.h"

#include "core/base/text.h"

namespace cordon::net {
namespace {

Request RequestOf(const Client& client, Op op, const std::string& target,
                  const Verdict& verdict) {
  Request request = {.action = client.action, .verdict = verdict};
  request.action.op = op;
  request.action.target = target;
  return request;
}

}  // namespace

Client Client::Of(const Call& call, const char* syscall) {
  return {{.pid = call.caller().pid(),
           .exe = call.caller().Executable(),
           .syscall = syscall,
           .via = call.via()},
          ShellJoin(call.caller().Arguments())};
}

Authorizer::Authorizer(const NetworkContext& context)
    : approver_(context.approver),
      grants_(context.rules.files.dirs, context.run.workspace,
              context.run.task) {}

Errno Authorizer::Admit(const Client& client, const Destination& destination,
                        const Verdict& verdict, Judge judge_again,
                        Waiter& waiter) const {
  return Admit(client, destination.ToString(), verdict, judge_again, waiter,
               IpAddress::Parse(destination.host) ? "" : destination.host);
}

Errno Authorizer::Admit(const Client& client, const std::string& target,
                        Verdict verdict, Judge judge_again, Waiter& waiter,
                        const std::string& extent) const {
  Outcome outcome = Outcome::kAsk;
  while (outcome == Outcome::kAsk) {
    Request request = RequestOf(client, Op::kConnect, target, verdict);
    request.impact = [&] { return Impact{client.command_line, extent}; };
    request.is_outdated = [&] {
      return judge_again().outcome != request.verdict.outcome;
    };
    outcome = approver_.TryDecide(request);
    if (outcome != Outcome::kAsk) break;
    outcome = approver_.Ask(request, waiter);
    verdict = judge_again();
    // A deny rule may have been added while the user was answering.
    if (outcome == Outcome::kAllow && verdict.outcome == Outcome::kDeny) {
      outcome = Outcome::kAsk;
    }
  }
  return Errno(outcome == Outcome::kAllow ? 0 : EACCES);
}

void Authorizer::Record(const Client& client, Op op, const std::string& target,
                        const Verdict& verdict) const {
  approver_.TryDecide(RequestOf(client, op, target, verdict));
}

bool Authorizer::HasGrant(const Client& client, const Destination& destination,
                          const Verdict& verdict) {
  if (verdict.outcome != Outcome::kAsk) return false;
  const Request request =
      RequestOf(client, Op::kConnect, destination.ToString(), verdict);
  return grants_.Find(request.action, verdict).has_value();
}

}  // namespace cordon::net
