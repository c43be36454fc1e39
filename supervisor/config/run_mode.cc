#include "config/run_mode.h"

#include <fnmatch.h>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "core/policy/builtin.h"

namespace cordon {
namespace {

bool TeamAllowsMode(const ModeRules& rules, RunMode mode) {
  const std::vector<RunMode>& allowed = rules.allowed_modes.value;
  return allowed.empty() || absl::c_linear_search(allowed, mode);
}

bool TeamAllowsModel(const ModeRules& rules, const std::string& model) {
  const std::vector<std::string>& allowed = rules.allowed_models.value;
  return allowed.empty() ||
         absl::c_any_of(allowed, [&](const std::string& pattern) {
           return fnmatch(pattern.c_str(), model.c_str(), FNM_CASEFOLD) == 0;
         });
}

}  // namespace

absl::string_view Name(RunMode mode) {
  constexpr absl::string_view kNames[] = {"auto-review", "allowlist",
                                          "run-everything"};
  return kNames[static_cast<int>(mode)];
}

absl::string_view Name(ReviewerProvider provider) {
  constexpr absl::string_view kNames[] = {"builtin", "anthropic", "openai"};
  return kNames[static_cast<int>(provider)];
}

ReviewerSettings WithDefaults(ReviewerSettings settings) {
  const BuiltinNode& defaults =
      BuiltinPolicies()["review_models"]["providers"][Name(settings.provider)];
  const auto fill = [&](std::string& value, absl::string_view key) {
    if (value.empty() || settings.provider == ReviewerProvider::kBuiltin) {
      value = std::string(defaults[key].text());
    }
  };
  fill(settings.model, "model");
  fill(settings.base_url, "base_url");
  fill(settings.api_key_env, "api_key_env");
  return settings;
}

std::string ReviewerKeyVariable(const ReviewerSettings& settings) {
  return WithDefaults(settings).api_key_env;
}

EffectiveMode ModeInForce(const ModeRules& rules) {
  EffectiveMode result = {rules.mode.value, rules.mode.source};
  if (!TeamAllowsMode(rules, result.mode)) {
    // A limit never turns into Run Everything for somebody who did not ask.
    result.mode = TeamAllowsMode(rules, RunMode::kAutoReview)
                      ? RunMode::kAutoReview
                      : RunMode::kAllowlist;
    if (result.mode != rules.mode.value) {
      result.source = rules.allowed_modes.source;
      result.why = absl::StrCat(
          "the team does not allow the mode ", Name(rules.mode.value), " (",
          Describe(result.source), "), so ", Name(result.mode), " applies");
    }
  }
  if (result.mode != RunMode::kAutoReview) return result;

  const std::string model = WithDefaults(rules.reviewer.value).model;
  if (TeamAllowsModel(rules, model)) return result;
  return {RunMode::kAllowlist, rules.allowed_models.source,
          absl::StrCat("the team does not allow the reviewer model ", model,
                       " (", Describe(rules.allowed_models.source),
                       "), so auto-review falls back to allowlist")};
}

}  // namespace cordon
