// What a push would add to a branch.

#ifndef CORDON_CORE_GIT_HISTORY_H_
#define CORDON_CORE_GIT_HISTORY_H_

#include <cstddef>
#include <string>
#include <vector>

#include "core/base/status.h"

namespace cordon::git {

struct History {
  bool reaches_base = false;  // Whether the base is the tip or its ancestor.
  size_t count = 0;  // Commits that the tip reaches and the base does not.
  // "abbreviated-id subject" of the newest 20 of those. Untrusted text.
  std::vector<std::string> commits;
};

// Reads the repository around `directory`, which may be a bare one. The ids are
// in hex; `tip` may be a tag, and `base` may be empty or unknown. Each commit's
// hash is verified, and grafts, replacements and the commit graph are ignored,
// so a run cannot make up an ancestor. Blocks. Thread-safe.
absl::StatusOr<History> ReadHistory(const std::string& directory,
                                    const std::string& tip,
                                    const std::string& base);

}  // namespace cordon::git

#endif  // CORDON_CORE_GIT_HISTORY_H_
