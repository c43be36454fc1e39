// The one place that says when the kernel may run a call that the broker has
// not made itself: after a reply of "continue", or because the filter lets a
// call through that the shim tags as direct.
//
// Either way the kernel reads the arguments anew, from memory and descriptors
// that the caller can still change. So it is safe only if the kernel's own
// rules refuse all that the policy refuses, whatever is swapped in.

#ifndef CORDON_CORE_BROKER_DECODE_KERNEL_COVERAGE_H_
#define CORDON_CORE_BROKER_DECODE_KERNEL_COVERAGE_H_

#include "core/broker/call.h"
#include "core/broker/decode/syscall_table.h"
#include "core/confine/confinement.h"

namespace cordon {

// Broker::Handle turns any other Reply::Continue into a refusal.
bool MayContinue(const Confinement& confinement, const Call& call);

// For calls other than opens.
bool LandlockCovers(const Confinement& confinement, Trap trap);
// For an open whose `flags` are in a register.
bool LandlockCoversOpen(const Confinement& confinement, int flags);
// For openat2, whose flags are in memory and can be swapped too.
bool LandlockCoversAnyOpen(const Confinement& confinement);

}  // namespace cordon

#endif  // CORDON_CORE_BROKER_DECODE_KERNEL_COVERAGE_H_
