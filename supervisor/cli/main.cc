#include <cstdlib>

#include "cli/agents/mode_commands.h"
#include "cli/commands.h"
#include "cli/dispatch.h"
#include "commands/doctor/self_test.h"
#include "core/confine/init/init.h"

int main(int argc, char** argv) {
  namespace cli = cordon::cli;
  if (argc == 3 && argv[1] == cordon::kInitCommand) {
    cordon::RunInit(std::atoi(argv[2]));
  }
  if (argc == 4 && argv[1] == cordon::kProbeCommand) {
    return cordon::RunProbes(std::atoi(argv[2]), std::atoi(argv[3]));
  }
  return cli::Dispatch(cli::AllCommands(),
                       cli::WordsToDispatch({argv, argv + argc}));
}
