#ifndef CORDON_CORE_POLICY_PATTERN_LIST_H_
#define CORDON_CORE_POLICY_PATTERN_LIST_H_

#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"
#include "core/policy/glob.h"
#include "core/policy/verdict.h"

namespace cordon {

enum class PathKind { kFile, kDirectory };

// Patterns in gitignore syntax, over paths relative to one root. Patterns are
// looked up by the plain text in them, so their number costs nothing, but for
// those with no three plain characters in a row.
class PatternList {
 public:
  enum class MatchResult { kNone, kExcluded, kIncluded };

  // Adds one line. Blank lines and comments add nothing.
  void Add(absl::string_view line, const Source& source);
  // Adds a whole file, numbering its lines.
  void AddLines(absl::string_view text, Source source);

  bool empty() const { return patterns_.empty(); }
  const std::vector<Setting<std::string>>& patterns() const {
    return patterns_;
  }

  // The pattern that excludes `relative_path` or one of its ancestors, or null.
  const Setting<std::string>* Match(absl::string_view relative_path,
                                    PathKind kind) const;

  // What the list says of this very path, whatever it says of the ancestors.
  MatchResult MatchExactly(absl::string_view relative_path,
                           PathKind kind) const;

 private:
  // Indices into patterns_, where a later one wins; -1 for none.
  struct Latest {
    int for_file = -1;
    int for_directory = -1;
  };
  using Table = absl::flat_hash_map<std::string, Latest>;

  struct Wildcard {
    PathGlob glob;
    int index;
    bool anchored;
    bool directories_only;
  };

  void AddWildcard(Wildcard wildcard);
  std::vector<int> WildcardsFor(absl::string_view path) const;
  int LastMatch(absl::string_view path, PathKind kind) const;
  bool IsNegated(int index) const { return patterns_[index].value[0] == '!'; }

  std::vector<Setting<std::string>> patterns_;
  Table names_;
  Table paths_;
  Table extensions_;  // With the dot.
  std::vector<Wildcard> wildcards_;
  // Indices into wildcards_, each in one of these.
  absl::flat_hash_map<std::string, std::vector<int>> by_trigram_;
  std::vector<int> always_tried_;
};

}  // namespace cordon

#endif  // CORDON_CORE_POLICY_PATTERN_LIST_H_
