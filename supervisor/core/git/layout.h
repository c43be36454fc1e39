// How a repository's files refer to one another.

#ifndef CORDON_CORE_GIT_LAYOUT_H_
#define CORDON_CORE_GIT_LAYOUT_H_

#include <optional>
#include <string>

#include "absl/strings/string_view.h"
#include "core/git/repository.h"
#include "core/policy/git/config_syntax.h"

namespace cordon::git {

// The canonical path that a one-line file such as `commondir` names after
// `prefix`. A relative one starts at the file's directory.
std::optional<std::string> ReadPointer(const std::string& file,
                                       absl::string_view prefix = "");

// The repository whose top level is `directory`, going by whatever its `.git`
// says. Good for reading only: see Discover.
std::optional<Layout> ClaimedLayout(const std::string& directory);
// Likewise, the nearest one above `path`.
std::optional<Layout> InnermostAround(absl::string_view path);

// Likewise, going by what the git dir says.
Layout LayoutOfGitDir(const std::string& git_dir);

// Empty if the file is missing or bad. Includes are not followed.
Config ReadConfig(const std::string& path);

// What the system's, the user's and the repository's config files say, weakest
// first. Every include is followed, whatever its condition, and has its value
// made absolute.
Config EffectiveConfig(const Layout& layout, const std::string& home);

enum class HashKind { kSha1, kSha256 };

inline size_t HashSize(HashKind hash) {
  return hash == HashKind::kSha256 ? 32 : 20;
}
HashKind ObjectFormat(const Layout& layout);

// ~/.config/git, or its XDG replacement.
std::string UserGitDirectory(const std::string& home);

}  // namespace cordon::git

#endif  // CORDON_CORE_GIT_LAYOUT_H_
