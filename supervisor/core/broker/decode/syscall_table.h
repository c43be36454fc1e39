// Every system call that does not simply go to the kernel, but for socket
// calls, whose rows are in net/. The filter is generated from these rows.

#ifndef CORDON_CORE_BROKER_DECODE_SYSCALL_TABLE_H_
#define CORDON_CORE_BROKER_DECODE_SYSCALL_TABLE_H_

#include <optional>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/broker/call.h"
#include "core/broker/decode/decoder.h"
#include "core/confine/filter.h"

namespace cordon {

// When a call leaves the kernel's fast path.
enum class Trap {
  kOpen,             // By its flags, which follow its path.
  kOpenAt,           // Likewise, after a directory.
  kOpenHow,          // Always: its flags are out of the filter's sight.
  kEntry,            // Landlock covers it.
  kTruncation,       // Landlock covers it from ABI 3.
  kAlways,           // Landlock does not cover it.
  kObserved,         // Wherever there is a listener. It is never refused.
  kReadOnlyMounts,   // Only where they would give a wrong answer.
  kUnscopedSignals,  // Only where Landlock does not cover signals.
  kNoNamespaces,     // Only where processes and IPC are the host's.
  // The filter answers by itself.
  kAbsent,               // ENOSYS, on which programs fall back.
  kAbsentWhereUnscoped,  // Likewise, where Landlock does not cover signals.
  kAbsentWithoutNamespaces,
  kNoOpWithoutNamespaces,  // Success, with no effect.
};

struct Syscall {
  int number;
  absl::string_view name;
  Trap trap;
  Decoded (*decode)(const Decoder&) = nullptr;
  std::optional<ArgumentTest> when;  // The row is only for such calls.
};

absl::Span<const Syscall> SyscallTable();

// The row for a trapped call, or null.
const Syscall* FindSyscall(const Call& call);

}  // namespace cordon

#endif  // CORDON_CORE_BROKER_DECODE_SYSCALL_TABLE_H_
