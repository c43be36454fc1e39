#include "cli/agents/mode_commands.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "agents/shell/shell_run.h"
#include "cli/commands.h"
#include "cli/run_options.h"
#include "config/run_mode.h"
#include "core/approval/grants.h"
#include "core/base/files.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/base/user_dirs.h"
#include "core/run/supervise.h"
#include "modes/decide/decide.h"
#include "modes/reviewer/builtin_reviewer.h"

namespace cordon::cli {
namespace {

constexpr absl::string_view kShellName = "cordon-shell";

Argument ModeArgument(config::Flags& flags) {
  return {"--mode",
          &flags.mode,
          "The run mode. Default: auto-review.",
          "",
          {"auto-review", "allowlist", "run-everything", "ask-every-time",
           "run-in-sandbox"}};
}

class CheckCallCommand : public Command {
 public:
  std::vector<Argument> Arguments() override {
    std::vector<Argument> arguments = {
        {"KIND",
         &kind_,
         "The kind of call.",
         "",
         {"shell", "mcp", "fetch"},
         Argument::Presence::kRequired},
        {"CALL",
         &call_.text,
         "A command line, SERVER:TOOL or a URL.",
         "",
         {},
         Argument::Presence::kRequired},
        ModeArgument(flags_),
        {"--json", &json_, "Print one JSON object."},
        {"--arguments", &call_.details,
         "An MCP tool's arguments, for the reviewer.", "JSON"},
        {"--task", &task_, "Calls with one id share a model's verdicts.",
         "ID"}};
    for (Argument& argument : RuleArguments(flags_)) {
      arguments.push_back(std::move(argument));
    }
    return arguments;
  }

  absl::StatusOr<int> Run() override {
    ASSIGN_OR_RETURN(const Rules rules, LoadRules(flags_));
    ASSIGN_OR_RETURN(call_.directory, CurrentDirectory());
    if (kind_ == "mcp") call_.kind = modes::CallKind::kMcp;
    if (kind_ == "fetch") call_.kind = modes::CallKind::kFetch;
    const bool is_shell = call_.kind == modes::CallKind::kShell;
    modes::Ruling ruling = modes::Decide(
        rules, call_, {task_, is_shell ? CanConfine(rules) : absl::OkStatus()});
    ApplyGrant(rules.files, ruling);
    const std::string line =
        json_ ? AsJson(ruling, ModeInForce(rules.modes).mode)
              : Printable(absl::StrCat(Name(ruling.decision), ": ",
                                       ruling.reason, " (", Name(ruling.stage),
                                       "; ", Describe(ruling.source), ")"));
    std::puts(line.c_str());
    return 0;
  }

 private:
  // A call that would ask passes if the user has answered that for good.
  void ApplyGrant(const FileRules& files, modes::Ruling& ruling) const {
    if (ruling.decision != modes::Decision::kAsk) return;
    const Request request = agents::ToRequest(call_, ruling);
    if (const auto grant = ApplicableGrants(files.dirs, files.workspace, task_)
                               .Find(request.action, request.verdict)) {
      ruling.decision = modes::Decision::kAllow;
      ruling.reason = absl::StrCat("the user has allowed it (grant ", grant->id,
                                   "); otherwise ", ruling.reason);
    }
  }

  static std::string AsJson(const modes::Ruling& ruling, RunMode mode) {
    std::string json =
        absl::StrCat(R"({"decision":")", Name(ruling.decision),
                     R"(","stage":")", Name(ruling.stage), R"(","reason":)");
    AppendJsonString(json, ruling.reason);
    json += R"(,"source":)";
    AppendJsonString(json, Describe(ruling.source));
    return absl::StrCat(json, R"(,"mode":")", Name(mode), R"("})");
  }

  config::Flags flags_;
  modes::Call call_;
  std::string kind_;
  std::string task_;
  bool json_ = false;
};

class ShellCommand : public Command {
 public:
  std::vector<Argument> Arguments() override {
    std::vector<Argument> arguments = {
        {"-c", &has_line_, "CMD is a command line, not a script's file."},
        {"CMD", &first_, "What to run. Default: read commands from stdin."},
        {"ARG", &rest_, "The shell's $0, $1 and so on."},
        {"--word", &words_, "CMD or an ARG, whatever it looks like.", "TEXT"},
        ModeArgument(options_.flags()),
        {"--ask", &ask_, "Put a command that is not allowed to the user."},
        {"-o",
         &settings_,
         "As in bash.",
         "",
         {"pipefail", "errexit", "nounset", "xtrace"}}};
    for (Switch& option : switches_) {
      arguments.push_back({option.names, &option.given, "As in bash."});
    }
    for (Argument& argument : options_.Arguments()) {
      arguments.push_back(std::move(argument));
    }
    return arguments;
  }

