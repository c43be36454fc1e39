#include "core/base/path.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace cordon {

namespace {

// NormalizePath of `path` below `result`, which is normalised.
std::string AppendNormalized(std::string result, absl::string_view path) {
  if (result == "/") result.clear();
  result.reserve(result.size() + path.size() + 1);
  for (absl::string_view name : absl::StrSplit(path, '/', absl::SkipEmpty())) {
    if (name == "..") {
      if (!result.empty()) result.resize(result.rfind('/'));
    } else if (name != ".") {
      result.push_back('/');
      result.append(name.data(), name.size());
    }
  }
  if (result.empty()) result = "/";
  return result;
}

}  // namespace

std::string JoinPath(absl::string_view directory, absl::string_view name) {
  if (directory.empty() || absl::StartsWith(name, "/")) {
    return std::string(name);
  }
  if (name.empty()) return std::string(directory);
  return absl::StrCat(directory, directory.back() == '/' ? "" : "/", name);
}

absl::string_view Dirname(absl::string_view path) {
  const size_t slash = path.rfind('/');
  if (slash == absl::string_view::npos) return "";
  return path.substr(0, slash == 0 ? 1 : slash);
}

absl::string_view Basename(absl::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

bool IsWithin(absl::string_view path, absl::string_view root) {
  return !root.empty() && absl::StartsWith(path, root) &&
         (path.size() == root.size() || root.back() == '/' ||
          path[root.size()] == '/');
}

absl::string_view RelativePath(absl::string_view path, absl::string_view root) {
  path.remove_prefix(root.size());
  if (absl::StartsWith(path, "/")) path.remove_prefix(1);
  return path;
}

std::vector<absl::string_view> PathComponents(absl::string_view path) {
  return absl::StrSplit(path, '/', absl::SkipEmpty());
}

std::string NormalizePath(absl::string_view path) {
  return AppendNormalized("/", path);
}

std::string ExpandPath(absl::string_view path, absl::string_view base,
                       absl::string_view home) {
  if (path == "~" || absl::StartsWith(path, "~/")) {
    return AppendNormalized(std::string(home), path.substr(1));
  }
  return NormalizePath(JoinPath(base, path));
}

}  // namespace cordon
