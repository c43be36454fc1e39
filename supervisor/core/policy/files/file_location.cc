// The look-ups of ZoneMap.

#include <algorithm>
#include <string>
#include <vector>

#include "core/base/path.h"
#include "core/policy/files/agent_settings.h"
#include "core/policy/files/file_zones.h"
#include "core/policy/git/git_dir.h"

namespace cordon {
namespace {

// The length of the prefix of `path` that is one name longer than `length`.
size_t NextPrefix(absl::string_view path, size_t length) {
  return std::min(path.find('/', length + 1), path.size());
}

bool Counts(const Source* hide_rule, HideRules hide_rules) {
  return hide_rule != nullptr &&
         (hide_rules == HideRules::kAll || hide_rule->level == Level::kTeam);
}

// The source of a pattern that matches: the team's if there is one.
const Source* MatchAny(const std::vector<PatternList>& lists,
                       absl::string_view relative, PathKind kind) {
  const Source* found = nullptr;
  for (const PatternList& list : lists) {
    const Setting<std::string>* pattern = list.Match(relative, kind);
    if (pattern != nullptr &&
        (found == nullptr || pattern->source.level == Level::kTeam)) {
      found = &pattern->source;
    }
  }
  return found;
}

void Enter(Zone zone, FileRuleId rule, const Source* source, Place& place) {
  place.zone = zone;
  place.rule = rule;
  place.source = source;
}

// Ignore files often list `.git` and output folders only to keep them out of an
// editor's index.
void HideByPattern(const Source* pattern, Place& place) {
  if (pattern == nullptr || !place.git_dir.empty() || place.in_output) return;
  Enter(Zone::kHidden, FileRuleId::kHidden, pattern, place);
  place.hidden_by_pattern = true;
}

// Other paths that protected files lead to are protected as they are.
void ApplyRedirections(const std::string& path, FileFacts& facts,
                       Place& place) {
  for (const std::string& target : facts.Redirections()) {
    if (IsWithin(path, target)) place.guard = Guard::kListed;
    if (IsWithin(Dirname(target), path)) place.has_rules_below = true;
  }
}

}  // namespace

Place ZoneMap::LocateByPrefix(absl::string_view path,
                              HideRules hide_rules) const {
  Place place;
  const bool reads_everything =
      rules_.read_boundary.value == ReadBoundary::kSystem;
  place.readable = reads_everything;
  const Root* sealed = nullptr;
  const Source* hide = nullptr;
  bool credential = false;
  bool revealed = false;
  for (size_t length = 1;; length = NextPrefix(path, length)) {
    const auto found = marks_.find(path.substr(0, length));
    if (found == marks_.end()) break;
    const Marks& marks = found->second;
    if (marks.root) {
      // A temp dir's readability stops at a home that lies in it.
      if (marks.root->zone == Zone::kExternal && place.zone == Zone::kFree) {
        place.readable = reads_everything;
      }
      Enter(marks.root->zone, marks.root->rule, marks.root->source, place);
      place.root = found->first;
    }
    if (marks.sealed && (sealed == nullptr || sealed->zone != Zone::kHidden)) {
      sealed = &*marks.sealed;
    }
    if (marks.deletable != nullptr) place.deletable = marks.deletable;
    hide = Stronger(hide, marks.hide);
    credential |= marks.credential;
    revealed |= marks.revealed;
    place.readable |= marks.readable;
    if (length == path.size()) {
      ApplyProtection(marks, "", place);
      place.has_rules_below = marks.has_rules_below;
      place.leads_to_writable = marks.leads_to_writable;
      place.is_anchor = marks.is_anchor;
      break;
    }
    ApplyProtection(marks, Basename(path.substr(0, NextPrefix(path, length))),
                    place);
  }
  ApplyStatePrefixes(path, place);
  if (credential && !revealed) {
    Enter(Zone::kHidden, FileRuleId::kCredentials, nullptr, place);
  }
  if (sealed != nullptr) Enter(sealed->zone, sealed->rule, nullptr, place);
  if (Counts(hide, hide_rules) &&
      (sealed == nullptr || sealed->zone != Zone::kHidden)) {
    Enter(Zone::kHidden, FileRuleId::kHidden, hide, place);
  }
  return place;
}

void ZoneMap::ApplyProtection(const Marks& marks, absl::string_view next_name,
                              Place& place) {
  place.guard_source = Stronger(place.guard_source, marks.protect);
  for (const Setting<std::string>* entry : marks.protect_entries) {
    if (!next_name.empty() && NameMatches(Basename(entry->value), next_name)) {
      place.guard_source = Stronger(place.guard_source, &entry->source);
    }
  }
  if (place.guard_source != nullptr) place.guard = Guard::kListed;
}

void ZoneMap::ApplyStatePrefixes(absl::string_view path, Place& place) const {
  for (const auto* state : state_prefixes_) {
    if (place.zone == Zone::kExternal && NameMatches(state->value, path)) {
      Enter(Zone::kAgentState, FileRuleId::kAgentState, &state->source, place);
      place.root = path.substr(0, NextPrefix(path, state->value.size() - 2));
      place.is_anchor = place.root == path;
      place.readable = true;
    }
  }
}

Place ZoneMap::Locate(const std::string& path, PathKind kind, FileFacts& facts,
                      HideRules hide_rules) const {
  Place place = LocateByPrefix(path, hide_rules);
  if (place.zone == Zone::kFree || place.zone == Zone::kHidden) return place;
  FindGitDir(path, place);
  FindDisposable(path, kind, facts, place);
  if (place.guard == Guard::kNone) {
    place.guard = GuardByName(path, kind, facts, place);
  }
  if (place.guard == Guard::kNone) ApplyRedirections(path, facts, place);
  ApplyChangePatterns(path, kind, place);
  HideByPattern(MatchHidePattern(path, kind, hide_rules), place);
  return place;
}

Place ZoneMap::LocateForReading(const std::string& path, PathKind kind,
                                FileFacts& facts, HideRules hide_rules) const {
  Place place = LocateByPrefix(path, hide_rules);
  if (place.zone == Zone::kFree || place.zone == Zone::kHidden) return place;
  if (const Source* pattern = MatchHidePattern(path, kind, hide_rules)) {
    FindGitDir(path, place);
    FindDisposable(path, kind, facts, place);
    HideByPattern(pattern, place);
  }
  return place;
}

void ZoneMap::FindGitDir(const std::string& path, Place& place) const {
  place.git_dir = EnclosingDotGit(path);
  for (const std::string& git_dir : survey_.git_dirs) {
    if (place.git_dir.empty() && IsWithin(path, git_dir)) {
      place.git_dir = git_dir;
    }
  }
}

void ZoneMap::FindDisposable(const std::string& path, PathKind kind,
                             FileFacts& facts, Place& place) const {
  if (place.zone != Zone::kWorkspace) return;
  const absl::string_view directories =
      kind == PathKind::kDirectory ? path : Dirname(path);
  for (size_t length = place.root.size(); length < directories.size();) {
    length = NextPrefix(directories, length);
    const absl::string_view directory = directories.substr(0, length);
    if (directory == place.git_dir) return;  // A branch may be called `build`.
    if (!HasDisposableName(Basename(directory))) continue;
    const DirectoryFacts about = facts.Directory(std::string(directory));
    if (about.holds_users_files) continue;
    place.in_output |= about.fresh;
    if (about.ignored || about.marked) {
      place.in_output |= !about.distrusted;
      Enter(Zone::kDisposable, FileRuleId::kDisposable, nullptr, place);
      place.root = directory;
      return;
    }
  }
}

Guard ZoneMap::GuardByName(const std::string& path, PathKind kind,
                           FileFacts& facts, const Place& place) const {
  if (!place.git_dir.empty()) {
    return GuardInGitDir(RelativePath(path, place.git_dir));
  }
  if (place.zone == Zone::kDisposable) return Guard::kNone;
  // A writable path may be a settings folder itself. An agent's profile and the
  // workspace's own name speak for themselves.
  const bool exempt_root =
      place.zone == Zone::kAgentState || IsWithin(path, rules_.workspace);
  SettingsMatch match =
      MatchSettings(path, exempt_root ? place.root : Dirname(place.root));
  if (match.guard == Guard::kNone && CompletesGitDir(path, kind, facts)) {
    match = {Guard::kSettingsFile, Dirname(path)};
  }
  // Nobody has opened a directory that this run made, such as a fresh clone.
  if (match.guard != Guard::kNone &&
      (match.owner.size() <= place.root.size() ||
       IsPreexisting(facts.OriginOf(std::string(match.owner))))) {
    return match.guard;
  }
  return IsMixedAgentSettings(rules_, path) ? Guard::kMixedSettings
                                            : Guard::kNone;
}

void ZoneMap::ApplyChangePatterns(const std::string& path, PathKind kind,
                                  Place& place) const {
  if (!IsWithin(path, rules_.workspace) || path == rules_.workspace) return;
  const absl::string_view relative = RelativePath(path, rules_.workspace);
  if (const Source* rule = MatchAny(rules_.protect_patterns, relative, kind)) {
    place.guard = Guard::kListed;
    place.guard_source = Stronger(place.guard_source, rule);
  }
  if (!place.git_dir.empty() || place.zone == Zone::kDisposable) return;
  if (const Source* rule =
          MatchAny(rules_.read_only_patterns, relative, kind)) {
    Enter(Zone::kReadOnly, FileRuleId::kReadOnly, rule, place);
  }
}

const Source* ZoneMap::MatchHidePattern(const std::string& path, PathKind kind,
                                        HideRules hide_rules) const {
  if (!IsWithin(path, rules_.workspace) || path == rules_.workspace) {
    return nullptr;
  }
  const Source* pattern = MatchAny(rules_.hide_patterns,
                                   RelativePath(path, rules_.workspace), kind);
  return Counts(pattern, hide_rules) ? pattern : nullptr;
}

}  // namespace cordon
