// Turns the file policy into what the kernel is told.

#ifndef CORDON_CORE_CONFINE_CONFINEMENT_PLAN_H_
#define CORDON_CORE_CONFINE_CONFINEMENT_PLAN_H_

#include "core/base/status.h"
#include "core/confine/confinement.h"
#include "core/confine/init/backends.h"
#include "core/confine/landlock.h"
#include "core/policy/files/file_policy.h"

namespace cordon {

// Fails if this back end cannot enforce the policy.
absl::StatusOr<Confinement> PlanConfinement(Backend backend, int landlock_abi,
                                            const FilePolicy& policy);

MountPlan PlanMounts(const Confinement& confinement, const FilePolicy& policy);

// `terminal` is the command's pty, or -1.
absl::StatusOr<Ruleset> BuildRuleset(const Confinement& confinement,
                                     const FilePolicy& policy, int terminal);

}  // namespace cordon

#endif  // CORDON_CORE_CONFINE_CONFINEMENT_PLAN_H_
