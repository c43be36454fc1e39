#include "commands/history/undo/reflog.h"

#include <utility>

#include "absl/strings/str_split.h"

namespace cordon::journal {

absl::string_view ReferenceLoggedIn(absl::string_view path) {
  constexpr absl::string_view kLogs = "/logs/refs/";
  const size_t at = path.rfind(kLogs);
  return at == path.npos ? "" : path.substr(at + kLogs.size());
}

// A line is "OLD NEW NAME <MAIL> TIME ZONE\tMESSAGE".
std::vector<ReflogEntry> ParseReflog(absl::string_view text) {
  constexpr size_t kShortCommitId = 8;
  std::vector<ReflogEntry> entries;
  for (const absl::string_view line : absl::StrSplit(text, '\n')) {
    const std::pair<absl::string_view, absl::string_view> parts =
        absl::StrSplit(line, absl::MaxSplits('\t', 1));
    const std::vector<absl::string_view> words =
        absl::StrSplit(parts.first, ' ');
    if (words.size() < 2) continue;
    entries.push_back({words[1].substr(0, kShortCommitId), parts.second});
  }
  return entries;
}

}  // namespace cordon::journal
