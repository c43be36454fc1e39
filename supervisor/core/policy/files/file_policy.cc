#include "core/policy/files/file_policy.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/base/path.h"
#include "core/policy/files/file_deletion.h"
#include "core/policy/files/file_guards.h"
#include "core/policy/files/file_hiding.h"
#include "core/policy/files/remedies.h"

namespace cordon {
namespace {

bool IsDevice(const FileObject& object) {
  return S_ISCHR(object.type) || S_ISBLK(object.type);
}

Verdict RefuseDevice(const std::string& path) {
  return Restrict(Outcome::kDeny, FileRuleId::kDevice, nullptr,
                  "it is not a harmless device", AllowDevice(path));
}

Verdict RefuseReadOnly(const Place& place) {
  return Restrict(Outcome::kDeny, place.rule, place.source,
                  place.rule == FileRuleId::kCordon ? "it is Cordon's own"
                  : place.rule == FileRuleId::kKernel
                      ? "it is a setting of the kernel"
                      : "it is read-only");
}

// Whether tools try this write as a matter of course, and do without it.
bool IsRefusedQuietly(const FileRules& rules, const std::string& path) {
  const BuiltinNode& names = FileLists()["refused_quietly"]["writes"];
  return NameIsListed(names, Basename(path)) ||
         NameIsListed(names, Basename(Dirname(path))) ||
         std::any_of(rules.quiet_writes.begin(), rules.quiet_writes.end(),
                     [&path](const auto& quiet) {
                       return IsWithin(path, quiet.value);
                     });
}

Verdict JudgeRead(const JudgeContext& context, const Place& place,
                  const FileObject& object) {
  if (IsDevice(object) && place.zone != Zone::kDevice) {
    return RefuseDevice(object.path);
  }
  if (place.readable) return Pass(FileRuleId::kReadable);
  return Restrict(Outcome::kDeny, FileRuleId::kReadBoundary,
                  &context.rules.read_boundary.source,
                  "it is beyond the read boundary", AllowRead(object.path));
}

// An approval to making a directory outside covers filling it. One on the way
// to a writable path was made without a question.
bool FillsApprovedDirectory(const JudgeContext& context,
                            const std::string& path) {
  const std::string directory(Dirname(path));
  return IsOwn(context.facts.OriginOf(directory)) &&
         !context.zones.LocateByPrefix(directory).leads_to_writable;
}

Verdict JudgeExternal(const JudgeContext& context, const Place& place,
                      FileOp op, const FileObject& object) {
  if (op == FileOp::kCreate ? FillsApprovedDirectory(context, object.path)
                            : IsOwn(object.origin)) {
    return Pass(FileRuleId::kOwn);
  }
  if (op == FileOp::kCreate && S_ISDIR(object.type) &&
      place.leads_to_writable) {
    return Pass(FileRuleId::kWritable);
  }
  const auto& [outcome, source] = context.rules.external;
  if (outcome == Outcome::kAllow) return Pass(FileRuleId::kExternal, &source);
  Verdict verdict = Restrict(
      outcome, FileRuleId::kExternal, &source, "it is outside the workspace",
      op == FileOp::kDelete ? RemedyForRemoval(context, place, object)
                            : RemedyForOutside(context, place, object));
  if (IsRefusedQuietly(context.rules, object.path) ||
      place.zone == Zone::kDevice) {
    verdict.outcome = Outcome::kDeny;
    verdict.reporting = Reporting::kLogOnly;
  }
  return verdict;
}

// By the zone alone, as if the path were not protected.
Verdict JudgeByZone(const JudgeContext& context, const Place& place, FileOp op,
                    const FileObject& object) {
  if (!ProtectsDeletions(place.zone)) return Pass(place.rule, place.source);
  if (op == FileOp::kDelete && place.deletable != nullptr) {
    return Pass(FileRuleId::kDeletable, place.deletable);
  }
  Verdict verdict = place.zone == Zone::kWorkspace
                        ? Pass(place.rule, place.source)
                        : JudgeExternal(context, place, op, object);
  if (op != FileOp::kDelete) return verdict;
  Verdict deletion = JudgeDeletion(context, place, object);
  return verdict.outcome == Outcome::kAllow
             ? deletion
             : Stricter(std::move(verdict), std::move(deletion));
}

// An agent's state folder also holds what the user wrote for it, or left there.
bool IsUsersInAgentState(const Place& place, FileOp op,
                         const FileObject& object) {
  static const BuiltinNode& lists = FileLists()["agent_state"];
  if (place.guard == Guard::kMixedSettings) return false;
  if (place.guard != Guard::kNone) return true;
  const absl::string_view name = Basename(object.path);
  const bool is_at_top = Dirname(object.path) == place.root;
  if (NameIsListed(lists["documents"], name)) {
    return is_at_top || object.origin == Origin::kUser;
  }
  return (is_at_top || op == FileOp::kDelete) &&
         object.origin == Origin::kUser && S_ISREG(object.type) &&
         !NameIsListed(lists["records"], name);
}

BackupKind BackupKindOf(const Place& place, FileOp op,
                        const FileObject& object) {
  if (place.zone == Zone::kFree) return BackupKind::kNothing;
  if (place.zone == Zone::kDisposable) return BackupKind::kOutput;
  return place.zone == Zone::kAgentState &&
                 !IsUsersInAgentState(place, op, object)
             ? BackupKind::kAgentState
             : BackupKind::kKeep;
}

// Sets the verdict of `judgement`.
void JudgeChange(const JudgeContext& context, const Place& place,
                 const FileObject& object, Judgement& judgement) {
  const FileOp op = judgement.op;
  Verdict& verdict = judgement.verdict;
  if (place.zone == Zone::kReadOnly) {
    verdict = RefuseReadOnly(place);
  } else if (op == FileOp::kWrite && IsDevice(object)) {
    verdict = place.zone == Zone::kDevice ? Pass(FileRuleId::kDevice)
                                          : RefuseDevice(object.path);
  } else if (auto guarded = JudgeGuard(context, place, op, object)) {
    // An approval must not get past a protection that is set to deny.
    Place unguarded = place;
    unguarded.git_dir = {};
    Verdict by_zone = JudgeByZone(context, unguarded, op, object);
    judgement.only_guard_asks = by_zone.outcome == Outcome::kAllow &&
                                guarded->source.level != Level::kTeam &&
                                !place.has_rules_below;
    verdict = Stricter(*std::move(guarded), std::move(by_zone));
  } else {
    verdict = JudgeByZone(context, place, op, object);
  }
}

}  // namespace

FilePolicy::FilePolicy(const FileRules& rules, FileSurvey survey)
    : rules_(rules), survey_(std::move(survey)), zones_(rules_, survey_) {}

Judgement FilePolicy::Judge(FileOp op, const FileObject& object,
                            FileFacts& facts, const Actor& actor) const {
  const JudgeContext context = ContextOf(facts, actor);
  return JudgeAt(context, Locate(context, op, object), op, object);
}

Verdict FilePolicy::JudgeUnkept(const std::string& path,
                                const absl::Status& failure) const {
  const Source* deletable = zones_.LocateByPrefix(path).deletable;
  return Restrict(
      deletable != nullptr ? Outcome::kAllow : Outcome::kAsk,
      FileRuleId::kNotKept, deletable,
      absl::StrCat("it could not be undone (", failure.message(), ")"),
      AllowDelete(path));
}

Place FilePolicy::Locate(const JudgeContext& context, FileOp op,
                         const FileObject& object) {
  const auto locate = [&](HideRules hide_rules) {
    const PathKind kind = PathKindOf(object.type);
    return op == FileOp::kRead
               ? context.zones.LocateForReading(object.path, kind,
                                                context.facts, hide_rules)
               : context.zones.Locate(object.path, kind, context.facts,
                                      hide_rules);
  };
  Place place = locate(HideRules::kAll);
  if (place.rule == FileRuleId::kHidden &&
      IsExemptFromHideRules(context, place, op, object)) {
    place = locate(HideRules::kTeamsOnly);
  }
  if (place.guard != Guard::kNone && FlagOpensGuard(context, place, object)) {
    place.guard = Guard::kNone;
  }
  return place;
}

Judgement FilePolicy::JudgeAt(const JudgeContext& context, const Place& place,
                              FileOp op, const FileObject& object) {
  Judgement judgement = {.op = op,
                         .target = object.path,
                         .zone = place.zone,
                         .guard = place.guard,
                         .backup = BackupKindOf(place, op, object)};
  if (place.zone == Zone::kHidden) {
    judgement.verdict = JudgeHidden(context, place, op, object);
  } else if (op == FileOp::kRead) {
    judgement.verdict = JudgeRead(context, place, object);
  } else {
    JudgeChange(context, place, object, judgement);
  }
  return judgement;
}

}  // namespace cordon
