#include "ui/team_preview.h"

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <tuple>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "commands/domains/private_address.h"
#include "commands/records/log_reader.h"
#include "commands/records/run_query.h"
#include "config/load.h"
#include "config/run_mode.h"
#include "core/approval/grants.h"
#include "core/base/text.h"
#include "core/broker/files/facts.h"
#include "core/policy/network/network_policy.h"
#include "core/policy/rule_id.h"
#include "modes/decide/decide.h"

namespace cordon::ui {
namespace {

constexpr size_t kMaxReplayedCalls = 500'000;
constexpr size_t kMaxStoppedCalls = 300;

constexpr size_t kMaxComparisonsKept = 64;

// A run mode has one outcome more than a policy, so its type serves for both.
using Effect = modes::Ruling;
using modes::Decision;

Effect Unaffected() { return {Decision::kAllow}; }

Effect EffectOf(const Verdict& verdict) {
  constexpr Decision kDecisions[] = {Decision::kAllow, Decision::kAsk,
                                     Decision::kDeny};
  return {.decision = kDecisions[static_cast<int>(verdict.outcome)],
          .reason = verdict.reason,
          .source = verdict.source};
}

// A run's flags are not on record, but its log says which rule let each call
// pass. These flags would let the same calls pass under any settings.
absl::StatusOr<config::Flags> FlagsImpliedBy(const RunInfo& run) {
  static const NetworkPolicy& builtin = *new NetworkPolicy(NetworkRules());
  config::Flags flags = {.workspace = run.workspace};
  std::set<std::string> hosts;
  RETURN_IF_ERROR(ReadEvents(run, [&](const Event& event) {
    if (event.verdict != Outcome::kAllow || event.decider != Decider::kPolicy) {
      return;
    }
    if (event.rule == Name(modes::Stage::kMode)) flags.mode = "run-everything";
    if (RuleId(event.rule) == NetworkRuleId::kMode) flags.network = "all";
    if (event.action.op != Op::kConnect) return;
    const auto destination = ParseDestination(event.action.target);
    if (!destination.ok() || flags.network == "all") return;
    if (const auto address = RefusedAddressIn(event.reason)) {
      hosts.insert(
          Destination{address->ToString(), destination->port}.ToString());
    } else if (RuleId(event.rule) == NetworkRuleId::kAllowed &&
               (builtin.FindAllow(*destination) == nullptr ||
                event.source != Name(Level::kBuiltin))) {
      hosts.insert(destination->ToString());
    }
  }));
  flags.allow_domain.assign(hosts.begin(), hosts.end());
  return flags;
}

// Keeps the mode that the team's limits lead to, without its model.
Rules WithBuiltinReviewer(Rules rules) {
  ModeRules& modes = rules.modes;
  const EffectiveMode mode = ModeInForce(modes);
  modes.mode = {mode.mode, mode.source};
  modes.allowed_models = {};
  modes.reviewer = {};
  return rules;
}

// The file may be long gone, but the rule that let the call pass tells whether
// it was the user's.
Origin OriginAtTheTime(const Event& event) {
  const RuleId rule = event.rule;
  if (rule == FileRuleId::kOwn) return Origin::kRun;
  const bool was_the_users =
      event.action.op != Op::kDelete || RemovesUsersFile(rule) ||
      rule == FileRuleId::kExternal || rule == FileRuleId::kProtected;
  return was_the_users ? Origin::kUser : Origin::kRun;
}

// Puts logged calls to the policies that judge live ones.
class LoggedCallJudge {
 public:
  explicit LoggedCallJudge(Rules rules)
      : rules_(WithBuiltinReviewer(std::move(rules))),
        network_(rules_.network),
        files_(rules_.files, SurveyFiles(rules_.files)),
        facts_(files_, provenance_) {}

