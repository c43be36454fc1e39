// What the broker needs to know of git repositories. Everything is read from
// their files: git is never run, so neither is anything that it is set up to
// run.

#ifndef CORDON_CORE_GIT_REPOSITORY_H_
#define CORDON_CORE_GIT_REPOSITORY_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "core/policy/git/repository_layout.h"
#include "core/policy/pattern_list.h"

namespace cordon::git {

// The repository whose work tree holds `directory`. A `.git` pointer file
// counts only if its git dir points back, so it cannot claim any other folder.
std::optional<Layout> Discover(const std::string& directory);

// What the repository's and the user's configuration make git run or read:
// the targets of core.hooksPath and of includes, and of hooks and config files
// that are symbolic links. Canonical, present or not. Also each link in the
// work tree that leads to one of them.
std::vector<std::string> ConfiguredPaths(const Layout& layout,
                                         const std::string& home);

// Whether `value`, as core.worktree of `git_dir`, names the work tree that it
// belongs to anyway. Another would have the user's next checkout write there.
bool IsOwnWorkTree(absl::string_view git_dir, absl::string_view value);

// Answers by the innermost repository around a canonical path; outside any,
// with false. Loads lazily, and reloads an index that changed. Thread-safe.
class Repositories {
 public:
  static std::unique_ptr<Repositories> Create(const std::string& home);
  virtual ~Repositories() = default;

  virtual bool IsTracked(const std::string& path) = 0;
  // At or below `path`. True where the index cannot be read.
  virtual bool MayHoldTrackedFile(const std::string& path) = 0;
  virtual bool Ignores(const std::string& path, PathKind kind) = 0;
};

}  // namespace cordon::git

#endif  // CORDON_CORE_GIT_REPOSITORY_H_
