// The verdicts on calls that are about neither a file nor a socket. No setting
// changes them.

#ifndef CORDON_CORE_POLICY_SYSCALL_VERDICTS_H_
#define CORDON_CORE_POLICY_SYSCALL_VERDICTS_H_

#include "absl/strings/string_view.h"
#include "core/policy/verdict.h"

namespace cordon {

Verdict RefuseForeignArchitecture();

// For a call that the syscall table forbids, or one on a System V object that
// the run did not make.
Verdict RefuseSyscall(absl::string_view reason, Reporting reporting);

// For a signal, or a change of limits or scheduling. `signal` is that of a
// kill call, and otherwise -1.
Verdict RefuseOutsideProcess(int signal);

}  // namespace cordon

#endif  // CORDON_CORE_POLICY_SYSCALL_VERDICTS_H_
