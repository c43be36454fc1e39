// A repository's index, as cordon-git-reader reports it. A run writes that
// file, so the supervisor does not parse it. These calls block, and are
// thread-safe.

#ifndef CORDON_CORE_GIT_INDEX_H_
#define CORDON_CORE_GIT_INDEX_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "core/base/fd.h"
#include "core/base/status.h"
#include "core/policy/git/repository_layout.h"

namespace cordon::git {

// The paths in an index, relative to the work tree.
class Index {
 public:
  // DataLoss if it is missing or malformed. Other errors may be temporary.
  static absl::StatusOr<Index> Load(const Layout& layout);

  const std::vector<std::string>& paths() const { return paths_; }
  // A submodule counts as a file.
  bool HasFile(absl::string_view path) const;
  // Whether anything is tracked at or below `directory`. True inside a
  // directory that a sparse index has folded, where there is no telling.
  bool HasFileWithin(absl::string_view directory) const;

 private:
  std::vector<std::string> paths_;  // Sorted.
};

// Stands for what an index file stages, and so stays the same when `git status`
// merely refreshes it. 0 if it cannot be read.
uint64_t StagedDigest(const std::string& index_path);

// Both give a memory file with a changed copy of `index`, which is open for
// reading. It is not valid if nothing needs to change.
//
// In the copy, `paths` have the assume-valid and skip-worktree flags.
absl::StatusOr<UniqueFd> MarkEntries(const Layout& layout, int index,
                                     const std::vector<std::string>& paths);
// In the copy, `paths` have those flags as in the index that is on disk.
absl::StatusOr<UniqueFd> UnmarkEntries(const Layout& layout, int index,
                                       const std::vector<std::string>& paths);

}  // namespace cordon::git

#endif  // CORDON_CORE_GIT_INDEX_H_
