// The exit statuses that are Cordon's own, as `env` and `timeout` use them.

#ifndef CORDON_CORE_BASE_EXIT_STATUS_H_
#define CORDON_CORE_BASE_EXIT_STATUS_H_

namespace cordon {

inline constexpr int kExitTimedOut = 124;
inline constexpr int kExitCordonFailed = 125;

}  // namespace cordon

#endif  // CORDON_CORE_BASE_EXIT_STATUS_H_
