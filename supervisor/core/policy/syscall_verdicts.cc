#include "core/policy/syscall_verdicts.h"

#include <string>

namespace cordon {

Verdict RefuseForeignArchitecture() {
  return {Outcome::kDeny, "architecture", Source(),
          "Cordon cannot judge 32-bit calls, so it ended the program"};
}

Verdict RefuseSyscall(absl::string_view reason, Reporting reporting) {
  return {.outcome = Outcome::kDeny,
          .rule = "syscall",
          .reason = std::string(reason),
          .reporting = reporting};
}

Verdict RefuseOutsideProcess(int signal) {
  // Signal 0 only asks whether a process exists, which EPERM also answers.
  return {.outcome = Outcome::kDeny,
          .rule = "process",
          .reason = "it is outside the sandbox",
          .reporting = signal == 0 ? Reporting::kLogOnly : Reporting::kNotify};
}

}  // namespace cordon
