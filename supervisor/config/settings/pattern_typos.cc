#include "config/settings/pattern_typos.h"

#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace cordon::config {
namespace {

constexpr size_t kMaxCorrections = 256;

// Undoes one slip. Each result is shorter than `text`.
std::vector<std::string> UndoOneSlip(absl::string_view text) {
  const size_t close = text.find('}', text.find(','));
  if (const size_t open = text.substr(0, close).rfind('{');
      close != text.npos && open < text.rfind(',', close)) {
    std::vector<std::string> expanded;
    for (const absl::string_view choice :
         absl::StrSplit(text.substr(open + 1, close - open - 1), ',')) {
      expanded.push_back(absl::StrCat(text.substr(0, open),
                                      absl::StripAsciiWhitespace(choice),
                                      text.substr(close + 1)));
    }
    return expanded;
  }
  if (absl::StrContains(text, ", ")) return absl::StrSplit(text, ", ");
  // YAML folds such lines into one.
  if (absl::ConsumePrefix(&text, "-")) return absl::StrSplit(text, " -");
  constexpr std::pair<absl::string_view, absl::string_view> kQuotes[] = {
      {"\"", "\""}, {"'", "'"}, {"\u201c", "\u201d"}, {"\u2018", "\u2019"}};
  for (const auto& [left, right] : kQuotes) {
    if (absl::string_view inside = text; absl::ConsumePrefix(&inside, left) &&
                                         absl::ConsumeSuffix(&inside, right)) {
      return {std::string(inside)};
    }
  }
  return {};
}

}  // namespace

absl::StatusOr<std::vector<std::string>> CorrectPatternTypos(
    Reader& reader, absl::string_view pattern, int line) {
  std::vector<std::string> meant;
  std::vector<std::string> pending = UndoOneSlip(pattern);
  for (size_t i = 0; i < pending.size(); ++i) {
    if (pending.size() > kMaxCorrections) {
      return reader.Error(line, absl::StrCat("more patterns in one than the "
                                             "limit of ",
                                             kMaxCorrections));
    }
    const std::vector<std::string> parts = UndoOneSlip(pending[i]);
    // A guess must never make an exception, which would reveal files.
    if (parts.empty() && !pending[i].empty() && pending[i][0] != '!') {
      meant.push_back(pending[i]);
    }
    pending.insert(pending.end(), parts.begin(), parts.end());
  }
  if (!meant.empty()) {
    reader.Warn(line, absl::StrCat(pattern.substr(0, 80), " is also read as ",
                                   absl::StrJoin(meant, " and ").substr(0, 200),
                                   "; write one plain pattern in each entry"));
  }
  return meant;
}

}  // namespace cordon::config
