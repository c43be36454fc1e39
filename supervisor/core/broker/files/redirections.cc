#include "core/broker/files/redirections.h"

#include <fcntl.h>

#include <utility>

#include "core/base/files.h"
#include "core/base/links.h"
#include "core/base/path.h"
#include "core/git/repository.h"
#include "core/policy/files/file_names.h"

namespace cordon {
namespace {

// For each settings file or folder in `directory` that is a link, adds where it
// leads and the links on the way there. Goes `depth` levels into folders.
void AddLinkTargets(const std::string& directory, const std::string& workspace,
                    int depth, std::vector<std::string>& targets) {
  for (const std::string& path : PathsIn(directory)) {
    const Guard guard = MatchSettings(path, workspace).guard;
    if (guard == Guard::kNone) continue;
    if (ReadLink(AT_FDCWD, path).ok()) {
      targets.push_back(EventualPath(path));
      for (std::string& link : LinksOnTheWay(path)) {
        if (link != path) targets.push_back(std::move(link));
      }
    }
    if (guard == Guard::kSettingsFolder && depth > 0) {
      AddLinkTargets(path, workspace, depth - 1, targets);
    }
  }
}

// Dotfiles are often links, one by one, into a repository of them.
void AddDotfileTargets(const FileRules& rules,
                       std::vector<std::string>& targets) {
  const auto add_links_below = [&targets](const std::string& directory) {
    for (const std::string& link : LinksBelow(directory)) {
      std::string target = EventualPath(link);
      if (!IsWithin(target, directory)) targets.push_back(std::move(target));
    }
  };
  for (const BuiltinNode& name : FileLists()["startup_files"]) {
    const std::string path = ExpandPath(name.text(), "/", rules.dirs.home);
    const std::string target = EventualPath(path);
    if (target != path) targets.push_back(target);
    add_links_below(target);
  }
  for (const auto& settings : rules.agent_settings) {
    add_links_below(settings.value);
  }
}

}  // namespace

std::vector<std::string> FindRedirections(const FileRules& rules) {
  std::vector<std::string> targets;
  if (const auto layout = git::Discover(rules.workspace)) {
    targets = git::ConfiguredPaths(*layout, rules.dirs.home);
  }
  // Two levels reach a linked skill or hook, such as .claude/skills/NAME.
  AddLinkTargets(rules.workspace, rules.workspace, 2, targets);
  AddDotfileTargets(rules, targets);
  // A link back to the project's top would protect all of it.
  std::erase_if(targets, [&rules](const std::string& target) {
    return IsWithin(rules.workspace, target) ||
           IsWithin(rules.dirs.home, target) || IsWithin(target, "/dev");
  });
  return targets;
}

}  // namespace cordon
