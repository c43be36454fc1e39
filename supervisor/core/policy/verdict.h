#ifndef CORDON_CORE_POLICY_VERDICT_H_
#define CORDON_CORE_POLICY_VERDICT_H_

#include <string>

#include "absl/strings/string_view.h"
#include "core/policy/rule_id.h"

namespace cordon {

// Weakest first.
enum class Level { kBuiltin, kUser, kProject, kFlags, kTeam };

// Where a rule was written.
struct Source {
  Level level = Level::kBuiltin;
  std::string file;
  int line = 0;
};

template <typename T>
struct Setting {
  T value;
  Source source;
};

// Ordered by strictness. Also the value of a protection: `deletion: ask`.
enum class Outcome { kAllow, kAsk, kDeny };

// How a refusal reaches the user.
enum class Reporting {
  kNotify,
  kLogOnly,  // Tools ignore the failure, so it is only logged.
};

struct Verdict {
  Outcome outcome = Outcome::kDeny;
  RuleId rule;
  Source source;
  // Unless allowed: why, as a clause ("it existed before this run"), and the
  // narrowest way to allow it ("--allow-delete a.txt"), if there is one.
  std::string reason;
  std::string remedy;
  Reporting reporting = Reporting::kNotify;
};

inline bool IsBy(const Verdict& verdict, FileRuleId rule) {
  return verdict.rule == rule;
}

absl::string_view Name(Level level);      // "built-in", "user", ...
absl::string_view Name(Outcome outcome);  // "allow", "ask", "deny"

// "built-in", or "team /etc/cordon/team.yaml:3".
std::string Describe(const Source& source);

}  // namespace cordon

#endif  // CORDON_CORE_POLICY_VERDICT_H_
