#include "core/policy/files/file_moves.h"

#include <string>
#include <utility>

#include "core/policy/files/file_deletion.h"
#include "core/policy/files/remedies.h"
#include "core/policy/git/git_dir.h"

namespace cordon {
namespace {

// Hides which program it is, so that none of that program's habits count.
class AnonymousActor : public Actor {
 public:
  explicit AnonymousActor(const Actor& actor) : actor_(actor) {}

  std::string RemovalRoot(const std::string& path,
                          absl::string_view top) const override {
    return actor_.RemovalRoot(path, top);
  }

 private:
  const Actor& actor_;
};

// What stays as guarded, or as hidden, as it was may move with its directory.
void IgnoreUnchangedRules(Place& source, Place& destination) {
  if (source.guard == destination.guard && source.guard != Guard::kListed) {
    source.guard = destination.guard = Guard::kNone;
  }
  if (source.rule == FileRuleId::kHidden &&
      destination.rule == FileRuleId::kHidden && !source.has_rules_below) {
    source.zone = destination.zone = Zone::kWorkspace;
  }
}

bool CrossesFreeZone(const MoveJudgement& move) {
  return (move.departure.zone == Zone::kFree) !=
         (move.arrival.zone == Zone::kFree);
}

}  // namespace

MoveJudgement FilePolicy::JudgeMove(const FileObject& from,
                                    const std::string& to, Moved moved,
                                    FileFacts& facts, FileFacts& facts_after,
                                    const Actor& actor) const {
  const JudgeContext before = ContextOf(facts, actor);
  const JudgeContext after = ContextOf(facts_after, actor);
  Place source = Locate(before, FileOp::kWrite, from);
  // Hide rules go by who made a file, and what comes from a temp dir is the
  // run's. In every other respect the new name is made like any other.
  const bool is_runs = IsOwn(from.origin) || source.zone == Zone::kFree;
  FileObject arriving = {to, from.type,
                         is_runs ? Origin::kAbsent : Origin::kUser};
  Place destination = Locate(after, FileOp::kCreate, arriving);
  arriving.origin = Origin::kAbsent;
  if (moved == Moved::kWithParent) IgnoreUnchangedRules(source, destination);
  if (source.guard == Guard::kMixedSettings) source.guard = Guard::kNone;

  // Leaving for a place where anything may be deleted is as good as being
  // deleted, and no program's habits excuse it.
  const bool is_deletion =
      ProtectsDeletions(source.zone) && !ProtectsDeletions(destination.zone);
  const AnonymousActor anonymous(actor);
  MoveJudgement result = {
      is_deletion
          ? JudgeAt(ContextOf(facts, anonymous), source, FileOp::kDelete, from)
          : JudgeAt(before, source, FileOp::kWrite, from),
      JudgeAt(after, destination, FileOp::kCreate, arriving)};

  Verdict& departure = result.departure.verdict;
  if (source.has_rules_below || from.path == rules_.workspace) {
    departure = Restrict(Outcome::kDeny, FileRuleId::kProtected, nullptr,
                         "the workspace or a guarded path would move with it");
  } else if (source.guard == Guard::kGitPointer && !IsOwn(from.origin) &&
             source.zone != Zone::kDisposable) {
    departure =
        Stricter(std::move(departure),
                 Restrict(Outcome::kAsk, FileRuleId::kProtected, nullptr,
                          "its hooks and config would lose their protection",
                          AllowWrite(from.path)));
  }
  return result;
}

// Names guard a file wherever it lies, so unseen contents keep their protection
// unless the directory's own path is part of a rule.
Judgement FilePolicy::JudgeUnlistedMove(const std::string& from,
                                        const std::string& to,
                                        FileFacts& facts) const {
  const Place source = zones_.Locate(from, PathKind::kDirectory, facts);
  const Place destination = zones_.Locate(to, PathKind::kDirectory, facts);
  const auto is_plain = [](const Place& place) {
    return place.guard == Guard::kNone && place.git_dir.empty() &&
           !place.has_rules_below;
  };
  const bool may_evade_patterns = !rules_.hide_patterns.empty() ||
                                  !rules_.protect_patterns.empty() ||
                                  !rules_.read_only_patterns.empty();
  const bool is_harmless = source.zone == destination.zone &&
                           is_plain(source) && is_plain(destination) &&
                           !may_evade_patterns;
  // What enters from a temp dir was put together unseen.
  const bool may_ask = !may_evade_patterns && source.zone != Zone::kFree;
  return {.verdict = is_harmless
                         ? Pass(destination.rule, destination.source)
                         : Restrict(may_ask ? Outcome::kAsk : Outcome::kDeny,
                                    FileRuleId::kUnchecked, nullptr,
                                    "it cannot be listed, so what would move "
                                    "with it cannot be checked"),
          .target = from,
          .zone = source.zone};
}

Judgement FilePolicy::JudgeLink(const FileObject& from, const std::string& to,
                                FileFacts& facts, const Actor& actor) const {
  const JudgeContext context = ContextOf(facts, actor);
  const FileObject link = {to, from.type, Origin::kAbsent};
  const Place source = Locate(context, FileOp::kWrite, from);
  const Place destination = Locate(context, FileOp::kCreate, link);
  Judgement writing = JudgeAt(context, source, FileOp::kWrite, from);
  if (source.zone == Zone::kHidden) return writing;

  const bool touches_free =
      source.zone == Zone::kFree || destination.zone == Zone::kFree;
  const bool loses_no_protection =
      source.zone == destination.zone ||
      (!touches_free &&
       (IsOwn(from.origin) || !ProtectsDeletions(source.zone) ||
        ProtectsDeletions(destination.zone)));
  // The user may later save a secret under a name that a hide rule matches.
  const auto matches_hide_rule = [&](const std::string& path) {
    return HidesByRule() &&
           zones_.LocateForReading(path, PathKind::kFile, facts).zone ==
               Zone::kHidden;
  };
  Judgement creation = JudgeAt(context, destination, FileOp::kCreate, link);
  if (creation.verdict.outcome == Outcome::kDeny ||
      (writing.allowed() && loses_no_protection &&
       destination.guard == Guard::kNone && !matches_hide_rule(from.path) &&
       !matches_hide_rule(to))) {
    return creation;
  }
  creation.verdict =
      Restrict(Outcome::kDeny, FileRuleId::kHardLink, nullptr,
               "a second name would get around its protection; copy it");
  if (ProgramOf(actor) != Program::kLinker) {
    creation.verdict.reporting = Reporting::kLogOnly;
  }
  return creation;
}

bool ContentsMatter(const ZoneMap& zones, const MoveJudgement& top) {
  const auto& [departure, arrival] = top;
  if (departure.verdict.outcome == Outcome::kDeny ||
      arrival.verdict.outcome == Outcome::kDeny) {
    return false;
  }
  if (departure.zone != arrival.zone ||
      zones.LocateByPrefix(arrival.target).has_rules_below) {
    return true;
  }
  // Package managers shuffle large trees about inside node_modules.
  if (arrival.zone == Zone::kDisposable) {
    return !EnclosingDotGit(arrival.target).empty();
  }
  return arrival.zone != Zone::kFree;
}

bool MustBeCopied(const MoveJudgement& top, const MovedContents& contents,
                  MoveKind kind) {
  if (kind == MoveKind::kExchange) {
    return CrossesFreeZone(top) || ProtectsDeletions(top.departure.zone) !=
                                       ProtectsDeletions(top.arrival.zone);
  }
  // Changes through a name in a free zone never reach the broker.
  return CrossesFreeZone(top) && contents.has_hard_links;
}

bool TakesUsersPlace(const FileObject& replaced, Zone zone, FileFacts& facts) {
  return ProtectsDeletions(zone) && !S_ISDIR(replaced.type) &&
         IsPreexisting(replaced.origin) && !IsEarlierOutput(replaced, facts);
}

Judgement RefuseUncheckedMove(const std::string& target, Unchecked why) {
  constexpr const char* kReasons[] = {
      "it changed after it was checked; try again",
      "a new version of a protected file may have at most 64 MiB",
      "its new version cannot be read"};
  return {.verdict = Restrict(Outcome::kDeny, FileRuleId::kUnchecked, nullptr,
                              kReasons[static_cast<int>(why)]),
          .target = target};
}

SharedFile TreatmentOfSharedFile(const Judgement& judgement, Origin origin) {
  if (origin == Origin::kRun || judgement.zone == Zone::kFree) {
    return SharedFile::kChange;
  }
  // Package managers link files from a store that other projects share, and
  // build tools link sources into their output.
  return judgement.zone == Zone::kDisposable && origin == Origin::kUser
             ? SharedFile::kUnshare
             : SharedFile::kJudgeNames;
}

}  // namespace cordon
