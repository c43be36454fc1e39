// How a subcommand describes itself. Parsing, --help, manual pages and shell
// completions all come from this description.

#ifndef CORDON_CLI_COMMAND_H_
#define CORDON_CLI_COMMAND_H_

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/base/exit_status.h"
#include "core/base/status.h"

namespace cordon::cli {

struct Argument {
  // A bool is a switch, and a vector is repeatable.
  using Destination =
      std::variant<bool*, std::string*, std::optional<int>*,
                   std::vector<std::string>*, std::vector<int>*>;
  enum class Presence { kOptional, kRequired };

  // "--json" or "-c,--command" for an option; "RUN" for a positional.
  std::string names;
  Destination destination;
  std::string help;
  std::string value_name;  // "PATH"
  std::vector<std::string> choices;
  Presence presence = Presence::kOptional;
};

class Command {
 public:
  virtual ~Command() = default;

  // The destinations are members of the command.
  virtual std::vector<Argument> Arguments() { return {}; }

  // Returns the exit status. An error is printed for the user.
  virtual absl::StatusOr<int> Run() = 0;
};

struct CommandInfo {
  enum class Operands {
    kMixed,
    kCommandLine,  // From the first positional on, nothing is an option.
  };

  std::string name;  // "log", or "domains add".
  std::string summary;
  std::vector<std::string> examples;
  std::function<std::unique_ptr<Command>()> create;
  int failure_status = 1;  // For an error; bad usage gives at least 2.
  Operands operands = Operands::kMixed;
};

template <typename T>
std::unique_ptr<Command> Make() {
  return std::make_unique<T>();
}

using CommandTable = std::vector<CommandInfo>;

}  // namespace cordon::cli

#endif  // CORDON_CLI_COMMAND_H_
