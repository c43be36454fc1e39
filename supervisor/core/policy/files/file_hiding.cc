#include "core/policy/files/file_hiding.h"

#include <algorithm>
#include <string>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/base/path.h"
#include "core/policy/files/remedies.h"

namespace cordon {
namespace {

// A wide entry, such as the home directory or the whole project, was not
// written with hidden files in mind. Nor was a built-in one.
bool NamesHiddenFile(const JudgeContext& context, const PathList& entries,
                     const std::string& path) {
  const std::string& workspace = context.rules.workspace;
  return std::any_of(entries.begin(), entries.end(), [&](const auto& entry) {
    if (entry.source.level == Level::kBuiltin || !IsWithin(path, entry.value)) {
      return false;
    }
    return (IsWithin(entry.value, workspace) && entry.value != workspace) ||
           context.zones.LocateByPrefix(entry.value).rule ==
               FileRuleId::kHidden;
  });
}

// Whether a run made the file although the pattern was there, or is making it.
bool IsRunsMatch(const JudgeContext& context, const Place& place,
                 const FileObject& object) {
  // What the user later saves under that name would land where the link leads.
  if (S_ISLNK(object.type)) return false;
  if (IsOwn(object.origin)) return true;
  if (object.origin == Origin::kUser) return false;
  if (object.origin == Origin::kEarlierRun) {
    // The user may have written the pattern in order to hide this very file.
    return place.source->file.empty() ||
           context.facts.IsNewer(object.path, place.source->file);
  }
  FileObject parent = {std::string(Dirname(object.path)), S_IFDIR};
  const Place around = context.zones.LocateForReading(
      parent.path, PathKind::kDirectory, context.facts);
  if (around.zone != Zone::kHidden) return true;
  parent.origin = context.facts.OriginOf(parent.path);
  return IsRunsMatch(context, around, parent);
}

std::string RemedyForHidden(FileOp op, const std::string& path) {
  std::string remedy = AllowRead(path);
  if (op != FileOp::kRead) absl::StrAppend(&remedy, " ", AllowWrite(path));
  if (op == FileOp::kDelete) absl::StrAppend(&remedy, " ", AllowDelete(path));
  return remedy;
}

Verdict RefuseCredential(const JudgeContext& context, FileOp op,
                         const std::string& path) {
  const auto full = [&](absl::string_view listed) {
    return ExpandPath(listed, "/", context.rules.dirs.home);
  };
  Verdict verdict =
      Restrict(Outcome::kDeny, FileRuleId::kCredentials, nullptr,
               "it may hold credentials", RemedyForHidden(op, path));
  for (const BuiltinNode& lent : FileLists()["lent_by_preset"]) {
    if (op == FileOp::kRead && absl::EndsWith(path, lent.key())) {
      verdict.remedy = absl::StrCat("--secret ", lent.text());
    }
  }
  // Revealing is not advised for a file that the settings name as a secret's.
  for (const auto& [listed, source] : context.rules.credentials) {
    if (source.level == Level::kBuiltin || !IsWithin(path, listed)) continue;
    verdict = Restrict(Outcome::kDeny, FileRuleId::kCredentials, &source,
                       "your settings say that it holds a secret");
  }
  for (const BuiltinNode& store : FileLists()["key_stores"]) {
    const std::string folder = full(store.key());
    const auto is_linked_from_it = [&](const auto& credential) {
      return IsWithin(path, credential.value) &&
             IsWithin(credential.source.file, folder);
    };
    if (!IsWithin(path, folder) &&
        absl::c_none_of(context.rules.credentials, is_linked_from_it)) {
      continue;
    }
    verdict.reason = std::string(store.text());
    verdict.remedy.clear();
  }
  for (const BuiltinNode& probed : FileLists()["refused_quietly"]["reads"]) {
    if (op == FileOp::kRead && path == full(probed.text())) {
      verdict.reporting = Reporting::kLogOnly;
    }
  }
  return verdict;
}

}  // namespace

bool IsExemptFromHideRules(const JudgeContext& context, const Place& place,
                           FileOp op, const FileObject& object) {
  const FileRules& rules = context.rules;
  if (NamesHiddenFile(context, rules.revealed, object.path) &&
      (op == FileOp::kRead ||
       NamesHiddenFile(context, rules.writable, object.path))) {
    return true;
  }
  return place.hidden_by_pattern && IsRunsMatch(context, place, object);
}

Verdict JudgeHidden(const JudgeContext& context, const Place& place, FileOp op,
                    const FileObject& object) {
  const std::string& path = object.path;
  if (place.rule == FileRuleId::kCordon) {
    return Restrict(Outcome::kDeny, place.rule, nullptr, "it is Cordon's own");
  }
  if (place.rule == FileRuleId::kCredentials) {
    return RefuseCredential(context, op, path);
  }
  // An approval or a flag lifts the user's and the project's rules, and nothing
  // else.
  const Place lifted = context.zones.LocateForReading(
      path, PathKindOf(object.type), context.facts, HideRules::kTeamsOnly);
  if (lifted.zone == Zone::kHidden) {
    return lifted.rule == FileRuleId::kHidden
               ? Restrict(Outcome::kDeny, lifted.rule, lifted.source,
                          "it is hidden")
               : JudgeHidden(context, lifted, op, object);
  }
  const bool may_ask =
      op == FileOp::kRead && lifted.readable && S_ISREG(object.type);
  return Restrict(may_ask ? Outcome::kAsk : Outcome::kDeny, place.rule,
                  place.source, "it is hidden", RemedyForHidden(op, path));
}

}  // namespace cordon
