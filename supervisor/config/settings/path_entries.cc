#include "config/settings/path_entries.h"

#include <fcntl.h>
#include <fnmatch.h>

#include <algorithm>
#include <climits>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "config/settings/pattern_typos.h"
#include "core/base/files.h"
#include "core/base/path.h"
#include "core/base/user_dirs.h"

namespace cordon::config {
namespace {

constexpr int kMaxPathDepth = 128;

// An absolute path, cut before its first name with a wildcard.
struct Glob {
  std::string directory;  // Canonical.
  std::string rest;

  bool covers_all() const {
    return rest.empty() || rest == "*" || rest == "**" || rest == "**/*";
  }
};

Glob SplitGlob(const std::string& path) {
  const size_t wildcard = path.find_first_of("*?[");
  if (wildcard == std::string::npos || PathExists(path)) {
    return {CanonicalPath(path), ""};
  }
  const size_t slash = path.rfind('/', wildcard);
  return {CanonicalPath(path.substr(0, std::max<size_t>(slash, 1))),
          path.substr(slash + 1)};
}

// The workspace's own name may hold a wildcard character, so it is kept apart.
Glob SplitGlobBelow(const std::string& path, const std::string& root) {
  if (!HasWildcard(root) || !IsWithin(path, root)) return SplitGlob(path);
  const absl::string_view rest = RelativePath(path, root);
  if (!HasWildcard(rest)) return {CanonicalPath(path), ""};
  return {root, std::string(rest)};
}

std::string ValueOfVariable(absl::string_view name, const Places& places) {
  if (name == "HOME" || name == "userHome") return places.home;
  if (name == "workspaceFolder") return places.workspace;
  return GetEnv(std::string(name).c_str());
}

// Whether `text` says where it starts, unlike a gitignore pattern.
bool IsRooted(absl::string_view text) {
  return text == "~" || text == "." || text == ".." ||
         absl::StartsWith(text, "/") || absl::StartsWith(text, "~/") ||
         absl::StartsWith(text, "./") || absl::StartsWith(text, "../") ||
         absl::StartsWith(text, "$");
}

Key PathKeyOf(Guard guard) {
  return guard == Guard::kHide ? Key::kHide : Key::kProtect;
}

Key PatternKeyOf(Guard guard) {
  if (guard == Guard::kReadOnly) return Key::kReadOnlyPattern;
  return guard == Guard::kHide ? Key::kHidePattern : Key::kProtectPattern;
}

// Outside the workspace there are only paths, so a wildcard stands for the
// names that match it now. Anything deeper would take a walk at every start.
absl::Status GuardMatches(Reader& reader, Guard guard, const Glob& glob,
                          int line) {
  if (absl::StrContains(glob.rest, '/')) {
    reader.Warn(line,
                absl::StrCat(JoinPath(glob.directory, glob.rest),
                             " is not enforced outside the workspace, "
                             "where only a last name can have wildcards"));
    if (!absl::StartsWith(glob.rest, "**/") ||
        !IsWithin(reader.places().workspace, glob.directory)) {
      return absl::OkStatus();
    }
    return reader.Emit(PatternKeyOf(guard), glob.rest, line);
  }
  RETURN_IF_ERROR(reader.CountListing(line));
  ErrnoOr<std::vector<std::string>> names =
      ListDirectory(AT_FDCWD, glob.directory);
  if (!names.ok()) return absl::OkStatus();
  std::sort(names->begin(), names->end());
  for (const std::string& name : *names) {
    if (fnmatch(glob.rest.c_str(), name.c_str(), 0) != 0) continue;
    RETURN_IF_ERROR(reader.Emit(
        PathKeyOf(guard), CanonicalPath(JoinPath(glob.directory, name)), line));
  }
  return absl::OkStatus();
}

absl::Status GuardPath(Reader& reader, Guard guard, const std::string& path,
                       int line) {
  const std::string& workspace = reader.places().workspace;
  const Glob glob = SplitGlobBelow(path, workspace);
  if (IsWithin(glob.directory, workspace) &&
      (!glob.rest.empty() || guard == Guard::kReadOnly)) {
    const std::string pattern = JoinPath(
        EscapePattern(RelativePath(glob.directory, workspace)), glob.rest);
    return reader.Emit(PatternKeyOf(guard),
                       pattern.empty() ? "*" : "/" + pattern, line);
  }
  if (!glob.covers_all()) return GuardMatches(reader, guard, glob, line);
  // `../**` is how Cursor's users say "nothing outside the project".
  if (!glob.rest.empty() && IsWithin(workspace, glob.directory)) {
    return guard == Guard::kHide
               ? reader.Emit(Key::kReadBoundary, "workspace", line)
               : reader.Emit(Key::kExternal, "deny", line);
  }
  return reader.Emit(PathKeyOf(guard), glob.directory, line);
}

}  // namespace

bool HasWildcard(absl::string_view text) {
  return text.find_first_of("*?[") != absl::string_view::npos;
}

std::optional<std::string> CorrectBackslashes(Reader& reader,
                                              absl::string_view pattern,
                                              int line) {
  std::string slashed;
  for (size_t i = 0; i < pattern.size(); ++i) {
    const char next = i + 1 < pattern.size() ? pattern[i + 1] : '/';
    // "\#notes" and "*\.log" are escapes that match what they should.
    const bool escapes = absl::StrContains(" #![]()$~", next) ||
                         (next == '.' && (i == 0 || pattern[i - 1] == '*'));
    if (pattern[i] != '\\' || escapes) {
      slashed += pattern[i];
    } else if (next != '\\') {
      slashed += '/';
    }
  }
  if (slashed == pattern) return std::nullopt;
  const bool negated = absl::StartsWith(pattern, "!");
  reader.Warn(line, absl::StrCat("a backslash does not separate names here; ",
                                 negated ? "write " : "read as ", slashed));
  if (negated) return std::nullopt;
  return slashed;
}

std::string EscapePattern(absl::string_view name) {
  std::string pattern;
  for (const char c : name) {
    if (absl::StrContains("*?[\\ ", c)) pattern += '\\';
    pattern += c;
  }
  return pattern;
}

absl::StatusOr<std::string> ExpandEntry(absl::string_view text,
                                        const Places& places) {
  if (text.size() >= PATH_MAX ||
      std::count(text.begin(), text.end(), '/') > kMaxPathDepth) {
    return absl::InvalidArgumentError("a path that is too long or too deep");
  }
  const absl::string_view first = text.substr(0, text.find('/'));
  if (absl::string_view name = first; absl::ConsumePrefix(&name, "$")) {
    if (absl::ConsumePrefix(&name, "{")) absl::ConsumeSuffix(&name, "}");
    // Only a path is ever substituted, so no message can leak a secret.
    const std::string value = ValueOfVariable(name, places);
    if (value.empty()) {
      return absl::NotFoundError(absl::StrCat(first, " is not set"));
    }
    if (!absl::StartsWith(value, "/")) {
      return absl::InvalidArgumentError(
          absl::StrCat(first, " is not set to an absolute path"));
    }
    return NormalizePath(absl::StrCat(value, text.substr(first.size())));
  }
  if (first.size() > 1 && first.front() == '~') {
    return absl::InvalidArgumentError(
        absl::StrCat("write the full path in place of ", first));
  }
  return ExpandPath(text, places.base, places.home);
}

absl::Status AddPath(Reader& reader, Key key, absl::string_view text,
                     int line) {
  const Places& places = reader.places();
  const absl::StatusOr<std::string> path = ExpandEntry(text, places);
  // One settings file serves sessions with and without, say, an ssh agent. An
  // entry that names nothing here opens nothing.
  if (absl::IsNotFound(path.status())) return absl::OkStatus();
  if (!path.ok()) return reader.Fault(key, line, path.status().message());
  if (absl::StrContains(text, '\\') && !PathExists(*path)) {
    reader.Warn(line, absl::StrCat(text,
                                   " does not exist; names are separated "
                                   "by /, not by a backslash"));
  }
  // Brackets are common in real names, and rare as wildcards here.
  Glob glob = text.find_first_of("*?") == absl::string_view::npos
                  ? Glob{CanonicalPath(*path)}
                  : SplitGlobBelow(*path, places.workspace);
  // As in Cursor, a wildcard in the read list opens its whole directory.
  if (!glob.covers_all() && key != Key::kCursorReadPaths) {
    return reader.Fault(
        key, line,
        absl::StrCat(text, " has a wildcard; name a file or a directory"));
  }
  // A project must not steer the user's or the team's entry with a link.
  const Level level = reader.level();
  if ((level == Level::kUser || level == Level::kTeam) &&
      IsWithin(*path, places.workspace) &&
      !IsWithin(glob.directory, places.workspace)) {
    reader.Warn(line, absl::StrCat(text, " is a link out of the workspace, to ",
                                   glob.directory, "; skipped"));
    return absl::OkStatus();
  }
  return reader.Emit(key, std::move(glob.directory), line);
}

absl::Status AddGuarded(Reader& reader, Guard guard, absl::string_view text,
                        int line) {
  const Places& places = reader.places();
  // A file may really have a backslash in its name.
  if (absl::StrContains(text, '\\') &&
      !PathExists(JoinPath(places.base, text))) {
    if (const auto slashed = CorrectBackslashes(reader, text, line)) {
      RETURN_IF_ERROR(AddGuarded(reader, guard, *slashed, line));
    }
  }
  if (!PathExists(JoinPath(places.base, text))) {
    ASSIGN_OR_RETURN(const auto meant, CorrectPatternTypos(reader, text, line));
    for (const std::string& each : meant) {
      RETURN_IF_ERROR(AddGuarded(reader, guard, each, line));
    }
  }
  if (IsRooted(text)) {
    const absl::StatusOr<std::string> path = ExpandEntry(text, places);
    if (!path.ok()) return reader.Error(line, path.status().message());
    return GuardPath(reader, guard, *path, line);
  }
  const std::string path = NormalizePath(JoinPath(places.base, text));
  if (reader.level() == Level::kFlags &&
      (!HasWildcard(text) || PathExists(path))) {
    return reader.Emit(PathKeyOf(guard), CanonicalPath(path), line);
  }
  RETURN_IF_ERROR(
      reader.Emit(PatternKeyOf(guard),
                  absl::StrCat(text.front() == '#' ? "\\" : "", text), line));
  // A pattern would miss what a link leads to, and a name like `[id]`.
  if (PathExists(path) && (HasWildcard(text) || CanonicalPath(path) != path)) {
    return GuardPath(reader, guard, path, line);
  }
  return absl::OkStatus();
}

}  // namespace cordon::config
