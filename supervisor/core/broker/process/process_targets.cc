#include "core/broker/process/process_targets.h"

#include <algorithm>
#include <climits>
#include <optional>
#include <vector>

#include "core/base/processes.h"

namespace cordon {

bool IsTargetInTree(const Caller& caller, pid_t target, pid_t root) {
  if (target == caller.pid() || target == caller.tid()) return true;
  if (target > 0) return IsDescendant(target, root);
  if (target == -1 || target == INT_MIN) return false;
  // A group lies in one session, and the tree's sessions hold no outsider but
  // init. So it is enough to check one member.
  const std::optional<ProcessInfo> self = DescribeProcess(caller.pid());
  const pid_t group = target == 0 && self ? self->group : -target;
  if (group == root || group == 0) return false;
  if (IsDescendant(group, root)) return true;
  const std::vector<pid_t> all = AllProcesses();
  return std::any_of(all.begin(), all.end(), [&](pid_t pid) {
    const std::optional<ProcessInfo> info = DescribeProcess(pid);
    return info && info->group == group && IsDescendant(pid, root);
  });
}

}  // namespace cordon