  Effect Judge(const Event& event) {
    const std::string& target = event.action.target;
    switch (event.action.op) {
      case Op::kRead:
        return JudgeFile(FileOp::kRead, event);
      case Op::kCreate:
      case Op::kRename:
      case Op::kLink:
        return JudgeFile(FileOp::kCreate, event);
      case Op::kWrite:
        return JudgeFile(FileOp::kWrite, event);
      case Op::kMetadata:
        return JudgeFile(FileOp::kMetadata, event);
      case Op::kDelete:
        return JudgeFile(FileOp::kDelete, event);
      case Op::kConnect:
        return JudgeConnection(event);
      case Op::kShell:
        return JudgeCall({modes::CallKind::kShell, target});
      case Op::kMcp:
        return JudgeCall({modes::CallKind::kMcp, target});
      case Op::kFetch:
        return JudgeCall({modes::CallKind::kFetch, target});
      default:
        return Unaffected();
    }
  }

 private:
  Effect JudgeFile(FileOp op, const Event& event) {
    const Action& action = event.action;
    if (!absl::StartsWith(action.target, "/")) return Unaffected();
    const auto judge = [&](FileOp as, const std::string& path) {
      const Origin origin =
          as == FileOp::kCreate ? Origin::kAbsent : OriginAtTheTime(event);
      return files_.Judge(as, {path, S_IFREG, origin}, facts_, Actor()).verdict;
    };
    const Verdict arrival = judge(op, action.target);
    if (!absl::StartsWith(action.from, "/")) return EffectOf(arrival);
    const Verdict departure = judge(FileOp::kWrite, action.from);
    return EffectOf(departure.outcome > arrival.outcome ? departure : arrival);
  }

  Effect JudgeConnection(const Event& event) const {
    const std::string& target = event.action.target;
    if (target.find_first_of("/@") == 0) {
      return EffectOf(network_.JudgeUnixSocket(target));
    }
    const absl::StatusOr<Destination> destination = ParseDestination(target);
    if (!destination.ok()) return Unaffected();
    const Verdict by_name = network_.Judge(*destination);
    const std::optional<IpAddress> address = RefusedAddressIn(event.reason);
    if (!address) return EffectOf(by_name);
    const Verdict by_address = network_.JudgeResolved(*destination, *address);
    return EffectOf(by_address.outcome > by_name.outcome ? by_address
                                                         : by_name);
  }

  Effect JudgeCall(const modes::Call& call) const {
    return modes::Decide(rules_, call, {});
  }

  const Rules rules_;
  const NetworkPolicy network_;
  const FilePolicy files_;
  Provenance provenance_;
  DiskFacts facts_;
};

// One project with the draft, and without any team policy.
class Comparison {
 public:
  Comparison(Rules with, Rules without)
      : with_(std::move(with)), without_(std::move(without)) {}

  // What the draft, and nothing else, would have done to a call that passed.
  // Some calls fail here either way, since settings and files have changed.
  Effect EffectOn(const Event& event) {
    const Effect effect = with_.Judge(event);
    const bool by_team = effect.source.level == Level::kTeam;
    // No stored grant answers a question that the team demands.
    const bool had_its_yes =
        RuleId(event.rule) == FileRuleId::kOwn ||
        (event.decider == Decider::kUser &&
         !(by_team && absl::StrContains(event.reason, kAllowedByGrant)));
    if (effect.decision == Decision::kAllow ||
        (effect.decision == Decision::kAsk && had_its_yes)) {
      return Unaffected();
    }
    const bool by_draft = (by_team && effect.decision != Decision::kSandbox) ||
                          effect.decision > without_.Judge(event).decision;
    return by_draft ? effect : Unaffected();
  }

 private:
  LoggedCallJudge with_;
  LoggedCallJudge without_;
};

class Replay {
 public:
  explicit Replay(absl::string_view yaml) : yaml_(yaml) {}

  bool is_full() const { return preview_.judged >= kMaxReplayedCalls; }

