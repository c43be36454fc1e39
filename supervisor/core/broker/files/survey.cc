#include "core/broker/files/survey.h"

#include <fcntl.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/base/files.h"
#include "core/base/installation.h"
#include "core/base/path.h"
#include "core/git/repository.h"
#include "core/policy/files/file_names.h"

namespace cordon {
namespace {

std::vector<std::string> FindTempDirs() {
  std::vector<std::string> named = FileLists()["temp"].Strings();
  named.push_back(GetEnv("TMPDIR"));
  std::vector<std::string> found;
  for (const std::string& name : named) {
    if (!absl::StartsWith(name, "/")) continue;
    const std::string spelled = NormalizePath(name);
    std::string path = CanonicalPath(spelled);
    // In a temp dir, an earlier run may have left a link of that name.
    const auto holds_it = [&](const auto& dir) {
      return IsWithin(path, dir) || IsWithin(spelled, dir);
    };
    if (path != "/" && std::none_of(found.begin(), found.end(), holds_it)) {
      found.push_back(std::move(path));
    }
  }
  return found;
}

std::vector<std::string> FindPublicKeys(const std::string& home) {
  const BuiltinNode& keys = FileLists()["public_keys"];
  const std::string spelled = ExpandPath(keys["in"].text(), "/", home);
  std::vector<std::string> found;
  for (const std::string& name : NamesIn(AT_FDCWD, spelled)) {
    if (NameIsListed(keys["names"], name)) {
      found.push_back(JoinPath(CanonicalPath(spelled), name));
    }
  }
  return found;
}

// Helpers start during a run, and have the user's rights until they confine
// themselves. Each is looked for beside `cordon` first, so that name is guarded
// even where nothing lies.
std::vector<std::string> FindOwnFiles() {
  std::vector<std::string> directories;
  for (const char* name : {"cordon", "libcordon-shim.so"}) {
    const absl::StatusOr<std::string> path = FindInstalledFile(name);
    if (path.ok() &&
        (directories.empty() || directories[0] != Dirname(*path))) {
      directories.emplace_back(Dirname(*path));
    }
  }
  std::vector<std::string> files;
  for (const std::string& directory : directories) {
    for (const BuiltinNode& name : FileLists()["own_files"]) {
      files.push_back(JoinPath(directory, name.text()));
    }
  }
  return files;
}

}  // namespace

FileSurvey SurveyFiles(const FileRules& rules) {
  FileSurvey survey = {.temp_dirs = FindTempDirs(),

                       .not_credentials = FindPublicKeys(rules.dirs.home)};
  if (rules.temp_dirs.value == TempDirs::kPrivate) {
    std::string slug = rules.workspace;
    std::replace_if(
        slug.begin(), slug.end(),
        [](char c) { return !absl::ascii_isalnum(c); }, '-');
    constexpr size_t kMaxSlug = 200;
    survey.private_temp_dir = absl::StrCat(
        rules.dirs.cache, "/tmp-",
        slug.substr(slug.size() - std::min(slug.size(), kMaxSlug)));
  }
  if (const auto layout = git::Discover(rules.workspace)) {
    survey.git_dirs = {layout->common_dir};
    if (!IsWithin(layout->git_dir, layout->common_dir)) {
      survey.git_dirs.push_back(layout->git_dir);
    }
  }
  survey.own_files = FindOwnFiles();
  return survey;
}

}  // namespace cordon
