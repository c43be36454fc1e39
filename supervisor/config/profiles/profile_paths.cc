#include "config/profiles/profile_paths.h"

#include <fcntl.h>

#include <cerrno>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "core/base/files.h"
#include "core/base/path.h"
#include "core/base/user_dirs.h"
#include "core/policy/files/file_names.h"

namespace cordon::config {

ProfilePaths::ProfilePaths(const FileRules& files) : files_(files) {
  for (const std::string& canonical :
       {std::string("/"), files.dirs.home, files.workspace}) {
    directories_[canonical] = {.name = canonical, .exists = true};
  }
}

std::vector<std::string> ProfilePaths::Expand(absl::string_view entry) const {
  std::vector<std::string> paths;
  const auto add = [&](absl::string_view path) {
    paths.push_back(ExpandPath(path, files_.workspace, files_.dirs.home));
  };
  const size_t close = entry.find('}');
  if (!absl::StartsWith(entry, "${") || close == absl::string_view::npos) {
    add(entry);
    return paths;
  }
  const std::pair<std::string, absl::string_view> parts =
      absl::StrSplit(entry.substr(2, close - 2), absl::MaxSplits(":-", 1));
  const absl::string_view rest = entry.substr(close + 1);
  const std::string value = GetEnv(parts.first.c_str());
  if (absl::StartsWith(value, "/")) add(absl::StrCat(value, rest));
  // A variable that names a file may list several, as KUBECONFIG does.
  if (rest.empty() && absl::StrContains(value, ":/")) {
    for (const absl::string_view each : absl::StrSplit(value, ':')) {
      if (absl::StartsWith(each, "/")) add(each);
    }
  }
  if (!parts.second.empty()) add(absl::StrCat(parts.second, rest));
  return paths;
}

ProfilePaths::Resolved ProfilePaths::Resolve(std::string path) {
  if (const auto known = directories_.find(path); known != directories_.end()) {
    return known->second;
  }
  const Resolved& parent = ResolveDirectory(Dirname(path));
  Resolved resolved = {parent.target() == Dirname(path)
                           ? std::move(path)
                           : JoinPath(parent.target(), Basename(path))};
  if (parent.exists) {
    const ErrnoOr<std::string> link = ReadLink(AT_FDCWD, resolved.name);
    if (link.ok()) resolved.linked = EventualPath(resolved.name);
    resolved.exists = link.ok() || link.status().value() == EINVAL;
  }
  return resolved;
}

const ProfilePaths::Resolved& ProfilePaths::ResolveDirectory(
    absl::string_view path) {
  if (const auto known = directories_.find(path); known != directories_.end()) {
    return known->second;
  }
  Resolved resolved = Resolve(std::string(path));
  return directories_[path] = std::move(resolved);
}

std::string ProfilePaths::Current(absl::string_view entry) {
  std::vector<std::string> paths = Expand(entry);
  return paths.empty() ? "" : Resolve(std::move(paths[0])).target();
}

std::vector<std::string> ProfilePaths::All(absl::string_view entry) {
  std::vector<std::string> all;
  for (std::string& path : Expand(entry)) {
    Resolved resolved = Resolve(std::move(path));
    if (resolved.target() != resolved.name) all.push_back(resolved.linked);
    all.push_back(std::move(resolved.name));
  }
  return all;
}

std::vector<std::string> ProfilePaths::Existing(absl::string_view entry) {
  std::vector<std::string> existing;
  for (const std::string& path : Expand(entry)) {
    const absl::string_view pattern = Basename(path);
    const bool starred = absl::StrContains(pattern, '*');
    const Resolved found = Resolve(starred ? std::string(Dirname(path)) : path);
    if (!found.exists) continue;
    if (!starred) {
      existing.push_back(found.name);
    } else {
      for (const std::string& name : NamesIn(AT_FDCWD, found.target())) {
        if (NameMatches(pattern, name)) {
          existing.push_back(JoinPath(found.target(), name));
        }
      }
    }
  }
  return existing;
}

}  // namespace cordon::config