  absl::StatusOr<int> Run() override {
    ASSIGN_OR_RETURN(const Rules rules, LoadRules(options_.flags()));
    if (isatty(STDERR_FILENO) != 0) {
      for (const std::string& warning :
           modes::WarnOfUnclearInstructions(rules.modes)) {
        Say(warning);
      }
    }
    if (!first_.empty()) words_.push_back(first_);
    words_.insert(words_.end(), rest_.begin(), rest_.end());
    if (has_line_ && words_.empty()) words_.emplace_back();
    const std::vector<std::string> command = ShellWords();
    ASSIGN_OR_RETURN(Launch launch, options_.ToLaunch(command));
    // Whoever judges `rm "$1"` must see what $1 is.
    const bool line_says_all =
        has_line_ && (words_.size() == 1 || !absl::StrContains(words_[0], '$'));
    modes::Call call = {.text = line_says_all ? words_[0] : ShellJoin(command)};
    ASSIGN_OR_RETURN(call.directory, CurrentDirectory());
    // What the command starts through $SHELL is part of it, and judged already.
    if (Basename(GetEnv("SHELL")) == kShellName) {
      setenv("SHELL", command[0].c_str(), /*replace=*/1);
    }
    return agents::RunShell(
        rules, call, std::move(launch),
        ask_ ? agents::Consent::kSeek : agents::Consent::kNone);
  }

 private:
  struct Switch {
    std::string names;
    bool given = false;
  };

  std::vector<std::string> ShellWords() const {
    std::vector<std::string> words = {agents::ShellProgram()};
    for (const Switch& option : switches_) {
      if (option.given)
        words.push_back(option.names.substr(0, option.names.find(',')));
    }
    for (const std::string& setting : settings_) {
      words.insert(words.end(), {"-o", setting});
    }
    if (has_line_) words.emplace_back("-c");
    if (!words_.empty() && words_[0].find_first_of("-+") == 0)
      words.emplace_back("--");
    words.insert(words.end(), words_.begin(), words_.end());
    return words;
  }

  RunOptions options_;
  // Bash wants its long options first.
  std::vector<Switch> switches_ = {{"--noprofile"}, {"--norc"}, {"-l,--login"},
                                   {"-i"},          {"-e"},     {"-u"},
                                   {"-x"}};
  std::vector<std::string> settings_;
  std::string first_;
  std::vector<std::string> rest_;
  std::vector<std::string> words_;
  bool has_line_ = false;
  bool ask_ = false;
};

}  // namespace

std::vector<std::string> WordsToDispatch(std::vector<std::string> argv) {
  if (argv.empty()) return argv;
  if (Basename(argv[0]) != kShellName) return {argv.begin() + 1, argv.end()};
  std::vector<std::string> words = {"shell"};
  auto word = argv.begin() + 1;
  while (word != argv.end() && absl::StartsWith(*word, "-") && *word != "--") {
    const bool takes_value = word->back() == 'o';
    words.push_back(*word++);
    if (takes_value && word != argv.end()) words.push_back(*word++);
  }
  if (word != argv.end() && *word == "--") ++word;
  // From the first operand on, nothing is an option.
  for (; word != argv.end(); ++word)
    words.insert(words.end(), {"--word", *word});
  return words;
}

void AddModeCommands(CommandTable& table) {
  table.push_back(
      {"check",
       "Say what the run mode makes of a call, without running it.",
       {"cordon check shell 'git status && make test'",
        "cordon check --mode allowlist --json mcp github:create_issue",
        "cordon check fetch https://example.com/docs"},
       Make<CheckCallCommand>});
  table.push_back({"shell",
                   "Decide a shell command by the run mode, then run it.",
                   {"cordon shell -c 'make test'",
                    "cordon shell --ask -c 'sudo apt-get install jq'",
                    "SHELL=$(command -v cordon-shell) my-agent"},
                   Make<ShellCommand>,
                   kExitCordonFailed});
}

}  // namespace cordon::cli
