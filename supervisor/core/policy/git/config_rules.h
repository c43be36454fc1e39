// Judges a change to a git config file by the lists of policies/git.yaml.

#ifndef CORDON_CORE_POLICY_GIT_CONFIG_RULES_H_
#define CORDON_CORE_POLICY_GIT_CONFIG_RULES_H_

#include <optional>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/strings/string_view.h"

namespace cordon::git {

// Whether a value of core.worktree names the work tree that the file's git dir
// belongs to anyway.
using OwnWorkTreeTest = absl::FunctionRef<bool(absl::string_view value)>;

// Why the change from `before` to `after` needs approval, as a clause that
// starts with the first such key. Absent if it needs none.
std::optional<std::string> RiskOfConfigChange(absl::string_view before,
                                              absl::string_view after,
                                              OwnWorkTreeTest is_own_work_tree);

}  // namespace cordon::git

#endif  // CORDON_CORE_POLICY_GIT_CONFIG_RULES_H_
