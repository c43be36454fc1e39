// Paths as text. Nothing here touches the file system.

#ifndef CORDON_CORE_BASE_PATH_H_
#define CORDON_CORE_BASE_PATH_H_

#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace cordon {

// `name` under `directory`; an absolute `name` stands for itself.
std::string JoinPath(absl::string_view directory, absl::string_view name);

// For normalised paths. The parent of "/" is "/"; that of "a" is "".
absl::string_view Dirname(absl::string_view path);
absl::string_view Basename(absl::string_view path);

// Whether `path` is `root` or lies below it. Both are normalised.
bool IsWithin(absl::string_view path, absl::string_view root);

// `path`, which IsWithin `root`, without the root: "" for the root itself.
absl::string_view RelativePath(absl::string_view path, absl::string_view root);

// The names between slashes, without empty ones.
std::vector<absl::string_view> PathComponents(absl::string_view path);

// An absolute `path` without ".", ".." or needless slashes. Only right where no
// component is a symbolic link; see CanonicalPath.
std::string NormalizePath(absl::string_view path);

// Makes a path absolute as a user means it: "~" is `home`, and a relative path
// starts at `base`. `home` is normalised.
std::string ExpandPath(absl::string_view path, absl::string_view base,
                       absl::string_view home);

}  // namespace cordon

#endif  // CORDON_CORE_BASE_PATH_H_
