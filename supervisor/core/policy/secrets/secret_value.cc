#include "core/policy/secrets/secret_value.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace cordon {

absl::StatusOr<std::string> CleanSecretValue(absl::string_view text) {
  text = absl::StripAsciiWhitespace(absl::StripPrefix(text, "\xEF\xBB\xBF"));
  if (text.empty()) return absl::NotFoundError("it is empty");
  if (std::any_of(text.begin(), text.end(), absl::ascii_iscntrl)) {
    return absl::InvalidArgumentError(
        "it has more than one line or a control character, so it cannot go "
        "into an HTTP header");
  }
  if (text.size() < kMinSecretBytes || text.size() > kMaxSecretBytes) {
    return absl::OutOfRangeError(absl::StrCat("it must be ", kMinSecretBytes,
                                              " to ", kMaxSecretBytes,
                                              " bytes long"));
  }
  return std::string(text);
}

}  // namespace cordon
