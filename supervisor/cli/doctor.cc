#include "cli/doctor.h"

#include <algorithm>
#include <cstdio>
#include <nlohmann/json.hpp>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "agents/install/agent_status.h"
#include "commands/doctor/host_report.h"
#include "commands/doctor/self_test.h"
#include "config/load.h"
#include "config/run_mode.h"
#include "core/base/files.h"
#include "core/base/installation.h"
#include "core/base/text.h"
#include "core/confine/confinement.h"

namespace cordon::cli {
namespace {

struct Diagnosis {
  HostFacts host;
  std::string backend = "none";
  std::string why;
  std::vector<SelfTest::Check> checks;
  std::vector<std::string> not_enforced;
  std::vector<std::string> improvements;
  std::vector<std::string> notes;
  std::vector<agents::AgentStatus> agents;

  bool IsHealthy() const {
    return host.inside_run ||
           (!checks.empty() &&
            std::all_of(checks.begin(), checks.end(),
                        [](const auto& check) { return check.passed; }));
  }
};

absl::StatusOr<Diagnosis> Diagnose(const config::Flags& flags) {
  Diagnosis diagnosis = {ExamineHost()};
  if (diagnosis.host.inside_run) {
    diagnosis.backend = "nested";
    diagnosis.why = "this is inside a run, whose supervisor judges every call";
    return diagnosis;
  }
  ASSIGN_OR_RETURN(const std::string directory, CurrentDirectory());
  std::string wanted = flags.backend.empty() ? "auto" : flags.backend;
  if (const auto loaded = config::LoadToInspect(flags, directory);
      loaded.ok()) {
    wanted = loaded->rules.backend.value;
    diagnosis.notes = loaded->warnings;
    const std::string why = ModeInForce(loaded->rules.modes).why;
    if (!why.empty()) diagnosis.notes.push_back(why);
  } else {
    diagnosis.notes.push_back(
        absl::StrCat("No run will start here: ", loaded.status().message()));
  }
  if (absl::StatusOr<SelfTest> test = RunSelfTest(wanted); test.ok()) {
    diagnosis.backend = std::string(Name(test->backend));
    diagnosis.why = WhyChosen(diagnosis.host, test->backend);
    diagnosis.checks = std::move(test->checks);
    diagnosis.not_enforced = NotEnforced(diagnosis.host, test->backend);
  } else {
    diagnosis.why = std::string(test.status().message());
  }
  diagnosis.agents = agents::SurveyAgents();
  diagnosis.improvements = Improvements(
      diagnosis.host,
      FindInstalledFile("cordon.apparmor").value_or("cordon.apparmor"));
  return diagnosis;
}

std::vector<std::string> Circumstances(const HostFacts& host) {
  std::vector<std::string> words;
  if (host.in_container) words.emplace_back("container");
  if (host.on_wsl) words.emplace_back("WSL2");
  if (host.apparmor_restricts_namespaces) {
    words.emplace_back("AppArmor restricts namespaces");
  }
  return words;
}

absl::string_view GuardedInWords(agents::AgentStatus::Guarded guarded) {
  using Guarded = agents::AgentStatus::Guarded;
  return guarded == Guarded::kYes      ? "guarded"
         : guarded == Guarded::kPartly ? "partly guarded"
                                       : "not guarded";
}

std::string DiagnosisAsJson(const Diagnosis& diagnosis) {
  const HostFacts& host = diagnosis.host;
  nlohmann::ordered_json checks = nlohmann::ordered_json::array();
  for (const SelfTest::Check& check : diagnosis.checks) {
    checks.push_back(
        {{"name", std::string(check.name)}, {"passed", check.passed}});
  }
  nlohmann::ordered_json agents = nlohmann::ordered_json::array();
  for (const auto& agent : diagnosis.agents) {
    agents.push_back({{"name", agent.name},
                      {"guarded", std::string(Name(agent.guarded))},
                      {"detail", agent.detail}});
  }
  const nlohmann::ordered_json report = {
      {"v", 1},
      {"backend", diagnosis.backend},
      {"why", diagnosis.why},
      {"kernel", host.kernel},
      {"landlock_abi", host.landlock_abi},
      {"namespaces", host.namespaces.ok()},
      {"listener_available", !host.listener_is_held},
      {"bubblewrap", host.has_bubblewrap},
      {"yama_scope", host.yama_scope.value_or(0)},
      {"circumstances", Circumstances(host)},
      {"limits", host.cgroup.ok() ? "cgroup" : "measured"},
      {"limits_detail", HowLimitsAreEnforced(host)},
      {"self_test", checks},
      {"agents", agents},
      {"not_enforced", diagnosis.not_enforced},
      {"improvements", diagnosis.improvements},
      {"notes", diagnosis.notes}};
  return report.dump(2, ' ', true, nlohmann::json::error_handler_t::replace) +
         "\n";
}

std::string DiagnosisAsText(const Diagnosis& diagnosis) {
  const HostFacts& host = diagnosis.host;
  std::string out = absl::StrCat("Back end: ", diagnosis.backend, ", since ",
                                 Printable(diagnosis.why), "\n");
  if (host.inside_run) return out;
  const auto section = [&out](absl::string_view title,
                              const std::vector<std::string>& lines) {
    if (!lines.empty()) absl::StrAppend(&out, "\n", title, "\n");
    for (const std::string& line : lines) {
      absl::StrAppend(&out, "  ", Printable(line), "\n");
    }
  };
  const auto row = [](absl::string_view name, const absl::AlphaNum& value) {
    return absl::StrFormat("%-18s%s", name, value.Piece());
  };
  std::vector<std::string> kernel = Circumstances(host);
  kernel.insert(kernel.begin(), host.kernel);
  section(
      "Host",
      {row("Linux", absl::StrJoin(kernel, ", ")),
       row("Landlock", host.landlock_abi > 0
                           ? absl::StrCat("ABI ", host.landlock_abi)
                           : "none"),
       row("Namespaces",
           host.namespaces.ok() ? "work" : host.namespaces.message()),
       row("Seccomp listener", host.listener_is_held ? "already held" : "free"),
       row("bwrap", host.has_bubblewrap ? "installed" : "not installed"),
       row("Yama scope", host.yama_scope.value_or(0))});
  std::vector<std::string> checks;
  checks.reserve(diagnosis.checks.size());
  for (const SelfTest::Check& check : diagnosis.checks) {
    checks.push_back(
        absl::StrCat(check.passed ? "ok      " : "FAILED  ", check.name));
  }
  section("Self-test", checks);
  std::vector<std::string> agents;
  agents.reserve(diagnosis.agents.size());
  for (const auto& agent : diagnosis.agents) {
    agents.push_back(row(agent.name, absl::StrCat(GuardedInWords(agent.guarded),
                                                  ": ", agent.detail)));
  }
  section("Agents", agents);
  section("Limits on memory and processes", HowLimitsAreEnforced(host));
  section("Not enforced", diagnosis.not_enforced);
  section("To improve", diagnosis.improvements);
  section("Settings", diagnosis.notes);
  return out;
}

class Doctor : public Command {
 public:
  std::vector<Argument> Arguments() override {
    return {{"--json", &json_, "Print one JSON object."},
            {"--backend", &flags_.backend, "Try this back end.", "",
             BackendChoices()}};
  }

  absl::StatusOr<int> Run() override {
    ASSIGN_OR_RETURN(const Diagnosis diagnosis, Diagnose(flags_));
    const std::string report =
        json_ ? DiagnosisAsJson(diagnosis) : DiagnosisAsText(diagnosis);
    std::fputs(report.c_str(), stdout);
    return diagnosis.IsHealthy() ? 0 : 1;
  }

 private:
  bool json_ = false;
  config::Flags flags_;
};

}  // namespace

CommandInfo DoctorCommand() {
  return {"doctor",
          "Test what this host enforces, and say how to improve it.",
          {"cordon doctor", "cordon doctor --backend portable --json"},
          Make<Doctor>};
}

}  // namespace cordon::cli
