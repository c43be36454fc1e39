// Where git's settings lie, and which other files they make it run or read.

#include <fcntl.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "core/base/files.h"
#include "core/base/links.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/base/user_dirs.h"
#include "core/git/layout.h"
#include "core/git/repository.h"
#include "core/policy/builtin.h"
#include "core/policy/git/config_syntax.h"

namespace cordon::git {
namespace {

constexpr size_t kMaxConfigFiles = 256;

bool IsInclude(absl::string_view key) {
  return key == "include.path" ||
         (absl::StartsWith(key, "includeif.") && absl::EndsWith(key, ".path"));
}

// Unlike ExpandPath, leaves ".." to be resolved after links, as git does.
std::string ExpandConfiguredPath(absl::string_view value,
                                 absl::string_view base,
                                 const std::string& home) {
  if (value == "~") return home;
  if (absl::ConsumePrefix(&value, "~/")) base = home;
  return JoinPath(base, value);
}

std::vector<std::string> ConfigFiles(const Layout& layout,
                                     const std::string& home) {
  std::vector<std::string> files = {
      "/etc/gitconfig", UserGitDirectory(home) + "/config",
      home + "/.gitconfig", layout.common_dir + "/config",
      layout.git_dir + "/config.worktree"};
  if (std::string global = GetEnv("GIT_CONFIG_GLOBAL");
      absl::StartsWith(global, "/")) {
    files.insert(files.end() - 2, std::move(global));
  }
  return files;
}

void AppendConfig(const std::string& file, const std::string& home,
                  absl::flat_hash_set<std::string>& seen, Config& config) {
  // An include is relative to the file's name, even where that is a link.
  const std::string directory(Dirname(file));
  if (seen.size() >= kMaxConfigFiles ||
      !seen.insert(JoinPath(CanonicalPath(directory), Basename(file))).second) {
    return;
  }
  if (seen.size() == kMaxConfigFiles) {
    Say(absl::StrCat("git's settings include ", kMaxConfigFiles,
                     " files, which is the limit; what further ones name is "
                     "not protected"));
  }
  for (ConfigEntry& entry : ReadConfig(file)) {
    if (IsInclude(entry.key) && !entry.value.value_or("").empty()) {
      const std::string included =
          ExpandConfiguredPath(*entry.value, directory, home);
      config.push_back({std::move(entry.key), included});
      AppendConfig(included, home, seen, config);
    } else {
      config.push_back(std::move(entry));
    }
  }
}

// Collects the paths by which one could choose what git runs or reads.
class ConfiguredPathList {
 public:
  explicit ConfiguredPathList(std::string work_tree)
      : work_tree_(std::move(work_tree)) {}

  void Add(const std::string& path) {
    AddLinksLeadingTo(path);
    paths_.push_back(EventualPath(path));
  }

  void AddIfLink(const std::string& path) {
    if (ReadLink(AT_FDCWD, path).ok()) Add(path);
  }

  // People link hooks to scripts that they keep in the work tree.
  void AddLinkedHooks(const std::string& hooks) {
    for (const std::string& name : NamesIn(AT_FDCWD, hooks)) {
      if (!absl::EndsWith(name, ".sample")) AddIfLink(JoinPath(hooks, name));
    }
  }

  void AddHooksDirectory(const std::string& path) {
    AddLinksLeadingTo(path);
    const std::string hooks = EventualPath(path);
    if (IsWithin(work_tree_, hooks)) {
      for (const BuiltinNode& name : BuiltinPolicies()["git"]["hook_names"]) {
        Add(JoinPath(hooks, name.text()));
      }
      return;
    }
    paths_.push_back(hooks);
    AddLinkedHooks(hooks);
    // Husky's generated hooks in .husky/_ only run those of .husky.
    if (Basename(hooks) == "_" && Dirname(hooks) != work_tree_) {
      paths_.emplace_back(Dirname(hooks));
    }
  }

  std::vector<std::string> Finish() && {
    std::erase(paths_, "/dev/null");  // The usual way to switch hooks off.
    std::sort(paths_.begin(), paths_.end());
    paths_.erase(std::unique(paths_.begin(), paths_.end()), paths_.end());
    return std::move(paths_);
  }

 private:
  // Replacing one of these would point git at another file.
  void AddLinksLeadingTo(const std::string& path) {
    for (std::string& link : LinksOnTheWay(path)) {
      if (IsWithin(link, work_tree_)) paths_.push_back(std::move(link));
    }
  }

  const std::string work_tree_;
  std::vector<std::string> paths_;
};

}  // namespace

std::string UserGitDirectory(const std::string& home) {
  const std::string xdg = GetEnv("XDG_CONFIG_HOME");
  return (absl::StartsWith(xdg, "/") ? xdg : home + "/.config") + "/git";
}

Config EffectiveConfig(const Layout& layout, const std::string& home) {
  Config config;
  absl::flat_hash_set<std::string> seen;
  for (const std::string& file : ConfigFiles(layout, home)) {
    AppendConfig(file, home, seen, config);
  }
  return config;
}

std::vector<std::string> ConfiguredPaths(const Layout& layout,
                                         const std::string& home) {
  ConfiguredPathList paths(layout.work_tree);
  for (const ConfigEntry& entry : EffectiveConfig(layout, home)) {
    if (entry.value.value_or("").empty()) continue;
    if (IsInclude(entry.key)) {
      paths.Add(*entry.value);
    } else if (entry.key == "core.hookspath") {
      paths.AddHooksDirectory(
          ExpandConfiguredPath(*entry.value, layout.work_tree, home));
    }
  }
  const std::string default_hooks = layout.common_dir + "/hooks";
  paths.AddIfLink(default_hooks);
  paths.AddLinkedHooks(default_hooks);
  for (const std::string& file : ConfigFiles(layout, home)) {
    paths.AddIfLink(file);
  }
  return std::move(paths).Finish();
}

}  // namespace cordon::git
