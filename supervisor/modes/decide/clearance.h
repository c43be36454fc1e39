// How much of the sandbox is left for a command that is allowed.

#ifndef CORDON_MODES_DECIDE_CLEARANCE_H_
#define CORDON_MODES_DECIDE_CLEARANCE_H_

#include <vector>

#include "core/policy/rules.h"
#include "modes/call.h"
#include "modes/reviewer/activity.h"

namespace cordon::modes {

// `rules` without the limits on network and reading, as far as the team lets
// them go. Deny rules, hide rules and the file protections stay.
Rules WithLimitsLifted(Rules rules);

// The rules for a command that `ruling` allows: WithLimitsLifted, unless the
// built-in reviewer passed a part of it merely because that part only reads.
// The text of `docker ps; cat notes` does not tell where `notes` leads.
Rules ClearedBy(const Ruling& ruling, const std::vector<Activity>& activities,
                const Rules& rules);

// Whether the team has a rule that only the sandbox enforces, so that not even
// a person's approval lets a command out of it.
bool TeamRequiresConfinement(const Rules& rules);

// Whether the sandbox would have nothing to enforce on an allowed command: both
// file protections are off, and no rule denies or hides anything.
bool NothingNeedsConfinement(const Rules& rules);

}  // namespace cordon::modes

#endif  // CORDON_MODES_DECIDE_CLEARANCE_H_
