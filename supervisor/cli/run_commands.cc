#include "agents/launch.h"
#include "cli/commands.h"
#include "cli/doctor.h"
#include "cli/run_options.h"
#include "commands/run/run_confined.h"
#include "core/confine/init/early_sandbox.h"

namespace cordon::cli {
namespace {

class RunConfinedCommand : public Command {
 public:
  std::vector<Argument> Arguments() override {
    std::vector<Argument> arguments = options_.Arguments();
    arguments.push_back({"CMD", &command_, "The command and its arguments."});
    return arguments;
  }

  absl::StatusOr<int> Run() override {
    ASSIGN_OR_RETURN(Launch launch, options_.ToLaunch(command_));
    EarlySandbox early(options_.flags().backend);
    launch.early = &early;
    ASSIGN_OR_RETURN(Rules rules,
                     LoadRulesOfferingTrust(options_.flags(), command_[0]));
    agents::PrepareLaunch(rules, launch);
    return RunConfined(std::move(rules), std::move(launch));
  }

 private:
  RunOptions options_;
  std::vector<std::string> command_;
};

}  // namespace

void AddRunCommands(CommandTable& table) {
  table.push_back({"run",
                   "Run a command confined.",
                   {"cordon run -- claude", "cordon run -- make test",
                    "cordon run --allow-domain '*.example.com' -- npm install"},
                   Make<RunConfinedCommand>,
                   kExitCordonFailed,
                   CommandInfo::Operands::kCommandLine});
  table.push_back(DoctorCommand());
}

}  // namespace cordon::cli
