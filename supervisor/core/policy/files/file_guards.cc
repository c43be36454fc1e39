#include "core/policy/files/file_guards.h"

#include <algorithm>
#include <string>

#include "absl/strings/match.h"
#include "core/base/path.h"
#include "core/policy/files/file_deletion.h"
#include "core/policy/files/remedies.h"

namespace cordon {
namespace {

// Git finds out whether a new git dir can hold links by making one to this.
constexpr absl::string_view kGitSymlinkProbe = "testing";

// In the git dir of a submodule or a linked worktree.
bool IsInLinkedGitDir(const Place& place, const FileObject& object) {
  if (place.git_dir.empty()) return false;
  const absl::string_view inside = RelativePath(object.path, place.git_dir);
  return absl::StartsWith(inside, "worktrees/") ||
         absl::StartsWith(inside, "modules/");
}

// Whether the new object would decide where a path that a rule names leads.
bool RedirectsRules(const Place& place, const FileObject& object) {
  if (place.has_rules_below && !S_ISDIR(object.type)) return true;
  return S_ISLNK(object.type) &&
         (place.is_anchor || (IsInLinkedGitDir(place, object) &&
                              object.link_text != kGitSymlinkProbe));
}

bool GuardApplies(const JudgeContext& context, const Place& place, FileOp op,
                  const FileObject& object) {
  const bool directory = S_ISDIR(object.type);
  const auto by_git = [&] {
    return IdentifyProgram(context.zones, context.actor) == Program::kGit;
  };
  // Only new content can add a key that runs code.
  if (place.guard == Guard::kMixedSettings) {
    return op == FileOp::kCreate ? !directory : op == FileOp::kWrite;
  }
  // The run's own git may steer what the run's own git has started.
  if (place.guard == Guard::kGitRunState) {
    return op != FileOp::kDelete &&
           !(S_ISREG(object.type) &&
             IsOwn(context.facts.OriginOf(std::string(Dirname(object.path)))));
  }
  // `git init` flips a mode bit of its config, to see whether modes are kept.
  if (op == FileOp::kMetadata &&
      (IsOwn(object.origin) ||
       (place.guard == Guard::kGitConfig && by_git()))) {
    return false;
  }
  if (op == FileOp::kDelete) {
    if (IsOwn(object.origin) || directory ||
        (place.zone == Zone::kDisposable && place.guard != Guard::kListed)) {
      return false;
    }
    if (object.origin == Origin::kEarlierRun && place.guard != Guard::kListed &&
        IsInRunsClone(context, place)) {
      return false;
    }
    // Git prunes worktrees and submodules, but never its own config or hooks.
    if (place.guard == Guard::kGitPointer) return !by_git();
    if (IsInLinkedGitDir(place, object)) {
      return !IsGitTidying(context, place, object);
    }
  }
  if (place.guard == Guard::kGitHookSample) return S_ISLNK(object.type);
  // An empty directory runs nothing, unless it takes a file's name.
  return !directory || place.guard == Guard::kSettingsFile ||
         place.guard == Guard::kGitConfig ||
         place.guard == Guard::kGitCommonDir;
}

}  // namespace

bool FlagOpensGuard(const JudgeContext& context, const Place& place,
                    const FileObject& object) {
  if (place.guard_source != nullptr &&
      place.guard_source->level == Level::kTeam) {
    return false;
  }
  const PathList& writable = context.rules.writable;
  return std::any_of(writable.begin(), writable.end(), [&](const auto& named) {
    return named.source.level == Level::kFlags &&
           IsWithin(object.path, named.value) &&
           (named.value == object.path ||
            context.zones
                    .Locate(named.value, PathKind::kDirectory, context.facts,
                            HideRules::kTeamsOnly)
                    .guard == place.guard);
  });
}

std::optional<Verdict> JudgeGuard(const JudgeContext& context,
                                  const Place& place, FileOp op,
                                  const FileObject& object) {
  const bool redirects = op == FileOp::kCreate && RedirectsRules(place, object);
  if (!redirects && (place.guard == Guard::kNone ||
                     !GuardApplies(context, place, op, object))) {
    return std::nullopt;
  }
  return Restrict(Outcome::kAsk, FileRuleId::kProtected, place.guard_source,
                  "it can make your tools run code later",
                  redirects ? "" : RemedyForChange(context, place, object));
}

}  // namespace cordon
