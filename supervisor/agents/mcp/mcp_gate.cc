#include "agents/mcp/mcp_gate.h"

#include <memory>
#include <optional>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "agents/approval_session.h"
#include "agents/mcp/mcp_relay.h"
#include "agents/mcp/project_servers.h"
#include "agents/mcp/user_environment.h"
#include "core/base/files.h"
#include "core/base/nesting.h"
#include "core/base/text.h"
#include "modes/decide/decide.h"

namespace cordon::agents {
namespace {

class ModeJudge : public ToolJudge {
 public:
  ModeJudge(const GateOptions& options, std::string directory,
            ApprovalSession& service)
      : options_(options),
        directory_(std::move(directory)),
        service_(service) {}

  std::optional<absl::Status> JudgeAtOnce(const ToolUse& use) override {
    absl::StatusOr<Rules> rules = CurrentRules();
    if (!rules.ok()) return rules.status();
    const modes::Call call = ToCall(use);
    const auto ruling = modes::DecideMcpAtOnce(*std::move(rules), call);
    if (!ruling) return std::nullopt;
    const Request request = ToQuestion(call, *ruling);
    const Outcome outcome = service_.TryDecide(request);
    if (outcome == Outcome::kAsk) return std::nullopt;
    return ToStatus(outcome == Outcome::kAllow, request);
  }

  absl::Status JudgeSlowly(const ToolUse& use,
                           absl::FunctionRef<bool()> wanted) override {
    ASSIGN_OR_RETURN(const Rules rules, CurrentRules());
    const modes::Call call = ToCall(use);
    const Request request =
        ToQuestion(call, modes::Decide(rules, call, {.task = options_.task}));
    return ToStatus(service_.Allows(request, wanted), request);
  }

 private:
  // Read for each call: a gate lives as long as its editor does.
  absl::StatusOr<Rules> CurrentRules() const {
    absl::StatusOr<config::Loaded> loaded =
        config::LoadToInspect(options_.flags, directory_);
    if (loaded.ok()) return std::move(loaded->rules);
    return Annotate(loaded.status(),
                    "cordon: refused, as its rules cannot be read");
  }

  modes::Call ToCall(const ToolUse& use) const {
    return {modes::CallKind::kMcp, absl::StrCat(options_.server, ":", use.name),
            use.arguments};
  }

  static absl::Status ToStatus(bool allowed, const Request& request) {
    return allowed ? absl::OkStatus()
                   : absl::PermissionDeniedError(ExplainRefusal(request));
  }

  const GateOptions& options_;
  const std::string directory_;
  ApprovalSession& service_;
};

absl::Status AdmitServer(const GateOptions& options, const FileRules& files,
                         const std::string& directory,
                         ApprovalSession& service) {
  ASSIGN_OR_RETURN(
      const std::vector<ProjectServer> servers,
      FindUnapprovedServers(files.dirs, files.workspace, directory));
  for (const ProjectServer& server : servers) {
    if (!MayStartGate(server, options.server)) continue;
    const Request request = {
        .action = {.op = Op::kMcp, .target = options.server},
        .verdict = {Outcome::kAsk,
                    "project-server",
                    {Level::kProject, server.file},
                    "the project's own files start this server",
                    "cordon trust"},
        .impact = [&] {
          return Impact{.command_line = ShellJoin(options.command),
                        .diff = server.definition};
        }};
    if (!service.Allows(request, [] { return true; })) {
      return absl::PermissionDeniedError(absl::StrCat(
          "the server `", options.server, "` comes from ", server.file,
          " and has not been approved; run `cordon trust` in the project"));
    }
    RETURN_IF_ERROR(ApproveServer(files.dirs, server));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<int> RunGate(const GateOptions& options) {
  if (options.server.empty() || absl::StrContains(options.server, ':')) {
    return absl::InvalidArgumentError("--name must be a name with no colon");
  }
  if (!IsInsideRun()) RestoreDirectoryVariables();
  ASSIGN_OR_RETURN(const std::string directory, CurrentDirectory());
  // Editors start servers in the home directory or in /, where no run starts.
  ASSIGN_OR_RETURN(const config::Loaded loaded,
                   config::LoadToInspect(options.flags, directory));
  for (const std::string& warning : loaded.warnings) Say(warning);
  ASSIGN_OR_RETURN(
      const auto service,
      ApprovalSession::Open(loaded.rules, "agent",
                            {.command = options.command, .task = options.task},
                            options.approval));
  // A run confines the server, and keeps the record of approvals from the gate.
  if (!IsInsideRun()) {
    RETURN_IF_ERROR(
        AdmitServer(options, loaded.rules.files, directory, *service));
  }
  ModeJudge judge(options, directory, *service);
  ASSIGN_OR_RETURN(const int status, RelayMcp(options.command, judge));
  service->set_exit_status(status);
  return status;
}

}  // namespace cordon::agents
