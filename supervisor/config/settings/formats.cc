#include "config/settings/formats.h"

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "config/settings/cursor_files.h"
#include "config/settings/path_entries.h"
#include "config/settings/pattern_typos.h"
#include "config/syntax/document.h"
#include "core/base/path.h"

namespace cordon::config {
namespace {

// Where the key belongs, if not at `level`.
absl::string_view RightfulFile(const KeyInfo& info, Level level) {
  if (info.scope == Scope::kTeamOnly && level != Level::kTeam) {
    return "the team's policy";
  }
  if (info.scope == Scope::kNotProject && level == Level::kProject) {
    return "your own settings or the team's policy";
  }
  return "";
}

absl::Status ReadCordonYaml(const Node& root, Reader& reader) {
  for (const Node& child : root.children) {
    if (child.key == "version" && child.text != absl::StrCat(kFormatVersion)) {
      return reader.Error(
          child.key_at.line,
          absl::StrCat("this release reads version ", kFormatVersion,
                       " only; upgrade Cordon"));
    }
  }
  std::vector<absl::string_view> names = {"version"};
  for (const KeyInfo& info : AllKeys()) {
    if (info.scope != Scope::kDerived) names.push_back(info.name);
  }
  return reader.Walk(
      root, names, Reader::UnknownKeys::kWarn,
      [&reader](absl::string_view name, const Node& node) {
        const KeyInfo* info = FindKey(name);
        if (info == nullptr) return absl::OkStatus();
        const absl::string_view rightful = RightfulFile(*info, reader.level());
        if (rightful.empty()) return reader.Read(info->key, node);
        if (!node.text.empty() || !node.children.empty()) {
          reader.Warn(node.key_at.line,
                      absl::StrCat(name, " counts only in ", rightful));
        }
        return absl::OkStatus();
      });
}

// `pattern`, from an ignore file in the workspace's subdirectory `directory`,
// as the workspace's own would have to write it.
std::string Rebased(absl::string_view pattern, absl::string_view directory) {
  if (directory.empty()) return std::string(pattern);
  const bool negated = absl::ConsumePrefix(&pattern, "!");
  const bool anchored = absl::StrContains(
      absl::StripSuffix(absl::StripTrailingAsciiWhitespace(pattern), "/"), '/');
  return absl::StrCat(negated ? "!/" : "/", EscapePattern(directory),
                      anchored ? "/" : "/**/", absl::StripPrefix(pattern, "/"));
}

// To git, such a line is a pattern that starts at the ignore file's directory.
absl::Status ReadAsPath(absl::string_view text, int line, Reader& reader) {
  const Places& places = reader.places();
  // A lone "~/" is meant for a folder of that name, which tools make by
  // mistake.
  const bool in_home = absl::StartsWith(text, "~/") && text != "~/";
  const std::string path = ExpandPath(text, "/", places.home);
  if (!in_home && !absl::StartsWith(text, "/")) return absl::OkStatus();
  if (IsWithin(Dirname(path), places.workspace) && places.workspace != "/") {
    return AddGuarded(reader, Guard::kHide, path, line);
  }
  if (IsWithin(Dirname(path), places.home) && places.home != "/") {
    reader.Warn(line,
                absl::StrCat(text,
                             " is not hidden, since an ignore file covers "
                             "only the workspace; list it in files.hide"));
  }
  return absl::OkStatus();
}

absl::Status ReadIgnoreFile(absl::string_view text, absl::string_view directory,
                            Reader& reader) {
  int number = 0;
  for (const absl::string_view line : absl::StrSplit(text, '\n')) {
    ++number;
    absl::string_view meant = absl::StripAsciiWhitespace(line);
    if (meant.empty() || meant.front() == '#') continue;
    if (line.size() > kMaxEntryBytes) {
      return reader.Error(number,
                          absl::StrCat("a line longer than the limit of ",
                                       kMaxEntryBytes, " bytes"));
    }
    RETURN_IF_ERROR(
        reader.Emit(Key::kHidePattern, Rebased(line, directory), number));
    if (const auto slashed = CorrectBackslashes(reader, meant, number)) {
      const absl::string_view pattern = *slashed;
      RETURN_IF_ERROR(reader.Emit(
          Key::kHidePattern,
          Rebased(pattern.substr(absl::StartsWith(pattern, "./") ? 1 : 0),
                  directory),
          number));
    }
    // To git, indentation, a leading ./ and a trailing comment are part of the
    // pattern, which then hides nothing. What the writer meant is hidden too.
    meant = absl::StripTrailingAsciiWhitespace(
        meant.substr(0, std::min(meant.find(" #"), meant.find("\t#"))));
    if (absl::StartsWith(meant, "./")) meant.remove_prefix(1);
    const absl::string_view read =
        line.substr(0, line.find_last_not_of(' ') + 1);
    if (meant != read && meant.front() != '!' && meant.back() != '\\') {
      RETURN_IF_ERROR(
          reader.Emit(Key::kHidePattern, Rebased(meant, directory), number));
    }
    ASSIGN_OR_RETURN(const auto corrected,
                     CorrectPatternTypos(reader, meant, number));
    for (const std::string& pattern : corrected) {
      RETURN_IF_ERROR(
          reader.Emit(Key::kHidePattern, Rebased(pattern, directory), number));
    }
    RETURN_IF_ERROR(ReadAsPath(meant, number, reader));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status ReadConfig(const ConfigFile& file, absl::string_view bytes,
                        const Places& places, Layer& layer) {
  ASSIGN_OR_RETURN(const std::string text, DecodeText(bytes, file.path));
  const bool yaml = file.format == Format::kCordonYaml;
  Reader reader(
      file.level, file.path, places, layer,
      yaml ? Reader::Faults::kRefuse : Reader::Faults::kSkipIfWidening);
  if (file.format == Format::kIgnore) {
    const absl::string_view directory = Dirname(file.path);
    return ReadIgnoreFile(text,
                          IsWithin(directory, places.workspace)
                              ? RelativePath(directory, places.workspace)
                              : "",
                          reader);
  }
  if (const size_t fence = ("\n" + text).find("\n```"); fence != text.npos) {
    return reader.Error(
        1 + static_cast<int>(
                std::count(text.data(), text.data() + fence, '\n')),
        "a Markdown code fence was pasted with the settings; remove the lines "
        "that start with ```");
  }
  ASSIGN_OR_RETURN(const Node root, yaml ? ParseYaml(text, file.path)
                                         : ParseJson(text, file.path));
  switch (file.format) {
    case Format::kCursorSandbox:
      return ReadCursorSandbox(root, reader);
    case Format::kCursorPermissions:
      return ReadCursorPermissions(root, reader);
    case Format::kCursorCli:
      return ReadCursorCli(root, reader);
    default:
      return ReadCordonYaml(root, reader);
  }
}

}  // namespace cordon::config
