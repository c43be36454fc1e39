#ifndef CORDON_CORE_CONFINE_FILTER_H_
#define CORDON_CORE_CONFINE_FILTER_H_

#include <linux/audit.h>
#include <linux/filter.h>

#include <cstdint>
#include <vector>

#include "core/base/status.h"
#include "core/confine/confinement.h"

namespace cordon {

#if defined(__x86_64__)
inline constexpr uint32_t kOwnArchitecture = AUDIT_ARCH_X86_64;
#elif defined(__aarch64__)
inline constexpr uint32_t kOwnArchitecture = AUDIT_ARCH_AARCH64;
#else
#error "Cordon runs on x86-64 and AArch64."
#endif

// The x32 ABI shares x86-64's architecture, and has its numbers from here.
inline constexpr uint32_t kFirstX32Call = 0x40000000;

// A condition on a register argument.
struct ArgumentTest {
  enum class Kind { kMaskedEqual, kNotEqual };

  // For an `int` parameter, of which the kernel ignores the upper half.
  static constexpr ArgumentTest IntIs(unsigned index, uint32_t value) {
    return Masked(index, UINT32_MAX, value);
  }
  static constexpr ArgumentTest Masked(unsigned index, uint64_t mask,
                                       uint64_t value) {
    return {Kind::kMaskedEqual, index, mask, value};
  }
  static constexpr ArgumentTest IsNot(unsigned index, uint64_t value) {
    return {Kind::kNotEqual, index, UINT64_MAX, value};
  }

  bool Holds(uint64_t argument) const {
    return ((argument & mask) == value) == (kind == Kind::kMaskedEqual);
  }

  Kind kind;
  unsigned index;
  uint64_t mask;
  uint64_t value;
};

// A call that matches no rule is allowed, if its number has been reviewed.
struct FilterRule {
  static constexpr int kNotify = -1;

  int number;
  // All must hold; an argument may appear only once.
  std::vector<ArgumentTest> when;
  // The errno that the kernel answers with (0 feigns success), or kNotify.
  // Without a listener, kNotify rules are left out.
  int error = kNotify;
};

absl::StatusOr<std::vector<sock_filter>> CompileFilter(
    const std::vector<FilterRule>& rules, const Confinement& confinement);

}  // namespace cordon

#endif  // CORDON_CORE_CONFINE_FILTER_H_
