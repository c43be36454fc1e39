#ifndef CORDON_CORE_CONFINE_INIT_INIT_H_
#define CORDON_CORE_CONFINE_INIT_INIT_H_

#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace cordon {

// `cordon __init FD` is how bwrap, which can only exec, starts init.
inline constexpr absl::string_view kInitCommand = "__init";

// The process between the supervisor and the command: PID 1 of the run's
// namespace, or else a subreaper. It is not confined itself, and the tree can
// neither signal nor inspect it. It starts the command, reaps orphans, and ends
// the whole tree when `control`, its socket to the supervisor, closes. `views`
// are the paths at which it has mounted masked views.
[[noreturn]] void RunInit(int control, std::vector<std::string> views = {});

}  // namespace cordon

#endif  // CORDON_CORE_CONFINE_INIT_INIT_H_
