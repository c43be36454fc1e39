// The only file that includes CLI11, which is slow to compile.

#include "cli/parse.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <type_traits>

#include "absl/strings/match.h"

namespace cordon::cli {
namespace {

template <typename T>
CLI::Option* Bind(CLI::App& app, const std::string& names, T* destination) {
  if constexpr (std::is_same_v<T, bool>) {
    return app.add_flag(names, *destination);
  } else if constexpr (std::is_same_v<T, std::optional<int>>) {
    return app.add_option_function<int>(
        names, [destination](int value) { *destination = value; });
  } else {
    return app.add_option(names, *destination);
  }
}

void Declare(CLI::App& app, const Argument& argument) {
  CLI::Option* option = std::visit(
      [&](auto* destination) { return Bind(app, argument.names, destination); },
      argument.destination);
  if (absl::StartsWith(argument.names, "-")) {
    // One value each time; of a single-valued option, the last counts.
    const bool repeatable = option->get_expected_max() > 1;
    option->allow_extra_args(false);
    if (!repeatable) option->take_last();
  }
  if (!argument.choices.empty()) option->check(CLI::IsMember(argument.choices));
  option->required(argument.presence == Argument::Presence::kRequired);
}

// CLI11 takes longer to declare an option than to parse the whole line, and
// `cordon run` has dozens.
bool IsUnusedOption(const Argument& argument,
                    const std::vector<std::string>& words) {
  return absl::StartsWith(argument.names, "--") &&
         !absl::StrContains(argument.names, ',') &&
         argument.presence == Argument::Presence::kOptional &&
         std::none_of(words.begin(), words.end(), [&](const std::string& word) {
           return absl::StartsWith(word, argument.names);
         });
}

}  // namespace

absl::StatusOr<Parsed> ParseArguments(const CommandInfo& info,
                                      const std::vector<Argument>& arguments,
                                      std::vector<std::string> words) {
  CLI::App app;
  // CLI11 would take "[a,b]" in a command's argument for a list, so a command
  // line is collected as left-over words, which it leaves as they are.
  std::vector<std::string>* command_line = nullptr;
  for (const Argument& argument : arguments) {
    auto* const* list =
        std::get_if<std::vector<std::string>*>(&argument.destination);
    if (info.operands == CommandInfo::Operands::kCommandLine &&
        list != nullptr && !absl::StartsWith(argument.names, "-")) {
      command_line = *list;
    } else if (!IsUnusedOption(argument, words)) {
      Declare(app, argument);
    }
  }
  if (command_line != nullptr) app.prefix_command();
  std::reverse(words.begin(), words.end());
  try {
    app.parse(words);
  } catch (const CLI::CallForHelp&) {
    return Parsed::kHelp;
  } catch (const CLI::Error& error) {
    return absl::InvalidArgumentError(error.what());
  }
  if (command_line == nullptr) return Parsed::kRun;

  *command_line = app.remaining();
  if (!command_line->empty() && command_line->front() == "--") {
    command_line->erase(command_line->begin());
  } else if (!command_line->empty() &&
             absl::StartsWith(command_line->front(), "-")) {
    return absl::InvalidArgumentError("unknown option " +
                                      command_line->front());
  }
  if (command_line->empty()) {
    return absl::InvalidArgumentError("no command was given");
  }
  return Parsed::kRun;
}

}  // namespace cordon::cli
