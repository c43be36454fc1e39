// The text that takes a secret's place inside a run.

#ifndef CORDON_CONFIG_SECRETS_PLACEHOLDER_H_
#define CORDON_CONFIG_SECRETS_PLACEHOLDER_H_

#include <string>

#include "absl/strings/string_view.h"

namespace cordon {

// What a run sees in place of `value`. It has the same length, well-known
// prefix and separators, and between those the same kinds of characters.
// Nothing else of the value goes into it. It is the same in every run, because
// tools remember keys: Claude Code asks again about each new one.
std::string MakePlaceholder(absl::string_view seed, absl::string_view value);

}  // namespace cordon

#endif  // CORDON_CONFIG_SECRETS_PLACEHOLDER_H_
