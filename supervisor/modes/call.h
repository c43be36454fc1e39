// A call that an agent wants to make, and what the run mode makes of it.

#ifndef CORDON_MODES_CALL_H_
#define CORDON_MODES_CALL_H_

#include <string>

#include "absl/strings/string_view.h"
#include "core/policy/verdict.h"

namespace cordon::modes {

enum class CallKind {
  kShell,
  kMcp,
  kFetch,
  kConnect,  // A confined program's held connection, for a model to review.
};

// The SERVER of an MCP call, if the agent does not say which it is.
inline constexpr char kUnnamedServer[] = "unnamed";

struct Call {
  CallKind kind = CallKind::kShell;
  std::string text;  // A command line, SERVER:TOOL, a URL, or host:port.
  // For the reviewer alone: an MCP tool's arguments as JSON, or the command
  // that makes a connection.
  std::string details;
  std::string directory;  // Where a command starts. Empty: the workspace.
};

enum class Decision {
  // A shell command is freed of the limits on network and reading, but must
  // still go through `cordon shell`, which keeps the file protections.
  kAllow,
  kSandbox,  // Shell commands only.
  kAsk,      // Needs a person's approval.
  kDeny,     // Nobody may approve it.
};

// The step that decided a call, in the order in which they are taken.
enum class Stage {
  kDenyRule,
  kProtection,
  kAllowlist,
  kMode,
  kSandbox,
  kReviewer,
};

struct Ruling {
  Decision decision = Decision::kAsk;
  Stage stage = Stage::kMode;
  // A clause for the agent and the user. It quotes the call, so it must pass
  // through Printable on its way to a terminal.
  std::string reason;
  Source source;  // Of the entry, instruction or setting that decided.
};

absl::string_view Name(CallKind kind);      // "shell", "mcp", ...
absl::string_view Name(Decision decision);  // "allow", "sandbox", ...
absl::string_view Name(Stage stage);        // "deny-rule", "allowlist", ...

}  // namespace cordon::modes

#endif  // CORDON_MODES_CALL_H_
