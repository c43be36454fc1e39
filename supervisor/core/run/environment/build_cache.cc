#include "core/run/environment/build_cache.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "absl/strings/match.h"
#include "core/base/files.h"
#include "core/base/path.h"

namespace cordon {
namespace {

constexpr char kRuntimeFolder[] = "run";

// Opens `relative` below `directory`, making what is missing. Whatever else a
// run left under one of its names is removed.
UniqueFd EnterPrivate(int directory, absl::string_view relative) {
  constexpr int kFlags = O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;
  UniqueFd at(openat(directory, ".", kFlags));
  for (const absl::string_view component : PathComponents(relative)) {
    const std::string name(component);
    UniqueFd next(openat(at.get(), name.c_str(), kFlags));
    if (!next.valid()) {
      unlinkat(at.get(), name.c_str(), 0);
      mkdirat(at.get(), name.c_str(), kPrivateDirectoryMode);
      next.Reset(openat(at.get(), name.c_str(), kFlags));
    }
    at = std::move(next);
  }
  return at;
}

// A file or directory that a run made under the name is its own, and stays.
void PlaceLink(int directory, const std::string& name,
               const std::string& target) {
  const ErrnoOr<std::string> present = ReadLink(directory, name);
  if (present.ok() && *present == target) return;
  if (present.ok()) unlinkat(directory, name.c_str(), 0);
  [[maybe_unused]] const int linked =
      symlinkat(target.c_str(), directory, name.c_str());
}

// Names that start with a dot are a tool's locks and records, of which it needs
// its own.
void LinkEntries(int parent, absl::string_view name, const std::string& target,
                 int depth) {
  const auto entries = ListDirectory(AT_FDCWD, target);
  if (!entries.ok()) return;
  const UniqueFd directory = EnterPrivate(parent, name);
  for (const std::string& entry : *entries) {
    if (entry[0] == '.') continue;
    if (depth > 1) {
      LinkEntries(directory.get(), entry, JoinPath(target, entry), depth - 1);
    } else {
      PlaceLink(directory.get(), entry, JoinPath(target, entry));
    }
  }
  // What the user has removed since must be free to be downloaded again.
  for (const std::string& entry : NamesIn(directory.get(), ".")) {
    if (faccessat(directory.get(), entry.c_str(), F_OK, 0) != 0) {
      unlinkat(directory.get(), entry.c_str(), 0);
    }
  }
}

void AddLink(int cache, const CacheLink& link) {
  if (link.depth > 0) {
    LinkEntries(cache, link.name, link.target, link.depth);
  } else if (PathExists(link.target)) {
    PlaceLink(EnterPrivate(cache, Dirname(link.name)).get(),
              std::string(Basename(link.name)), link.target);
  }
}

void AddFile(int cache, const CacheFile& file) {
  const UniqueFd directory = EnterPrivate(cache, Dirname(file.name));
  const std::string name(Basename(file.name));
  const absl::StatusOr<std::string> present =
      ReadFile(JoinPath(PathOfFd(directory.get()), name), file.text.size());
  if (present.ok() && *present == file.text) return;
  unlinkat(directory.get(), name.c_str(), 0);
  const UniqueFd fd(openat(directory.get(), name.c_str(),
                           O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                           kPrivateFileMode));
  WriteAll(fd.get(), file.text).IgnoreError();
}

// Clients look for a display or a daemon in XDG_RUNTIME_DIR, so the sockets
// there that the run may reach are linked in.
void PrepareRuntimeDir(int cache, const Rules& rules) {
  const UniqueFd runtime = EnterPrivate(cache, kRuntimeFolder);
  const std::string real = GetEnv("XDG_RUNTIME_DIR");
  if (rules.network.sockets.empty() || !absl::StartsWith(real, "/")) return;
  const std::string root = CanonicalPath(real);
  for (const auto& [socket, source] : rules.network.sockets) {
    if (socket == root) {
      LinkEntries(cache, kRuntimeFolder, root, 1);
    } else if (IsWithin(socket, root)) {
      AddLink(runtime.get(), {std::string(RelativePath(socket, root)), socket});
    }
  }
}

// Only where the run could not make it by itself, and so could not have left a
// link on the way to it.
void MakeMissingTempDir(const FileRules& rules, const FileSurvey& survey) {
  const std::string named = GetEnv("TMPDIR");
  if (!absl::StartsWith(named, "/") || PathExists(named) ||
      IsWithin(NormalizePath(named), rules.workspace)) {
    return;
  }
  const std::string path = CanonicalPath(NormalizePath(named));
  if (std::count(survey.temp_dirs.begin(), survey.temp_dirs.end(), path) > 0) {
    MakeDirectories(path).IgnoreError();
  }
}

}  // namespace

std::string PrivateRuntimeDir(const UserDirs& dirs) {
  return JoinPath(dirs.cache, kRuntimeFolder);
}

void MakeToolDirectories(const FileRules& rules, const FileSurvey& survey) {
  MakeMissingTempDir(rules, survey);
  MakeDirectories(rules.dirs.cache).IgnoreError();
}

void FillBuildCache(const Rules& rules) {
  const UniqueFd cache(
      open(rules.files.dirs.cache.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  if (!cache.valid()) return;
  PrepareRuntimeDir(cache.get(), rules);
  if (!rules.environment.build_cache.value) return;
  for (const CacheLink& link : rules.tools.links) AddLink(cache.get(), link);
  for (const CacheFile& file : rules.tools.files) AddFile(cache.get(), file);
}

}  // namespace cordon
