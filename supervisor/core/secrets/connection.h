#ifndef CORDON_CORE_SECRETS_CONNECTION_H_
#define CORDON_CORE_SECRETS_CONNECTION_H_

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/base/fd.h"
#include "core/base/waiter.h"
#include "core/events/event.h"
#include "core/secrets/context.h"
#include "core/secrets/protocol.h"
#include "core/secrets/user_command.h"

namespace cordon::secrets {

// One connection that the helper serves.
struct Connection {
  Action action;  // Who connected, the target, and the name of the secret.
  std::string command_line;
  Source source;
  std::vector<size_t> credentials;  // Those that may be used on it.
  std::function<absl::StatusOr<UniqueFd>(Waiter&)> dial;
  // False, with a refusal reported, once the network's rules forbid the host.
  std::function<bool()> is_still_allowed = [] { return true; };
  UniqueFd client;  // To notice that it has gone, or reset it; never read.
};

// Answers the helper's queries about one connection, in the supervisor. The
// helper has parsed untrusted input, so nothing that it says widens what the
// connection may use.
class QueryHandler : private Waiter {
 public:
  // `run` stops waiting when the run ends.
  QueryHandler(Context& context, Connection connection, Waiter& run);

  // Until the helper closes `channel`.
  void Serve(int channel);

 private:
  std::optional<Record> AwaitQuery(int channel);
  bool IsStillAllowed();
  Record Answer(const Record& query);
  Record Dial();
  Record Use(const Record& query);
  Record Change(const Record& query);
  Record ReviewPush(const Record& query);
  Record Refused(const Record& query);
  Record Login(const Record& query);
  Record RunSsh(const Record& query);
  Record AwaitSsh();

  Action ActionFor(const std::string& method, const std::string& path) const;
  // Logs the action, after asking if the verdict says so.
  Record Decide(const Action& action, const Verdict& verdict);

  void WillBlock() override {}
  bool StillWaiting() override;

  Context& context_;
  Connection connection_;
  Waiter& run_;
  absl::Time check_rules_at_;
  bool is_revoked_ = false;
  std::string directory_;  // Where the client says that it runs.
  std::vector<std::unique_ptr<UserProcess>> ssh_processes_;
};

}  // namespace cordon::secrets

#endif  // CORDON_CORE_SECRETS_CONNECTION_H_
