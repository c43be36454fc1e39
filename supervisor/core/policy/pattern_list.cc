#include "core/policy/pattern_list.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace cordon {
namespace {

constexpr size_t kTrigram = 3;

bool IsPlainText(absl::string_view pattern) {
  return pattern.find_first_of("*?[\\") == absl::string_view::npos;
}

// Trailing spaces do not count, unless a backslash protects them.
absl::string_view TrimPatternLine(absl::string_view line) {
  absl::ConsumePrefix(&line, "\xef\xbb\xbf");
  absl::ConsumeSuffix(&line, "\r");
  size_t end = 0;
  for (size_t at = 0; at < line.size(); ++at) {
    if (line[at] == ' ') continue;
    if (line[at] == '\\') ++at;
    end = at + 1;
  }
  return line.substr(0, end);
}

}  // namespace

void PatternList::Add(absl::string_view line, const Source& source) {
  line = TrimPatternLine(line);
  if (line.empty() || line.front() == '#') return;
  const int index = static_cast<int>(patterns_.size());
  patterns_.push_back({std::string(line), source});

  absl::ConsumePrefix(&line, "!");
  const bool directories_only = absl::ConsumeSuffix(&line, "/");
  bool anchored = absl::StrContains(line, '/');
  absl::ConsumePrefix(&line, "/");
  if (absl::StartsWith(line, "**/") && line.rfind('/') == 2) {
    line.remove_prefix(3);
    anchored = false;
  }

  const auto enter = [&](Table& table, absl::string_view key) {
    Latest& latest = table[key];
    latest.for_directory = index;
    if (!directories_only) latest.for_file = index;
  };
  if (IsPlainText(line)) {
    enter(anchored ? paths_ : names_, line);
  } else if (!anchored && absl::StartsWith(line, "*.") &&
             IsPlainText(line.substr(1))) {
    enter(extensions_, line.substr(1));
  } else if (std::optional<PathGlob> glob = PathGlob::Parse(line)) {
    AddWildcard({*std::move(glob), index, anchored, directories_only});
  }
}

// Files it under the trigram of its text that the fewest others have.
void PatternList::AddWildcard(Wildcard wildcard) {
  // Trying a few costs less than looking up each trigram of a path.
  constexpr size_t kFew = 8;
  absl::string_view rarest;
  size_t fewest = SIZE_MAX;
  for (const absl::string_view text : wildcard.glob.Literals()) {
    for (size_t at = 0; at + kTrigram <= text.size(); ++at) {
      const auto found = by_trigram_.find(text.substr(at, kTrigram));
      const size_t others =
          found == by_trigram_.end() ? 0 : found->second.size();
      if (others <= fewest) {
        fewest = others;
        rarest = text.substr(at, kTrigram);
      }
    }
  }
  const bool is_filed = !rarest.empty() && always_tried_.size() >= kFew;
  (is_filed ? by_trigram_[rarest] : always_tried_)
      .push_back(static_cast<int>(wildcards_.size()));
  wildcards_.push_back(std::move(wildcard));
}

// Those of by_trigram_ that might match.
std::vector<int> PatternList::WildcardsFor(absl::string_view path) const {
  std::vector<int> found;
  for (size_t at = 0; !by_trigram_.empty() && at + kTrigram <= path.size();
       ++at) {
    const auto filed = by_trigram_.find(path.substr(at, kTrigram));
    if (filed == by_trigram_.end()) continue;
    found.insert(found.end(), filed->second.begin(), filed->second.end());
  }
  std::sort(found.begin(), found.end());
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

void PatternList::AddLines(absl::string_view text, Source source) {
  source.line = 0;
  for (const absl::string_view line : absl::StrSplit(text, '\n')) {
    ++source.line;
    Add(line, source);
  }
}

const Setting<std::string>* PatternList::Match(absl::string_view relative_path,
                                               PathKind kind) const {
  if (empty() || relative_path.empty()) return nullptr;
  // From the top down: nothing inside an excluded directory can be brought
  // back.
  for (size_t end = 0; end != absl::string_view::npos;) {
    end = relative_path.find('/', end + 1);
    const int index =
        LastMatch(relative_path.substr(0, end),
                  end == absl::string_view::npos ? kind : PathKind::kDirectory);
    if (index >= 0 && !IsNegated(index)) return &patterns_[index];
  }
  return nullptr;
}

PatternList::MatchResult PatternList::MatchExactly(
    absl::string_view relative_path, PathKind kind) const {
  const int index = LastMatch(relative_path, kind);
  if (index < 0) return MatchResult::kNone;
  return IsNegated(index) ? MatchResult::kIncluded : MatchResult::kExcluded;
}

int PatternList::LastMatch(absl::string_view path, PathKind kind) const {
  const absl::string_view name = path.substr(path.rfind('/') + 1);
  const bool is_directory = kind == PathKind::kDirectory;
  int last = -1;
  const auto look_up = [&](const Table& table, absl::string_view key) {
    if (table.empty()) return;
    const auto found = table.find(key);
    if (found == table.end()) return;
    last = std::max(last, is_directory ? found->second.for_directory
                                       : found->second.for_file);
  };
  look_up(names_, name);
  look_up(paths_, path);
  for (size_t dot = name.find('.'); dot != absl::string_view::npos;
       dot = name.find('.', dot + 1)) {
    look_up(extensions_, name.substr(dot));
  }
  const auto try_each = [&](const std::vector<int>& positions) {
    for (auto at = positions.rbegin(); at != positions.rend(); ++at) {
      const Wildcard& wildcard = wildcards_[*at];
      if (wildcard.index > last &&
          (is_directory || !wildcard.directories_only) &&
          wildcard.glob.Matches(wildcard.anchored ? path : name)) {
        last = wildcard.index;
      }
    }
  };
  try_each(WildcardsFor(path));
  try_each(always_tried_);
  return last;
}

}  // namespace cordon
