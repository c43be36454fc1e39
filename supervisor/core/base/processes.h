// Other processes, as /proc shows them.

#ifndef CORDON_CORE_BASE_PROCESSES_H_
#define CORDON_CORE_BASE_PROCESSES_H_

#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "core/base/fd.h"

namespace cordon {

// Empty if it cannot be read, as when its process has ended.
std::string ReadProcFile(int directory, const std::string& path);
std::string ReadProcFileOf(pid_t pid, absl::string_view name);

struct ProcessInfo {
  pid_t parent = 0;
  pid_t group = 0;
  dev_t terminal = 0;        // The controlling one, or 0.
  uint64_t start_ticks = 0;  // Tells it from an earlier holder of its id.
};

// `pid` may also be a thread's id.
std::optional<ProcessInfo> DescribeProcess(pid_t pid);

// The last is cut short if they take more than `most_bytes`.
std::vector<std::string> ArgumentsOf(pid_t pid, size_t most_bytes = 8 << 20);

UniqueFd OpenPidfd(pid_t pid, unsigned flags = 0);

std::vector<pid_t> AllProcesses();

// A process is not its own descendant.
bool IsDescendant(pid_t pid, pid_t ancestor);

// For a subreaper: kills and reaps every descendant.
void KillDescendants();

// A wait status as a shell reports it: 128+N for a signal.
int ExitStatusOf(int wait_status);

}  // namespace cordon

#endif  // CORDON_CORE_BASE_PROCESSES_H_
