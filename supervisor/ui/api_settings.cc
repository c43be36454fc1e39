#include <set>
#include <string>

#include "absl/strings/str_cat.h"
#include "config/run_mode.h"
#include "config/trust/trust.h"
#include "ui/api.h"
#include "ui/entry_check.h"

namespace cordon::ui {
namespace {

using config::Key;

constexpr Key kShownKeys[] = {Key::kMode,
                              Key::kSandbox,
                              Key::kNetworkMode,
                              Key::kDeletion,
                              Key::kExternal,
                              Key::kBrowser,
                              Key::kAllowShell,
                              Key::kAllowMcp,
                              Key::kAllowFetch,
                              Key::kDenyShell,
                              Key::kDenyMcp,
                              Key::kDenyFetch,
                              Key::kAllowInstructions,
                              Key::kBlockInstructions};

// Stands for any entry of a list. No file can hold it.
constexpr char kAnyEntry[] = "";

Json SettingJson(Key key, const config::RuleStatuses& statuses) {
  const Rules& rules = statuses.loaded().rules;
  Json json = KeyJson(config::InfoOf(key));
  json["values"] = json["left_out"] = json["barred"] = Json::array();
  for (const config::RuleStatus& status : statuses.Of(key)) {
    const bool in_force = status.state == config::RuleStatus::State::kInForce;
    json[in_force ? "values" : "left_out"].push_back(
        StatusJson(status, rules.files));
  }
  for (const Json& choice : json["choices"]) {
    if (!statuses.TeamPermits(key, choice)) json["barred"].push_back(choice);
  }
  json["locked"] = json["choices"].empty()
                       ? !statuses.TeamPermits(key, kAnyEntry)
                       : json["barred"].size() + 1 >= json["choices"].size();
  json["unused"] = WhyUnused(key, rules);
  return json;
}

}  // namespace

Json StatusJson(const config::RuleStatus& status, const FileRules& files) {
  const auto& [key, value, source] = status.statement;
  // Cursor's files are read, and never written.
  const bool editable =
      (source.level == Level::kUser || source.level == Level::kProject) &&
      source.file == config::ConfigPath(source.level, files);
  return {{"value", value},
          {"level", std::string(Name(source.level))},
          {"source", Describe(source)},
          {"editable", editable},
          {"state", std::string(Name(status.state))},
          {"problem", std::string(CheckEntry(key, value).message())}};
}

Json KeyJson(const config::KeyInfo& info) {
  Json choices = Json::array();
  std::set<int> meanings;  // Later names for one of these are retired.
  for (const config::Choice& choice : info.choices) {
    if (meanings.insert(choice.value).second) {
      choices.push_back(std::string(choice.name));
    }
  }
  return {{"key", std::string(info.name)},
          {"meaning", std::string(info.meaning)},
          {"list", info.arity == config::Arity::kList},
          {"choices", choices}};
}

Reply GetSettings(const ApiCall& call) {
  ASSIGN_OR_RETURN(const auto statuses,
                   config::RuleStatuses::Load(call.Project()));
  Json settings = Json::object();
  for (const Key key : kShownKeys) {
    settings[std::string(config::InfoOf(key).name)] =
        SettingJson(key, statuses);
  }
  Json warnings = statuses.loaded().warnings;
  const EffectiveMode mode = ModeInForce(statuses.loaded().rules.modes);
  if (!mode.why.empty()) warnings.push_back(mode.why);
  return Json{{"settings", settings}, {"warnings", warnings}};
}

Reply EditSetting(const ApiCall& call) {
  ASSIGN_OR_RETURN(const Level level, call.LevelToEdit());
  ASSIGN_OR_RETURN(const config::Edit edit, call.Edit());
  ASSIGN_OR_RETURN(const config::Loaded loaded, call.LoadProject());
  const config::KeyInfo* info = config::FindKey(edit.key);
  if (info != nullptr && edit.kind == config::Edit::Kind::kAdd) {
    RETURN_IF_ERROR(CheckEntry(info->key, edit.value));
  }
  const FileRules& files = loaded.rules.files;
  ASSIGN_OR_RETURN(const bool changed, config::EditConfig(level, files, edit));
  return Json{{"changed", changed}, {"file", config::ConfigPath(level, files)}};
}

// The request names the value that the page showed, so nothing else is trusted
// if the file has changed since.
Reply TrustSetting(const ApiCall& call) {
  ASSIGN_OR_RETURN(const config::Loaded loaded, call.LoadProject());
  const FileRules& files = loaded.rules.files;
  const std::string wanted = absl::StrCat(call.arguments.Text("key"), ": ",
                                          call.arguments.Text("value"));
  for (const config::Statement& statement : loaded.untrusted) {
    if (config::Describe(statement) != wanted) continue;
    RETURN_IF_ERROR(config::TrustRecord::Update(
        files.dirs, files.workspace,
        [&](config::TrustRecord& record) { record.Trust(statement); }));
    return Json{{"report", Json::array({"trusted " + wanted})}};
  }
  return absl::NotFoundError(wanted + " does not wait for trust");
}

}  // namespace cordon::ui
