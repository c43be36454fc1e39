#include "core/policy/limit_verdicts.h"

#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/time.h"

namespace cordon {
namespace {

std::string SizeAsOption(uint64_t bytes) {
  constexpr uint64_t kGibibyte = 1 << 30;
  return bytes % kGibibyte == 0 ? absl::StrCat(bytes >> 30, "G")
                                : absl::StrCat(bytes >> 20, "M");
}

Verdict LimitVerdict(const char* rule, const Source& source, std::string reason,
                     std::string remedy = "") {
  // No flag lifts a team's ceiling.
  if (source.level == Level::kTeam) remedy.clear();
  return {
      Outcome::kDeny,     rule, source, std::move(reason), std::move(remedy),
      Reporting::kLogOnly};
}

}  // namespace

Verdict TimeoutVerdict(const Setting<uint64_t>& limit) {
  const absl::Duration timeout = absl::Milliseconds(limit.value);
  return LimitVerdict(
      "timeout", limit.source,
      "it reached its timeout of " + absl::FormatDuration(timeout),
      "--timeout " + absl::FormatDuration(2 * timeout));
}

Verdict MemoryVerdict(const Setting<uint64_t>& limit, uint64_t used) {
  return LimitVerdict(
      "memory", limit.source,
      absl::StrCat("the run used ", SizeAsOption(used),
                   " of memory, and its limit is ", SizeAsOption(limit.value)),
      "--max-memory " + SizeAsOption(2 * used >> 20 << 20));
}

Verdict ProcessVerdict(const Setting<uint64_t>& limit, uint64_t count) {
  return LimitVerdict(
      "processes", limit.source,
      absl::StrCat("the run passed its limit of ", limit.value, " processes"),
      absl::StrCat("--max-processes ", 2 * count));
}

Verdict DiskVerdict(absl::string_view directory, absl::string_view left) {
  return LimitVerdict(
      "disk", Source(),
      absl::StrCat(
          "the disk that holds ", directory, " is nearly full (", left,
          " free), and the remaining space is reserved for `cordon undo`"));
}

Verdict KernelKillVerdict(const Setting<uint64_t>& memory_limit) {
  return memory_limit.value == 0
             ? LimitVerdict("memory", Source(), "the host ran out of memory")
             : MemoryVerdict(memory_limit,
                             KernelMemoryCeiling(memory_limit.value));
}

Verdict RefusedForkVerdict(const Setting<uint64_t>& process_limit) {
  Verdict verdict = ProcessVerdict(process_limit, process_limit.value);
  verdict.reason = "the run had too many processes and threads together";
  return verdict;
}

}  // namespace cordon
