#ifndef CORDON_CORE_BASE_COLOUR_H_
#define CORDON_CORE_BASE_COLOUR_H_

#include "core/base/user_dirs.h"

namespace cordon {

// For output that is known to go to a terminal.
inline bool ShouldUseColour() {
  return GetEnv("NO_COLOR").empty() && GetEnv("TERM") != "dumb";
}

}  // namespace cordon

#endif  // CORDON_CORE_BASE_COLOUR_H_
