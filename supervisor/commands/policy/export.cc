#include "commands/policy/export.h"

#include <algorithm>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "commands/policy/report.h"
#include "config/edit/yaml_edit.h"
#include "config/settings/formats.h"
#include "nlohmann/json.hpp"

namespace cordon::config {
namespace {

using OrderedJson = nlohmann::ordered_json;

// ("network", "allow"), or ("", "mode").
std::pair<std::string, std::string> SectionAndName(const KeyInfo& info) {
  const size_t dot = info.name.find('.');
  if (dot == absl::string_view::npos) return {"", std::string(info.name)};
  return absl::StrSplit(info.name, '.');
}

bool IsBoolean(const KeyInfo& info) {
  return !info.choices.empty() && info.choices.front().name == "true";
}

// In config.yaml, an entry that starts like a path is taken for one.
std::string PatternAsEntry(const std::string& pattern) {
  if (absl::StartsWith(pattern, "/")) return "." + pattern;
  return pattern.find_first_of("~$") == 0 ? "\\" + pattern : pattern;
}

bool MixesExceptions(const std::vector<PatternList>& lists) {
  return lists.size() > 1 &&
         std::any_of(lists.begin() + 1, lists.end(), [](const PatternList& l) {
           return std::any_of(
               l.patterns().begin(), l.patterns().end(),
               [](const auto& p) { return absl::StartsWith(p.value, "!"); });
         });
}

OrderedJson JsonValueOf(const KeyInfo& info, const std::string& value) {
  if (IsBoolean(info)) return value == "true";
  if (info.type == ValueType::kSeconds) return std::stoi(value);
  return value;
}

OrderedJson SchemaOfSecret() {
  const OrderedJson text = {{"type", "string"}};
  const OrderedJson hosts = {{"type", OrderedJson::array({"array", "string"})},
                             {"items", text}};
  return {
      {"type", OrderedJson::array({"string", "object"})},
      {"required", OrderedJson::array({"name", "hosts"})},
      {"additionalProperties", false},
      {"properties",
       {{"name", text}, {"hosts", hosts}, {"file", text}, {"command", text}}}};
}

OrderedJson SchemaOfValue(const KeyInfo& info) {
  if (IsBoolean(info)) return {{"type", "boolean"}};
  if (info.type == ValueType::kSeconds) {
    return {{"type", "integer"}, {"minimum", 1}, {"maximum", kMaxSeconds}};
  }
  if (info.effect == Effect::kLimit) {
    return {{"type", OrderedJson::array({"string", "number"})}};
  }
  if (info.type == ValueType::kSecret) return SchemaOfSecret();
  if (info.type != ValueType::kChoice) return {{"type", "string"}};
  OrderedJson schema;
  for (const Choice& choice : info.choices) {
    schema["enum"].push_back(std::string(choice.name));
  }
  return schema;
}

OrderedJson SchemaOfKey(const KeyInfo& info) {
  OrderedJson schema = {
      {"description", absl::StrCat(info.meaning, info.scope == Scope::kTeamOnly
                                                     ? " Team policy only."
                                                     : "")}};
  if (info.arity == Arity::kOne) {
    schema.update(SchemaOfValue(info));
  } else {
    schema["type"] = OrderedJson::array({"array", "null"});
    schema["items"] = SchemaOfValue(info);
  }
  return schema;
}

std::string Pretty(const OrderedJson& json) {
  return json.dump(2, ' ', /*ensure_ascii=*/true,
                   OrderedJson::error_handler_t::replace) +
         "\n";
}

}  // namespace

Exported ExportRules(const Rules& rules) {
  Exported exported;
  const auto note = [&exported](const Statement& s, absl::string_view what) {
    exported.notes.push_back(absl::StrCat(Describe(s), " ", what));
  };
  const PathList& revealed = rules.files.revealed;
  for (Statement& statement : StatementsInForce(rules)) {
    const Key key = statement.key;
    if (key == Key::kReadOnlyPattern) {
      note(statement,
           "is written as files.protect, which an approval can lift");
    }
    if (key == Key::kHidePattern || key == Key::kProtectPattern ||
        key == Key::kReadOnlyPattern) {
      statement.key = key == Key::kHidePattern ? Key::kHide : Key::kProtect;
      statement.value = PatternAsEntry(statement.value);
    }
    if (InfoOf(statement.key).scope != Scope::kDerived) {
      exported.statements.push_back(std::move(statement));
    } else if (std::none_of(revealed.begin(), revealed.end(), [&](auto& path) {
                 return path.value == statement.value;
               })) {
      note(statement, "has no key in config.yaml, and is left out");
    }
  }
  if (MixesExceptions(rules.files.hide_patterns)) {
    exported.notes.emplace_back(
        "files.hide joins several files, so a ! pattern may undo more than it "
        "did in its own");
  }
  return exported;
}

std::string ToYaml(const Statements& statements) {
  std::string yaml;
  std::string open_section;
  for (const KeyInfo& info : AllKeys()) {
    const auto [section, name] = SectionAndName(info);
    const absl::string_view indent = section.empty() ? "" : "  ";
    std::string values;
    for (const Statement& statement : statements) {
      if (statement.key != info.key) continue;
      absl::StrAppend(
          &values,
          info.arity == Arity::kOne ? " " : absl::StrCat("\n", indent, "  - "),
          YamlScalar(statement.value));
    }
    if (values.empty()) continue;
    if (std::exchange(open_section, section) != section && !section.empty()) {
      absl::StrAppend(&yaml, section, ":\n");
    }
    absl::StrAppend(&yaml, indent, name, ":", values, "\n");
  }
  return yaml;
}

std::string ToJson(const Statements& statements) {
  OrderedJson root = OrderedJson::object();
  for (const Statement& statement : statements) {
    const KeyInfo& info = InfoOf(statement.key);
    const auto [section, name] = SectionAndName(info);
    OrderedJson& slot = (section.empty() ? root : root[section])[name];
    if (info.arity == Arity::kOne) {
      slot = JsonValueOf(info, statement.value);
    } else {
      slot.push_back(statement.value);
    }
  }
  return Pretty(root);
}

std::string ConfigSchema() {
  OrderedJson properties = {{"version",
                             {{"description", "The version of this format."},
                              {"const", kFormatVersion}}}};
  for (const KeyInfo& info : AllKeys()) {
    if (info.scope == Scope::kDerived) continue;
    const auto [section, name] = SectionAndName(info);
    if (section.empty()) {
      properties[name] = SchemaOfKey(info);
      continue;
    }
    properties[section]["type"] = OrderedJson::array({"object", "null"});
    properties[section]["additionalProperties"] = false;
    properties[section]["properties"][name] = SchemaOfKey(info);
  }
  return Pretty({{"$schema", "http://json-schema.org/draft-07/schema#"},
                 {"title", "Cordon's config.yaml and team.yaml"},
                 {"type", OrderedJson::array({"object", "null"})},
                 {"additionalProperties", false},
                 {"patternProperties", {{"^x-", true}}},
                 {"properties", properties}});
}

}  // namespace cordon::config
