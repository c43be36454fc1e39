#include "core/run/environment/environment.h"

#include <unistd.h>

#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "core/base/files.h"
#include "core/base/path.h"
#include "core/policy/builtin.h"
#include "core/policy/environment_policy.h"
#include "core/run/environment/build_cache.h"

namespace cordon {
namespace {

using Variables = std::map<std::string, std::string>;

std::pair<std::string, std::string> SplitVariable(absl::string_view text) {
  return absl::StrSplit(text, absl::MaxSplits('=', 1));
}

void AppendWord(std::string& list, absl::string_view separator,
                absl::string_view word) {
  if (absl::StrContains(list, word)) return;
  absl::StrAppend(&list, list.empty() ? "" : separator, word);
}

void PointAtBuildCache(const Rules& rules, Variables& variables) {
  for (const auto& [name, folder, option] : rules.tools.variables) {
    const std::string path = JoinPath(rules.files.dirs.cache, folder);
    if (option.empty()) {
      // Some tools read their variables in either case.
      variables.erase(absl::AsciiStrToUpper(name));
      variables[name] = path;
    } else {
      AppendWord(variables[name], " ", option + path);
    }
  }
}

}  // namespace

std::vector<std::string> WithoutSecrets(const char* const* inherited,
                                        const Rules& rules) {
  std::vector<std::string> passed;
  for (; *inherited != nullptr; ++inherited) {
    const auto [name, value] = SplitVariable(*inherited);
    if (!WithholdsVariable(rules.environment, name, value)) {
      passed.emplace_back(*inherited);
    }
  }
  return passed;
}

std::vector<std::string> CommandEnvironment(const char* const* inherited,
                                            const Rules& rules,
                                            const EnvironmentFacts& facts) {
  Variables variables;
  const BuiltinNode& proxies = BuiltinPolicies()["environment"]["proxies"];
  for (const std::string& text : WithoutSecrets(inherited, rules)) {
    auto variable = SplitVariable(text);
    if (!proxies.Contains(absl::AsciiStrToLower(variable.first))) {
      variables.insert(std::move(variable));
    }
  }
  for (const auto& setting : rules.environment.set) {
    variables.insert(SplitVariable(setting.value));
  }
  if (rules.environment.build_cache.value) PointAtBuildCache(rules, variables);
  variables["XDG_RUNTIME_DIR"] = PrivateRuntimeDir(rules.files.dirs);

  if (!facts.temp_dir.empty()) variables["TMPDIR"] = facts.temp_dir;
  // Last, so that the user's own preloads still see every call. The loader
  // splits at spaces and colons; from such a path every call reaches the broker
  // through seccomp instead.
  if (facts.shim.find_first_of(" :") == std::string::npos) {
    AppendWord(variables["LD_PRELOAD"], ":", facts.shim);
  }
  variables.erase(kRunVariable);
  variables["CURSOR_SANDBOX"] = "native";
  variables["CURSOR_ORIG_UID"] = absl::StrCat(getuid());
  variables["CURSOR_ORIG_GID"] = absl::StrCat(getgid());
  variables["CURSOR_SANDBOX_LANDLOCK_STATUS"] =
      facts.confinement.landlock_abi > 0 ? "fully_enforced" : "bubblewrap";

  std::vector<std::string> environment;
  environment.reserve(variables.size());
  for (const auto& [name, value] : variables) {
    environment.push_back(absl::StrCat(name, "=", value));
  }
  return environment;
}

}  // namespace cordon
