// The run mode and the reviewer that the settings come to.

#ifndef CORDON_CONFIG_RUN_MODE_H_
#define CORDON_CONFIG_RUN_MODE_H_

#include <string>

#include "absl/strings/string_view.h"
#include "core/policy/mode_rules.h"

namespace cordon {

absl::string_view Name(RunMode mode);               // "auto-review", ...
absl::string_view Name(ReviewerProvider provider);  // "builtin", ...

// `settings` with the provider's defaults in place of empty values. The
// built-in reviewer's model is "builtin".
ReviewerSettings WithDefaults(ReviewerSettings settings);

// The variable that holds the reviewer's key, which no command may inherit.
// Empty for the built-in reviewer.
std::string ReviewerKeyVariable(const ReviewerSettings& settings);

struct EffectiveMode {
  RunMode mode = RunMode::kAllowlist;
  Source source;
  // For the user, if the team's limits put it in place of the mode asked for.
  std::string why;
};

EffectiveMode ModeInForce(const ModeRules& rules);

}  // namespace cordon

#endif  // CORDON_CONFIG_RUN_MODE_H_
