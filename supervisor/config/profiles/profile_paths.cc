#include "config/profiles/profile_paths.h"

#include <fcntl.h>

#include <algorithm>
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

absl::InlinedVector<std::string, 2> ProfilePaths::Expand(
    absl::string_view entry) const {
  absl::InlinedVector<std::string, 2> paths;
  const auto add = [&](absl::string_view path) {
    paths.push_back(ExpandPath(path, files_.workspace, files_.dirs.home));
  };
  const size_t close = entry.find('}');
  if (!absl::StartsWith(entry, "${") || close == absl::string_view::npos) {
    add(entry);
    return paths;
  }
  const size_t colon = std::min(entry.find(':'), close);
  const absl::string_view rest = entry.substr(close + 1);
  const std::string value =
      GetEnv(std::string(entry.substr(2, colon - 2)).c_str());
  if (absl::StartsWith(value, "/")) add(absl::StrCat(value, rest));
  // A variable that names a file may list several, as KUBECONFIG does.
  if (rest.empty() && absl::StrContains(value, ":/")) {
    for (const absl::string_view each : absl::StrSplit(value, ':')) {
      if (absl::StartsWith(each, "/")) add(each);
    }
  }
  if (colon + 2 < close) {
    add(absl::StrCat(entry.substr(colon + 2, close - colon - 2), rest));
  }
  return paths;
}

ProfilePaths::Resolved ProfilePaths::Resolve(std::string path) {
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
  auto paths = Expand(entry);
  return paths.empty() ? "" : Resolve(std::move(paths[0])).target();
}

void ProfilePaths::ForEach(absl::string_view entry, Visitor visit) {
  for (std::string& path : Expand(entry)) {
    Resolved resolved = Resolve(std::move(path));
    if (resolved.target() != resolved.name) {
      visit(resolved.linked, PathExists(resolved.linked));
    }
    visit(std::move(resolved.name), resolved.exists);
  }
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
