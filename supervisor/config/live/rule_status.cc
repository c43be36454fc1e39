#include "config/live/rule_status.h"

#include <optional>
#include <set>
#include <tuple>
#include <utility>

#include "absl/algorithm/container.h"
#include "config/merge.h"
#include "config/run_mode.h"
#include "config/settings/fields.h"
#include "config/settings/formats.h"
#include "config/sources.h"

namespace cordon::config {

absl::string_view Name(RuleStatus::State state) {
  constexpr absl::string_view kNames[] = {"in-force", "awaits-trust",
                                          "overruled", "overridden"};
  return kNames[static_cast<int>(state)];
}

absl::StatusOr<RuleStatuses> RuleStatuses::Load(const std::string& workspace) {
  RuleStatuses all;
  ASSIGN_OR_RETURN(all.loaded_,
                   LoadToInspect({.workspace = workspace}, workspace));
  const FileRules& files = all.loaded_.rules.files;
  ASSIGN_OR_RETURN(const std::optional<std::string> team, ReadTeamPolicy());
  ASSIGN_OR_RETURN(all.team_,
                   ReadTeamLayer(team.value_or(""), kTeamPolicyPath, files));
  const Places places = {files.workspace, files.dirs.home, files.workspace};
  for (const std::vector<ConfigFile>& level :
       {UserFiles(files.dirs), ProjectFiles(places, files.workspace)}) {
    std::vector<std::string> found;
    ASSIGN_OR_RETURN(const Layer layer, ReadFiles(level, places, found));
    all.written_.insert(all.written_.end(), layer.statements.begin(),
                        layer.statements.end());
  }
  return all;
}

std::vector<RuleStatus> RuleStatuses::Of(Key key) const {
  using State = RuleStatus::State;
  using Place = std::tuple<std::string, std::string, int>;
  const auto place_of = [](const auto& rule) {
    return Place(rule.value, rule.source.file, rule.source.line);
  };
  Entries in_force = EntriesOf(key, loaded_.rules);
  if (key == Key::kMode) {
    const EffectiveMode mode = ModeInForce(loaded_.rules.modes);
    in_force = {{std::string(Name(mode.mode)), mode.source}};
  }
  std::vector<RuleStatus> statuses;
  std::set<Place> listed;
  for (const Setting<std::string>& entry : in_force) {
    statuses.push_back({{key, entry.value, entry.source}});
    listed.insert(place_of(entry));
  }
  std::set<Place> untrusted;
  for (const Statement& statement : loaded_.untrusted) {
    if (statement.key == key) untrusted.insert(place_of(statement));
  }
  // The team shuts a whole list or none of it, so one try answers for all.
  const bool is_list = InfoOf(key).arity == Arity::kList;
  const bool list_is_shut = is_list && !TeamPermits(key, "");
  for (const Statement& statement : written_) {
    if (statement.key != key || listed.contains(place_of(statement))) continue;
    State state = State::kOverridden;
    if (is_list ? list_is_shut : !TeamPermits(key, statement.value)) {
      state = State::kOverruled;
    } else if (untrusted.contains(place_of(statement))) {
      state = State::kAwaitsTrust;
    }
    statuses.push_back({statement, state});
  }
  return statuses;
}

bool RuleStatuses::TeamPermits(Key key, const std::string& value) const {
  return config::TeamPermits(team_, loaded_.rules, key, value);
}

absl::StatusOr<Layer> ReadTeamLayer(absl::string_view yaml,
                                    const std::string& name,
                                    const FileRules& files) {
  Layer team;
  RETURN_IF_ERROR(
      ReadConfig({Level::kTeam, Format::kCordonYaml, name}, yaml,
                 {files.workspace, files.dirs.home, files.workspace}, team));
  return team;
}

bool TeamPermits(const Layer& team, Rules rules, Key key,
                 const std::string& value) {
  Apply({key, value, {Level::kUser}}, rules);
  std::vector<std::string> warnings;
  ApplyCeiling(team, rules, warnings);
  if (key == Key::kMode) return Name(ModeInForce(rules.modes).mode) == value;
  return absl::c_any_of(EntriesOf(key, rules), [&value](const auto& entry) {
    return entry.value == value;
  });
}

}  // namespace cordon::config
