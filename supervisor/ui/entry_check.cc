#include "ui/entry_check.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "commands/domains/domain_edit.h"
#include "config/merge.h"
#include "config/run_mode.h"
#include "config/syntax/document.h"
#include "modes/shell/shell_entry.h"

namespace cordon::ui {
namespace {

absl::Status MatchesNothing(const std::string& value, absl::string_view why) {
  return absl::InvalidArgumentError(
      absl::StrCat("\"", value, "\" can match nothing: ", why));
}

absl::Status CheckFetchEntry(config::Key key, const std::string& value) {
  const std::string host(absl::StripPrefix(value, "domain:"));
  if (host == "*") return absl::OkStatus();
  if (const auto parsed = DomainPattern::Parse(host); !parsed.ok()) {
    return MatchesNothing(value, parsed.status().message());
  }
  return key == config::Key::kAllowFetch
             ? net::ParsePatternToAllow(host).status()
             : absl::OkStatus();
}

}  // namespace

absl::Status CheckEntry(config::Key key, const std::string& value) {
  using config::Key;
  switch (key) {
    case Key::kAllowShell:
    case Key::kDenyShell:
      if (modes::ShellEntry(value).valid()) break;
      return MatchesNothing(
          value, "an entry is one simple command, without |, && or ;");
    case Key::kAllowMcp:
      if (absl::StrContains(value, ':')) break;
      return MatchesNothing(value, "write SERVER:TOOL, or SERVER:* for all");
    case Key::kAllowFetch:
    case Key::kDenyFetch:
      return CheckFetchEntry(key, value);
    case Key::kNetworkAllow:
      return net::ParsePatternToAllow(value).status();
    default:
      break;
  }
  return absl::OkStatus();
}

std::string WhyUnused(config::Key key, const Rules& rules) {
  const RunMode mode = ModeInForce(rules.modes).mode;
  const bool is_instruction = key == config::Key::kAllowInstructions ||
                              key == config::Key::kBlockInstructions;
  if (is_instruction && mode != RunMode::kAutoReview) {
    return absl::StrCat("No reviewer reads instructions in ", Name(mode),
                        " mode. The denylists apply in every mode.");
  }
  if (key == config::Key::kSandbox && mode != RunMode::kAllowlist) {
    return "It only counts in allowlist mode.";
  }
  return "";
}

std::vector<std::string> LoosenedDefaults(const config::Layer& team) {
  std::vector<std::string> warnings;
  const config::Merger defaults;
  for (const config::Statement& statement : team.statements) {
    if (config::InfoOf(statement.key).effect != config::Effect::kRanked ||
        !defaults.Widens(statement)) {
      continue;
    }
    warnings.push_back(config::Located(
        statement.source.file, statement.source.line,
        absl::StrCat(config::Describe(statement),
                     " is looser than the default, ",
                     defaults.ValueOf(statement.key),
                     ", and would replace it for everybody who has not chosen "
                     "a value. To set no limit, leave the key out")));
  }
  return warnings;
}

}  // namespace cordon::ui
