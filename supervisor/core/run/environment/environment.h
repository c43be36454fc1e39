#ifndef CORDON_CORE_RUN_ENVIRONMENT_ENVIRONMENT_H_
#define CORDON_CORE_RUN_ENVIRONMENT_ENVIRONMENT_H_

#include <string>
#include <vector>

#include "core/confine/confinement.h"
#include "core/policy/rules.h"

namespace cordon {

// Names the run in the environment of everything inside it.
inline constexpr char kRunVariable[] = "CORDON_RUN";

struct EnvironmentFacts {
  Confinement confinement;
  std::string shim;
  std::string temp_dir;  // For TMPDIR, unless empty.
};

// `inherited` less the variables that look like secrets or are hidden by rule.
std::vector<std::string> WithoutSecrets(const char* const* inherited,
                                        const Rules& rules);

// The command's variables, from the supervisor's `inherited` ones. The caller
// adds kRunVariable.
std::vector<std::string> CommandEnvironment(const char* const* inherited,
                                            const Rules& rules,
                                            const EnvironmentFacts& facts);

}  // namespace cordon

#endif  // CORDON_CORE_RUN_ENVIRONMENT_ENVIRONMENT_H_
