#ifndef CORDON_CORE_POLICY_MODE_RULES_H_
#define CORDON_CORE_POLICY_MODE_RULES_H_

#include <string>
#include <vector>

#include "core/policy/verdict.h"

namespace cordon {

enum class RunMode { kAutoReview, kAllowlist, kRunEverything };
enum class ReviewerProvider { kBuiltin, kAnthropic, kOpenAi };

struct ReviewerSettings {
  ReviewerProvider provider = ReviewerProvider::kBuiltin;
  std::string model;  // Empty values mean the provider's default.
  std::string base_url;
  std::string api_key_env;
  int timeout_seconds = 10;
};

// Entries as the user wrote them; of a token, what is inside `Shell(...)`.
struct CallLists {
  std::vector<Setting<std::string>> shell;
  std::vector<Setting<std::string>> mcp;
  std::vector<Setting<std::string>> fetch;
};

// What the team's file sets a limit to, even where a stricter value of another
// level is the one in force. No decision of a run mode lifts these.
struct TeamCaps {
  bool network = false;  // The network mode, unless it is `all`.
  bool reading = false;  // The read boundary.
  bool writing = false;  // Deletion or external-file protection.
};

struct ModeRules {
  Setting<RunMode> mode = {RunMode::kAutoReview};
  Setting<bool> sandbox = {true};
  Setting<Outcome> browser = {Outcome::kAsk};
  CallLists allow;
  CallLists deny;
  std::vector<Setting<std::string>> allow_instructions;
  std::vector<Setting<std::string>> block_instructions;
  Setting<ReviewerSettings> reviewer;
  // From the team. Empty means no limit.
  Setting<std::vector<RunMode>> allowed_modes;
  Setting<std::vector<std::string>> allowed_models;
  TeamCaps team_caps;
};

}  // namespace cordon

#endif  // CORDON_CORE_POLICY_MODE_RULES_H_
