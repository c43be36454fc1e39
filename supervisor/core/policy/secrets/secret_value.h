#ifndef CORDON_CORE_POLICY_SECRETS_SECRET_VALUE_H_
#define CORDON_CORE_POLICY_SECRETS_SECRET_VALUE_H_

#include <cstddef>
#include <string>

#include "absl/strings/string_view.h"
#include "core/base/status.h"

namespace cordon {

// A shorter value would turn up in replies by chance, and be scrubbed there.
inline constexpr size_t kMinSecretBytes = 6;
inline constexpr size_t kMaxSecretBytes = 16 << 10;

// The value in what a variable, a file or a command gave: without a byte order
// mark or the white space around it. An error is a clause about "it", and
// repeats nothing of the text.
absl::StatusOr<std::string> CleanSecretValue(absl::string_view text);

}  // namespace cordon

#endif  // CORDON_CORE_POLICY_SECRETS_SECRET_VALUE_H_
