// The command line that a hook puts in place of an agent's, and the requests
// that an agent may make in it. Pure.

#ifndef CORDON_AGENTS_SHELL_SHELL_ORDER_H_
#define CORDON_AGENTS_SHELL_SHELL_ORDER_H_

#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "agents/agent.h"
#include "agents/shell/shell_state.h"
#include "config/load.h"
#include "core/base/status.h"

namespace cordon::agents {

// One of the flags of `cordon run` that open a single thing.
struct Grant {
  std::string flag;  // "--allow-write"
  std::string value;

  friend bool operator==(const Grant&, const Grant&) = default;
};

struct ShellOrder {
  Agent agent = Agent::kClaude;
  std::string task;
  std::string workspace;
  std::string command;
  bool ask =
      false;  // It may leave the sandbox, if the run mode wants an approval.
  std::vector<Grant> grants;

  bool NeedsApproval() const { return ask || !grants.empty(); }
};

// What the agent's own shell remembers between commands.
Carried CarriedBy(Agent agent);

// Where `cordon agent shell` writes what that shell is to remember.
inline constexpr int kCarryFd = 3;

// The order as arguments of `cordon`.
std::vector<std::string> ToArguments(const ShellOrder& order);

// The order for the agent's shell, in which `cordon` is the program's path.
std::string ToCommandLine(const ShellOrder& order, const std::string& cordon);

// Fills in `command`, `ask` and `grants` from what an agent wrote. That is a
// plain command, a request (`cordon shell --allow-domain HOST -c COMMAND`), or
// a line from ToCommandLine, of which nothing else is believed.
absl::StatusOr<ShellOrder> ReadOrder(absl::string_view line);

// The request for `command` with `flags`, which are shell words, as an agent
// should write it.
std::string RequestLine(absl::string_view flags, absl::string_view command);

// Whether a Verdict's remedy is a Grant.
bool IsGrantable(absl::string_view remedy);

void AddGrants(const std::vector<Grant>& grants, config::Flags& flags);
std::vector<Grant> GrantsIn(const config::Flags& flags);

// "write to /etc/x and connect to a.test"
std::string Describe(const std::vector<Grant>& grants);

}  // namespace cordon::agents

#endif  // CORDON_AGENTS_SHELL_SHELL_ORDER_H_
