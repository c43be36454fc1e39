// The verdicts under which processes are ended for passing a limit. They are
// only logged, since the limit enforcer words its own message.

#ifndef CORDON_CORE_POLICY_LIMIT_VERDICTS_H_
#define CORDON_CORE_POLICY_LIMIT_VERDICTS_H_

#include <cstdint>

#include "absl/strings/string_view.h"
#include "core/policy/verdict.h"

namespace cordon {

Verdict TimeoutVerdict(const Setting<uint64_t>& limit);
Verdict MemoryVerdict(const Setting<uint64_t>& limit, uint64_t used);
Verdict ProcessVerdict(const Setting<uint64_t>& limit, uint64_t count);
// `left` is what is still free there: "120 KiB".
Verdict DiskVerdict(absl::string_view directory, absl::string_view left);

// Where the run has a cgroup, the kernel kills at this use of memory.
inline uint64_t KernelMemoryCeiling(uint64_t limit) {
  return limit + limit / 4;
}
Verdict KernelKillVerdict(const Setting<uint64_t>& memory_limit);
Verdict RefusedForkVerdict(const Setting<uint64_t>& process_limit);

}  // namespace cordon

#endif  // CORDON_CORE_POLICY_LIMIT_VERDICTS_H_
