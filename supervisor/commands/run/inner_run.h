// A Cordon inside a run. It is confined like any other command, and tells the
// outer supervisor what to take away from its descendants; see
// core/run/nested.h.

#ifndef CORDON_COMMANDS_RUN_INNER_RUN_H_
#define CORDON_COMMANDS_RUN_INNER_RUN_H_

#include "core/base/status.h"
#include "core/policy/rules.h"
#include "core/run/supervise.h"

namespace cordon {

// As Supervise.
absl::StatusOr<int> SuperviseNested(const Rules& rules, const Launch& launch);

}  // namespace cordon

#endif  // CORDON_COMMANDS_RUN_INNER_RUN_H_
