// Decides a shell command, and then runs it as decided.

#ifndef CORDON_AGENTS_SHELL_SHELL_RUN_H_
#define CORDON_AGENTS_SHELL_SHELL_RUN_H_

#include <string>

#include "core/approval/approver.h"
#include "core/base/status.h"
#include "core/policy/rules.h"
#include "core/run/supervise.h"
#include "modes/call.h"

namespace cordon::agents {

// As a shell reports a command that it may not execute.
inline constexpr int kExitRefused = 126;

// What becomes of a command that needs a person's approval.
enum class Consent {
  kNone,   // It is refused.
  kSeek,   // The person is asked.
  kGiven,  // The person has approved exactly this command.
};

// The shell whose grammar the decisions assume: bash, or failing that sh.
std::string ShellProgram();

// `call` is what is judged and logged, and `launch.command` what really runs.
// Returns the exit status. Forks, so the process must not have started a
// thread.
absl::StatusOr<int> RunShell(const Rules& rules, const modes::Call& call,
                             Launch launch, Consent consent);

// A ruling, for an Approver to log or to put to a person.
Request ToRequest(const modes::Call& call, const modes::Ruling& ruling);

}  // namespace cordon::agents

#endif  // CORDON_AGENTS_SHELL_SHELL_RUN_H_
