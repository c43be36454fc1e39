#include "cli/live/suggest_command.h"

#include <unistd.h>

#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "commands/policy/export.h"
#include "commands/policy/judge_path.h"
#include "commands/policy/suggest.h"
#include "commands/records/log_reader.h"
#include "commands/records/run_query.h"
#include "config/edit/edit.h"
#include "config/load.h"
#include "config/trust/trust_prompt.h"
#include "core/approval/coverage.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/broker/files/survey.h"
#include "core/policy/files/file_policy.h"

namespace cordon::cli {
namespace {

// Whether the call passed by itself, or is one that tools try as a matter of
// course and do without.
bool NeedsNoEntry(const Event& event, const FileRules& rules) {
  const Op op = event.action.op;
  if (TargetKindOf(op) != TargetKind::kFile || op == Op::kDelete ||
      op == Op::kRename || event.decider != Decider::kPolicy) {
    return false;
  }
  if (event.verdict == Outcome::kAllow) return true;
  const Verdict verdict =
      JudgePath(rules, op == Op::kRead ? FileOp::kRead : FileOp::kWrite,
                event.action.target)
          .verdict;
  return verdict.reporting == Reporting::kLogOnly;
}

class SuggestCommand : public Command {
 public:
  std::vector<Argument> Arguments() override {
    return {{"RUN", &run_, "Default: the workspace's latest run."},
            {"--task", &task_, "All runs of this task; `last` is the latest.",
             "ID"},
            {"--apply", &apply_,
             "Save the entries. On a terminal, choose among them first."},
            {"--project", &project_,
             "Save them in the project's file, not the user's."},
            {"--json", &json_, "Print JSON instead of YAML."},
            {"--workspace", &flags_.workspace, "The project.", "DIR"}};
  }

  absl::StatusOr<int> Run() override {
    ASSIGN_OR_RETURN(const std::string directory, CurrentDirectory());
    ASSIGN_OR_RETURN(const config::Loaded loaded,
                     config::LoadToInspect(flags_, directory));
    const FileRules& files = loaded.rules.files;
    ASSIGN_OR_RETURN(const std::vector<RunInfo> runs, ChosenRuns(files));
    const FilePolicy policy(files, SurveyFiles(files));
    config::Suggester suggester(runs.back().workspace, files.dirs.home,
                                policy.zones().secrets(), loaded.rules.network);
    for (const RunInfo& run : runs) {
      RETURN_IF_ERROR(ReadEvents(run, [&](const Event& event) {
        if (!NeedsNoEntry(event, files)) suggester.Consider(event);
      }));
    }
    const std::vector<std::string> obstacles = suggester.Obstacles();
    for (const std::string& obstacle : obstacles) Say(obstacle);
    const config::Statements entries = suggester.Entries();
    if (entries.empty() && obstacles.empty()) {
      Say(absl::StrCat(task_.empty() ? "run " + runs[0].id : "the task",
                       " needs nothing more"));
    }
    RETURN_IF_ERROR(WriteAll(STDOUT_FILENO, json_ ? config::ToJson(entries)
                                                  : config::ToYaml(entries)));
    for (const config::Suggestion& suggestion : suggester.Suggestions()) {
      if (apply_) {
        RETURN_IF_ERROR(Save(suggestion, files));
      } else if (!suggestion.warning.empty()) {
        Say(absl::StrCat(suggestion.entry.value, ": ", suggestion.warning));
      }
    }
    return 0;
  }

 private:
  absl::StatusOr<std::vector<RunInfo>> ChosenRuns(
      const FileRules& files) const {
    if (task_.empty()) {
      ASSIGN_OR_RETURN(RunInfo run, FindRun(files.dirs, files.workspace, run_));
      return std::vector{std::move(run)};
    }
    ASSIGN_OR_RETURN(TaskInfo task, FindTask(files.dirs, files.workspace,
                                             task_ == "last" ? "" : task_));
    return std::move(task.runs);
  }

  absl::Status Save(const config::Suggestion& suggestion,
                    const FileRules& files) const {
    const Level level = project_ ? Level::kProject : Level::kUser;
    // In the user's file, "./out" would name that folder in every project.
    const config::Statement entry = {
        suggestion.entry.key,
        project_ ? suggestion.entry.value : suggestion.value_for_user};
    const std::string text = config::Describe(entry);
    if (suggestion.needs_person && !config::CanAskOnTerminal()) {
      Say(absl::StrCat("left out ", text, ". ", suggestion.warning,
                       " Choose it on a terminal, or add it by hand"));
      return absl::OkStatus();
    }
    if (!ConfirmSuggestion(text, suggestion.warning)) return absl::OkStatus();
    RETURN_IF_ERROR(
        config::EditConfig(
            level, files,
            {config::Edit::Kind::kAdd,
             std::string(config::InfoOf(entry.key).name), entry.value})
            .status());
    Say(absl::StrCat("saved ", text, " in ", config::ConfigPath(level, files)));
    return absl::OkStatus();
  }

  config::Flags flags_;
  std::string run_;
  std::string task_;
  bool apply_ = false;
  bool project_ = false;
  bool json_ = false;
};

}  // namespace

CommandInfo PolicySuggestInfo() {
  return {"policy suggest",
          "Propose the narrowest lasting rules that would let a run through.",
          {"cordon policy suggest", "cordon policy suggest --apply --project"},
          Make<SuggestCommand>};
}

bool ConfirmSuggestion(const std::string& entry, const std::string& warning) {
  if (!warning.empty()) Say(absl::StrCat(entry, ": ", warning));
  return !config::CanAskOnTerminal() ||
         config::AskYesOrNo(absl::StrCat("Save ", Printable(entry), "?"))
             .value_or(false);
}

}  // namespace cordon::cli
