#include "core/policy/files/file_deletion.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "core/base/path.h"
#include "core/policy/files/remedies.h"
#include "core/policy/git/other_tools.h"

namespace cordon {
namespace {

// For an entry of policies/files.yaml with `starts` or `holds`.
bool BlockMatches(const BuiltinNode& kind, absl::string_view block) {
  const BuiltinNode& starts = kind["starts"];
  const auto opens_block = [block](const BuiltinNode& hex) {
    return absl::StartsWith(block, absl::HexStringToBytes(hex.text()));
  };
  return absl::StrContains(block, kind["holds"].text()) &&
         (starts.size() == 0 ||
          std::any_of(starts.begin(), starts.end(), opens_block));
}

bool IsBuildOutput(const FileObject& object, FileFacts& facts) {
  static const BuiltinNode& kinds = FileLists()["build_output"];
  return std::any_of(kinds.begin(), kinds.end(), [&](const BuiltinNode& kind) {
    const bool may_be =
        NameIsListed(kind["names"], Basename(object.path)) ||
        (object.is_executable && kind["executables"].text() == "true");
    return may_be && BlockMatches(kind, facts.FirstBlock(object.path));
  });
}

const BuiltinNode& Sqlite() {
  static const BuiltinNode& sqlite = FileLists()["sqlite"];
  return sqlite;
}

absl::string_view WithoutSidecarEnding(absl::string_view path) {
  for (const BuiltinNode& ending : Sqlite()["sidecars"]) {
    if (absl::ConsumeSuffix(&path, ending.text())) break;
  }
  return path;
}

// Who made the log that holds rows of the database at `path`, if there is one.
Origin OriginOfLog(const std::string& path, FileFacts& facts) {
  for (const BuiltinNode& ending : Sqlite()["logs"]) {
    const std::string log = absl::StrCat(path, ending.text());
    if (!facts.FirstBlock(log).empty()) return facts.OriginOf(log);
  }
  return Origin::kAbsent;
}

// A database and the files beside it are valid only together, so each of those
// gets the database's verdict, whoever made it. Only SQLite itself, which has
// the database open, knows when one is no longer needed.
std::optional<Verdict> JudgeSidecar(const JudgeContext& context,
                                    const FileObject& object) {
  const absl::string_view stem = WithoutSidecarEnding(object.path);
  if (stem == object.path) return std::nullopt;
  FileFacts& facts = context.facts;
  FileObject database = {std::string(stem)};
  database.origin = facts.OriginOf(database.path);
  if (database.origin == Origin::kAbsent) {
    const std::string block = facts.FirstBlock(object.path);
    const bool is_left_over =
        block.empty() || BlockMatches(Sqlite()["sidecar_header"], block);
    if (!is_left_over || !facts.IsUntracked(object.path)) return std::nullopt;
    return Pass(FileRuleId::kDatabase);
  }
  if (!BlockMatches(Sqlite()["header"], facts.FirstBlock(database.path))) {
    return std::nullopt;
  }
  if (context.actor.HasOpen(database.path)) return Pass(FileRuleId::kDatabase);
  const Place place =
      context.zones.Locate(database.path, PathKind::kFile, facts);
  if (place.deletable != nullptr) {
    return Pass(FileRuleId::kDeletable, place.deletable);
  }
  Verdict verdict = JudgeDeletion(context, place, database);
  if (verdict.outcome != Outcome::kAllow) {
    verdict.reason = absl::StrCat("it is part of the database ", Basename(stem),
                                  ", which existed before this run");
  }
  return verdict;
}

// The rule by which a file from before the run goes without a question, because
// nothing of the user's is lost. These are guesses, so the file is still kept.
std::optional<FileRuleId> HarmlessRemoval(const JudgeContext& context,
                                          const Place& place,
                                          const FileObject& object) {
  FileFacts& facts = context.facts;
  const std::string& path = object.path;
  if (IsVersionControlRemoving(context, place, path)) {
    return FileRuleId::kReplaced;
  }
  if (!place.git_dir.empty()) {
    // A worktree's `.git` file holds nothing but the path of its record.
    if (path == place.git_dir && S_ISREG(object.type) &&
        IdentifyProgram(context.zones, context.actor) == Program::kGit) {
      return FileRuleId::kGitDir;
    }
    if (IsGitTidying(context, place, object)) return FileRuleId::kGitDir;
    return std::nullopt;
  }
  if (S_ISDIR(object.type)) return FileRuleId::kEmptyDirectory;
  if (S_ISSOCK(object.type) || S_ISFIFO(object.type)) {
    return FileRuleId::kNoContent;
  }
  if (IsEarlierOutput(object, facts)) return FileRuleId::kEarlierOutput;
  const Program program = IdentifyProgram(context.zones, context.actor);
  if (program == Program::kGit) {
    if (facts.IsTracked(path)) return FileRuleId::kGitTracked;
    if (context.actor.IsStashing()) return FileRuleId::kReplaced;
  }
  if (program == Program::kReplacer || program == Program::kLinker) {
    return FileRuleId::kReplaced;
  }
  if (S_ISREG(object.type) && IsBuildOutput(object, facts) &&
      facts.IsUntracked(path)) {
    return FileRuleId::kBuildOutput;
  }
  return std::nullopt;
}

// A git dir of the user's is left out, but for stale locks: its config and
// hooks would be refused, which would leave half a repository.
bool PassesUnattended(const JudgeContext& context, const Place& place,
                      const FileObject& object) {
  const FileRules& rules = context.rules;
  return rules.unattended.value &&
         rules.deletions.source.level != Level::kTeam &&
         place.rule == FileRuleId::kWorkspace &&
         object.path != rules.workspace &&
         (place.git_dir.empty() || absl::EndsWith(object.path, ".lock") ||
          IsInRunsClone(context, place));
}

// By the user's setting, for a file that may be the only copy of their work.
Verdict JudgeBySetting(const JudgeContext& context, const Place& place,
                       const FileObject& object) {
  const FileRules& rules = context.rules;
  const auto& [setting, source] = rules.deletions;
  if (setting == Deletions::kAllow) return Pass(FileRuleId::kDeletion, &source);
  if (setting != Deletions::kDeny && PassesUnattended(context, place, object)) {
    return Pass(FileRuleId::kUnattended, &rules.unattended.source);
  }
  const bool by_content = setting == Deletions::kAskUnsaved;
  if (by_content && context.facts.IsSaved(object.path) &&
      OriginOfLog(object.path, context.facts) == Origin::kAbsent) {
    return Pass(FileRuleId::kSaved, &source);
  }
  return Restrict(setting == Deletions::kDeny ? Outcome::kDeny : Outcome::kAsk,
                  FileRuleId::kDeletion, &source,
                  by_content
                      ? "git does not hold its present contents at this path"
                      : "it existed before this run",
                  RemedyForRemoval(context, place, object));
}

}  // namespace

std::vector<std::string> FilesOfDatabase(const std::string& path,
                                         FileFacts& facts) {
  const std::string database(WithoutSidecarEnding(path));
  if (!BlockMatches(Sqlite()["header"], facts.FirstBlock(database))) return {};
  std::vector<std::string> files = {database};
  for (const BuiltinNode& ending : Sqlite()["sidecars"]) {
    files.push_back(absl::StrCat(database, ending.text()));
  }
  return files;
}

bool IsEarlierOutput(const FileObject& object, FileFacts& facts) {
  return object.origin == Origin::kEarlierRun && facts.IsIgnored(object.path) &&
         facts.IsUntracked(object.path) &&
         OriginOfLog(object.path, facts) != Origin::kUser;
}

bool IsInRunsClone(const JudgeContext& context, const Place& place) {
  return !place.git_dir.empty() &&
         !absl::c_linear_search(context.survey.git_dirs, place.git_dir) &&
         context.facts.OriginOf(std::string(place.git_dir)) ==
             Origin::kEarlierRun;
}

bool IsGitTidying(const JudgeContext& context, const Place& place,
                  const FileObject& object) {
  if (place.git_dir.empty() ||
      IdentifyProgram(context.zones, context.actor) != Program::kGit) {
    return false;
  }
  // `git clean -ff` also removes other repositories, which it has not stored.
  const std::vector<std::string>& git_dirs = context.survey.git_dirs;
  return std::any_of(
             git_dirs.begin(), git_dirs.end(),
             [&](const auto& own) { return IsWithin(object.path, own); }) ||
         IsWithin(context.actor.Directory(), Dirname(place.git_dir));
}

Verdict JudgeDeletion(const JudgeContext& context, const Place& place,
                      const FileObject& object) {
  if (S_ISREG(object.type)) {
    if (auto verdict = JudgeSidecar(context, object))
      return *std::move(verdict);
  }
  if (IsOwn(object.origin)) return Pass(FileRuleId::kOwn);
  if (object.path != context.rules.workspace) {
    if (const auto rule = HarmlessRemoval(context, place, object)) {
      return Pass(*rule);
    }
  }
  return JudgeBySetting(context, place, object);
}

}  // namespace cordon
