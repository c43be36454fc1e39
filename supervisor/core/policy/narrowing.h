#ifndef CORDON_CORE_POLICY_NARROWING_H_
#define CORDON_CORE_POLICY_NARROWING_H_

#include <optional>
#include <string>
#include <vector>

#include "core/policy/network/network_policy.h"
#include "core/policy/rules.h"

namespace cordon {

// What a run inside a run takes away. Only what was asked for in so many words
// counts: an inner run's defaults do not undo what the outer one allows.
struct Narrowing {
  std::string workspace;
  std::vector<std::string> writable;
  Outcome deletion = Outcome::kAllow;
  Outcome external = Outcome::kAllow;
  Outcome workspace_changes = Outcome::kAllow;

  NetworkMode network = NetworkMode::kAll;
  std::vector<std::string> allowed_domains;
  std::vector<std::string> denied_domains;

  // Rules that need a Landlock ruleset and seccomp filter built for them: those
  // that the outer run has too if the workspace is the same, and those that it
  // cannot have.
  bool has_project_read_rules = false;
  bool has_own_read_rules = false;
};

// Judges again what the outer run would allow, or ask about.
class NarrowingPolicy {
 public:
  NarrowingPolicy(Narrowing narrowing, const FileRules& outer);

  bool IsEnforceable() const;

  // Each returns a stricter verdict than `outer`, if there is one.
  std::optional<Verdict> JudgeChange(const std::string& path,
                                     const Verdict& outer) const;
  std::optional<Verdict> JudgeConnection(const std::string& target,
                                         const Verdict& outer) const;

 private:
  Narrowing narrowing_;
  bool same_workspace_;
  NetworkPolicy network_;
};

}  // namespace cordon

#endif  // CORDON_CORE_POLICY_NARROWING_H_
