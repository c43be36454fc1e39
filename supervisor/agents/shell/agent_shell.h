// A hooked agent's command is judged twice: by the hook, which can have a
// person asked, and by `cordon agent shell`, which runs it. The order between
// them passes through the agent, so an approval travels apart, as a ticket in
// Cordon's state that is good for one run of exactly that order.

#ifndef CORDON_AGENTS_SHELL_AGENT_SHELL_H_
#define CORDON_AGENTS_SHELL_AGENT_SHELL_H_

#include <string>

#include "agents/shell/shell_order.h"
#include "core/approval/approver.h"
#include "core/base/status.h"
#include "core/policy/rules.h"

namespace cordon::agents {

// For the hook. `directory` is where the command starts. Sets `order.ask` if
// the command itself needs approval.
Request JudgeOrder(const Rules& rules, ShellOrder& order,
                   const std::string& directory);

// For a command that the hook has no way to confine.
Request JudgeUnconfined(const Rules& rules, const std::string& command,
                        const std::string& task);

// Only once a person has approved, or the agent is about to ask one.
absl::Status IssueTicket(const UserDirs& dirs, const ShellOrder& order);

// Returns the command's exit status. Forks.
absl::StatusOr<int> RunOrder(const ShellOrder& order);

}  // namespace cordon::agents

#endif  // CORDON_AGENTS_SHELL_AGENT_SHELL_H_
