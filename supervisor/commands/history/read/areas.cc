#include "commands/history/read/areas.h"

#include "core/base/path.h"
#include "core/policy/files/file_names.h"

namespace cordon::journal {

Area AreaOf(const NameHistory& name) {
  if (name.content == Content::kAgentState) return Area::kAgentState;
  if (name.content == Content::kOutput) return Area::kOutput;
  return GitDirectoryOf(name.path).empty() ? Area::kWork : Area::kGit;
}

absl::string_view OutputDirectoryOf(absl::string_view path,
                                    absl::string_view workspace) {
  const BuiltinNode& names = FileLists()["disposable"]["names"];
  absl::string_view named;
  absl::string_view top = path;
  for (absl::string_view each = path; each.size() > workspace.size();
       each = Dirname(each)) {
    if (NameIsListed(names, Basename(each))) named = each;
    top = each;
  }
  return named.empty() ? top : named;
}

std::string ShownPath(absl::string_view path, absl::string_view workspace) {
  if (path == workspace) return ".";
  return std::string(IsWithin(path, workspace) ? RelativePath(path, workspace)
                                               : path);
}

}  // namespace cordon::journal
