// The logs in which git records each change of a reference.

#ifndef CORDON_COMMANDS_HISTORY_UNDO_REFLOG_H_
#define CORDON_COMMANDS_HISTORY_UNDO_REFLOG_H_

#include <vector>

#include "absl/strings/string_view.h"

namespace cordon::journal {

// Such as "heads/main", or "" if `path` is no reflog.
absl::string_view ReferenceLoggedIn(absl::string_view path);

struct ReflogEntry {
  absl::string_view id;  // Shortened.
  absl::string_view message;
};

// The entries point into `text`.
std::vector<ReflogEntry> ParseReflog(absl::string_view text);

}  // namespace cordon::journal

#endif  // CORDON_COMMANDS_HISTORY_UNDO_REFLOG_H_
