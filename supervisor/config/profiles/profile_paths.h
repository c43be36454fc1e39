// The paths that profiles name. Each starts with "/", "~" or
// ${VARIABLE:-fallback}, or else lies in the workspace.

#ifndef CORDON_CONFIG_PROFILES_PROFILE_PATHS_H_
#define CORDON_CONFIG_PROFILES_PROFILE_PATHS_H_

#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "absl/functional/function_ref.h"
#include "absl/strings/string_view.h"
#include "core/policy/files/file_rules.h"

namespace cordon::config {

// Every run resolves some hundred of them, most under folders that do not
// exist, so each folder is looked up once.
class ProfilePaths {
 public:
  // `files` outlives this object, and has its workspace and directories set.
  explicit ProfilePaths(const FileRules& files);

  // The canonical path that `entry` stands for now, or "" if it starts with a
  // variable that is unset and has no fallback.
  std::string Current(absl::string_view entry);

  // Visits every path by which a change could reach it: also the usual place
  // when a variable has moved it, and a symbolic link beside its target.
  using Visitor = absl::FunctionRef<void(std::string path, bool exists)>;
  void ForEach(absl::string_view entry, Visitor visit);
  // Those that exist. The last name may have a '*' at its start or end.
  std::vector<std::string> Existing(absl::string_view entry);

 private:
  struct Resolved {
    std::string name;    // With links resolved in all but the last name.
    std::string linked;  // Where that leads, if it is a link.
    bool exists = false;

    const std::string& target() const { return linked.empty() ? name : linked; }
  };

  // The place in force comes first.
  absl::InlinedVector<std::string, 2> Expand(absl::string_view entry) const;
  Resolved Resolve(std::string path);
  // Valid until the next call.
  const Resolved& ResolveDirectory(absl::string_view path);

  const FileRules& files_;
  absl::flat_hash_map<std::string, Resolved> directories_;
};

}  // namespace cordon::config

#endif  // CORDON_CONFIG_PROFILES_PROFILE_PATHS_H_
