// Patterns as people type them from habits of the shell or a word processor.
// Taken literally, such a pattern would guard nothing.

#ifndef CORDON_CONFIG_SETTINGS_PATTERN_TYPOS_H_
#define CORDON_CONFIG_SETTINGS_PATTERN_TYPOS_H_

#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "config/settings/reader.h"

namespace cordon::config {

// The patterns that `pattern` was meant as, with a warning; or none if it means
// what it says. It finds quotes, braces, lists, and YAML's dash with no space.
absl::StatusOr<std::vector<std::string>> CorrectPatternTypos(
    Reader& reader, absl::string_view pattern, int line);

}  // namespace cordon::config

#endif  // CORDON_CONFIG_SETTINGS_PATTERN_TYPOS_H_
