#include "core/git/layout.h"

#include <fcntl.h>
#include <unistd.h>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "core/base/file_info.h"
#include "core/base/files.h"
#include "core/base/path.h"

namespace cordon::git {
namespace {

constexpr size_t kMaxPointerBytes = 8192;

std::optional<Layout> LayoutAt(const std::string& directory,
                               const FileInfo& dot_git) {
  std::string git_dir = JoinPath(directory, ".git");
  if (dot_git.is_symlink()) {
    git_dir = CanonicalPath(git_dir);
  } else if (!dot_git.is_directory()) {
    git_dir = ReadPointer(git_dir, "gitdir: ").value_or("");
  }
  if (git_dir.empty() || !PathExists(git_dir + "/HEAD")) return std::nullopt;
  if (dot_git.is_directory()) return Layout{directory, git_dir, git_dir};
  return Layout{directory, git_dir,
                ReadPointer(git_dir + "/commondir").value_or(git_dir)};
}

// Whether files outside the work tree confirm that the git dir is its own.
bool PointsBack(const Layout& layout) {
  if (IsWithin(layout.git_dir, layout.work_tree) &&
      IsWithin(layout.common_dir, layout.work_tree)) {
    return true;
  }
  if (IsWithin(layout.git_dir, layout.work_tree)) return false;
  if (layout.common_dir != layout.git_dir) {
    return Dirname(layout.git_dir) == layout.common_dir + "/worktrees" &&
           ReadPointer(layout.git_dir + "/gitdir") ==
               JoinPath(layout.work_tree, ".git");
  }
  for (const char* file : {"/config", "/config.worktree"}) {
    const std::string work_tree =
        ValueOf(ReadConfig(layout.git_dir + file), "core.worktree");
    if (!work_tree.empty() &&
        CanonicalPath(JoinPath(layout.git_dir, work_tree)) ==
            layout.work_tree) {
      return true;
    }
  }
  return false;
}

// The top of the work tree among whose submodules `git_dir` is kept.
std::optional<std::string> SuperprojectOf(absl::string_view git_dir) {
  const size_t dot_git = git_dir.rfind("/.git/");
  if (dot_git == absl::string_view::npos) return std::nullopt;
  const std::string top(git_dir.substr(0, dot_git));
  const std::vector<absl::string_view> below =
      PathComponents(git_dir.substr(dot_git + 6));
  if (below.size() >= 2 && below[0] == "modules") return top;
  if (below.size() < 4 || below[0] != "worktrees" || below[2] != "modules") {
    return std::nullopt;
  }
  // `gitdir` is not protected, so it counts only if that tree agrees.
  const std::string linked = absl::StrCat(top, "/.git/worktrees/", below[1]);
  const std::optional<std::string> pointer = ReadPointer(linked + "/gitdir");
  if (!pointer || ReadPointer(*pointer, "gitdir: ") != linked) {
    return std::nullopt;
  }
  return std::string(Dirname(*pointer));
}

}  // namespace

bool IsOwnWorkTree(absl::string_view git_dir, absl::string_view value) {
  const std::string target = CanonicalPath(JoinPath(git_dir, value));
  if (Basename(git_dir) == ".git") return target == Dirname(git_dir);
  const std::optional<std::string> top = SuperprojectOf(git_dir);
  return top && target != *top && IsWithin(target, *top) &&
         !absl::StrContains(absl::StrCat("/", RelativePath(target, *top), "/"),
                            "/.git/");
}

std::optional<std::string> ReadPointer(const std::string& file,
                                       absl::string_view prefix) {
  const absl::StatusOr<std::string> text = ReadFile(file, kMaxPointerBytes);
  if (!text.ok()) return std::nullopt;
  absl::string_view target = absl::StripTrailingAsciiWhitespace(*text);
  if (!absl::ConsumePrefix(&target, prefix) || target.empty() ||
      absl::StrContains(target, '\0')) {
    return std::nullopt;
  }
  return CanonicalPath(JoinPath(Dirname(file), target));
}

Config ReadConfig(const std::string& path) {
  const absl::StatusOr<std::string> text = ReadFile(path, kMaxConfigBytes);
  return text.ok() ? ParseConfig(*text).value_or(Config()) : Config();
}

std::optional<Layout> ClaimedLayout(const std::string& directory) {
  const auto dot_git = StatAt(AT_FDCWD, JoinPath(directory, ".git"));
  return dot_git.ok() ? LayoutAt(directory, *dot_git) : std::nullopt;
}

std::optional<Layout> InnermostAround(absl::string_view path) {
  while (path.size() > 1) {
    path = Dirname(path);
    if (auto layout = ClaimedLayout(std::string(path))) return layout;
  }
  return std::nullopt;
}

std::optional<Layout> Discover(const std::string& directory) {
  for (std::string top = directory;; top = std::string(Dirname(top))) {
    if (const auto dot_git = StatAt(AT_FDCWD, JoinPath(top, ".git"));
        dot_git.ok()) {
      // Somebody else's /tmp/.git must not choose this user's workspace.
      if (const uid_t user = geteuid(); user != 0 && dot_git->uid != user) {
        return std::nullopt;
      }
      std::optional<Layout> layout = LayoutAt(top, *dot_git);
      if (layout && PointsBack(*layout)) return layout;
      if (!dot_git->is_directory()) return std::nullopt;
    }
    if (top.size() <= 1) return std::nullopt;
  }
}

Layout LayoutOfGitDir(const std::string& git_dir) {
  Layout layout = {
      .git_dir = git_dir,
      .common_dir = ReadPointer(git_dir + "/commondir").value_or(git_dir)};
  if (const auto pointer = ReadPointer(git_dir + "/gitdir")) {
    layout.work_tree = std::string(Dirname(*pointer));
  } else {
    const std::string named =
        ValueOf(ReadConfig(git_dir + "/config"), "core.worktree");
    layout.work_tree =
        CanonicalPath(JoinPath(git_dir, named.empty() ? ".." : named));
  }
  return layout;
}

HashKind ObjectFormat(const Layout& layout) {
  const Config config = ReadConfig(layout.common_dir + "/config");
  return ValueOf(config, "extensions.objectformat") == "sha256"
             ? HashKind::kSha256
             : HashKind::kSha1;
}

}  // namespace cordon::git
