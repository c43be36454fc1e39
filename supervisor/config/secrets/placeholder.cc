#include "config/secrets/placeholder.h"

#include <algorithm>
#include <random>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "core/policy/builtin.h"
#include "core/policy/secrets/secret_value.h"

namespace cordon {
namespace {

constexpr absl::string_view kTokenSeparators = "-_.:= ";

size_t KnownPrefixLength(absl::string_view value) {
  size_t length = 0;
  for (const BuiltinNode& prefix :
       BuiltinPolicies()["secrets"]["value_prefixes"]) {
    if (absl::StartsWith(value, prefix.text()) &&
        value.size() >= prefix.text().size() + kMinSecretBytes) {
      length = std::max(length, prefix.text().size());
    }
  }
  return length;
}

std::string AlphabetOf(absl::string_view word) {
  const auto has = [word](bool (*kind)(unsigned char)) {
    return std::any_of(word.begin(), word.end(), kind);
  };
  const size_t letters =
      std::all_of(word.begin(), word.end(), absl::ascii_isxdigit) ? 6 : 26;
  std::string alphabet;
  if (has(absl::ascii_islower)) {
    alphabet.append("abcdefghijklmnopqrstuvwxyz", letters);
  }
  if (has(absl::ascii_isupper)) {
    alphabet.append("ABCDEFGHIJKLMNOPQRSTUVWXYZ", letters);
  }
  if (has(absl::ascii_isdigit) || alphabet.empty()) alphabet += "0123456789";
  return alphabet;
}

}  // namespace

std::string MakePlaceholder(absl::string_view seed, absl::string_view value) {
  std::seed_seq seeds(seed.begin(), seed.end());
  std::mt19937 random(seeds);
  std::string placeholder(value);
  for (size_t start = KnownPrefixLength(value); start < value.size();) {
    const size_t end =
        std::min(value.find_first_of(kTokenSeparators, start), value.size());
    const std::string alphabet = AlphabetOf(value.substr(start, end - start));
    for (; start < end; ++start) {
      placeholder[start] = alphabet[random() % alphabet.size()];
    }
    ++start;
  }
  // Such as a value of separators alone.
  if (placeholder == value) placeholder.assign(value.size(), 'x');
  return placeholder;
}

}  // namespace cordon