  void Add(const RunInfo& run) {
    const absl::StatusOr<config::Flags> flags = FlagsImpliedBy(run);
    if (!flags.ok()) return Note(std::string(flags.status().message()));
    Comparison* comparison = ComparisonFor(*flags);
    if (comparison == nullptr) return;
    ++preview_.runs;
    const absl::Status read = ReadEvents(run, [&](const Event& event) {
      if (event.verdict != Outcome::kAllow || is_full()) return;
      ++preview_.judged;
      Count(event.action, comparison->EffectOn(event));
    });
    if (!read.ok()) Note(std::string(read.message()));
  }

  TeamPreview Finish() && {
    std::vector<StoppedCall>& calls = preview_.stopped;
    for (auto& [key, call] : stopped_) calls.push_back(std::move(call));
    std::stable_sort(calls.begin(), calls.end(), [](auto& a, auto& b) {
      return std::tie(a.effect.decision, a.count) >
             std::tie(b.effect.decision, b.count);
    });
    if (calls.size() > kMaxStoppedCalls) {
      preview_.notes.push_back(
          absl::StrCat("the list leaves out ",
                       Counted(calls.size() - kMaxStoppedCalls, "target")));
      calls.resize(kMaxStoppedCalls);
    }
    if (is_full()) {
      preview_.notes.push_back(absl::StrCat(
          "only ", kMaxReplayedCalls, " calls of the latest runs were judged"));
    }
    return std::move(preview_);
  }

 private:
  void Note(std::string note) {
    if (noted_.insert(note).second) preview_.notes.push_back(std::move(note));
  }

  // Null for a project that is gone, or whose settings do not load.
  Comparison* ComparisonFor(const config::Flags& flags) {
    if (comparisons_.size() > kMaxComparisonsKept) comparisons_.clear();
    const auto [slot, is_new] = comparisons_.try_emplace(
        {flags.workspace, flags.mode, flags.network, flags.allow_domain});
    if (!is_new) return slot->second.get();
    auto with = config::LoadUnderTeamPolicy(yaml_, flags, flags.workspace);
    auto without = config::LoadUnderTeamPolicy("", flags, flags.workspace);
    if (!with.ok() || !without.ok()) {
      Note(absl::StrCat("the runs in ", flags.workspace, " are left out: ",
                        (with.ok() ? without : with).status().message()));
      return nullptr;
    }
    const EffectiveMode mode = ModeInForce(with->rules.modes);
    if (!mode.why.empty()) Note(mode.why);
    slot->second = std::make_unique<Comparison>(std::move(with->rules),
                                                std::move(without->rules));
    return slot->second.get();
  }

  void Count(const Action& action, Effect effect) {
    if (effect.decision == Decision::kAllow) return;
    ++(effect.decision == Decision::kDeny  ? preview_.refused
       : effect.decision == Decision::kAsk ? preview_.held
                                           : preview_.confined);
    const std::string target = DescribeTarget(action);
    StoppedCall& call = stopped_[{effect.decision, action.op, target}];
    call = {action.op, target, std::move(effect), call.count + 1};
  }

  using FlagsKey = std::tuple<std::string, std::string, std::string,
                              std::vector<std::string>>;

  const absl::string_view yaml_;
  std::map<FlagsKey, std::unique_ptr<Comparison>> comparisons_;
  std::map<std::tuple<Decision, Op, std::string>, StoppedCall> stopped_;
  std::set<std::string> noted_;
  TeamPreview preview_;
};

}  // namespace

absl::StatusOr<TeamPreview> PreviewTeamPolicy(const UserDirs& dirs,
                                              absl::string_view team_yaml) {
  Replay replay(team_yaml);
  RETURN_IF_ERROR(VisitRuns(dirs, {}, [&replay](const RunInfo& run) {
    replay.Add(run);
    return !replay.is_full();
  }));
  return std::move(replay).Finish();
}

}  // namespace cordon::ui
