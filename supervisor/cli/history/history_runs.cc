#include <algorithm>
#include <cstdio>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/time/time.h"
#include "cli/history/history_options.h"
#include "commands/history/report/diff.h"
#include "commands/history/undo/undo_record.h"
#include "commands/records/run_query.h"
#include "core/base/text.h"
#include "core/events/json_record.h"

namespace cordon::cli {
namespace {

constexpr size_t kDefaultListedRuns = 20;

std::string StateOfRun(const RunInfo& run) {
  if (run.ended) return "ended";
  return IsLive(run) ? "running" : "killed";
}

class RunsCommand : public Command {
 public:
  std::vector<Argument> Arguments() override {
    return {
        {"--all", &all_, "List the runs of every workspace."},
        {"--task", &task_,
         "List the runs of this task, or of the latest with `last`.", "ID"},
        {"--workspace", &workspace_, "List the runs of this project.", "DIR"},
        {"-n,--limit", &limit_,
         "List at most N. Default: 20, and all with --json or --task.", "N"},
        {"--json", &json_, "Print a JSON array."}};
  }

  absl::StatusOr<int> Run() override {
    if (limit_ && *limit_ < 0) {
      return absl::InvalidArgumentError("--limit cannot be negative");
    }
    RunQuery query;
    ASSIGN_OR_RETURN(dirs_, FindUserDirs());
    if (!all_) {
      ASSIGN_OR_RETURN(const Project project, FindProject(workspace_));
      query.workspace = project.workspace;
    }
    if (!task_.empty()) {
      ASSIGN_OR_RETURN(const journal::Span span,
                       journal::SpanOfTask(dirs_, query.workspace, task_));
      query.task = span.id;
      if (!json_) PrintHistoryLine(Describe(span));
    } else if (!json_) {
      query.limit = kDefaultListedRuns;
    }
    if (limit_) query.limit = *limit_;
    ASSIGN_OR_RETURN(const std::vector<RunInfo> runs, QueryRuns(dirs_, query));
    undone_ = journal::FindUndoneRuns(dirs_, runs);
    if (json_) {
      PrintJson(runs);
      return 0;
    }
    ASSIGN_OR_RETURN(const size_t total, CountRuns(dirs_, query));
    if (total == 0) {
      PrintHistoryLine(absl::StrCat("nothing has run", all_ ? "" : " in ",
                                    query.workspace, " yet"));
      return 0;
    }
    PrintTable(runs);
    if (total > query.limit) {
      PrintHistoryLine(absl::StrCat("and ", total - query.limit,
                                    " earlier, which --limit shows"));
    }
    return 0;
  }

 private:
  void AppendAsJson(const RunInfo& run, std::string& out) const {
    RecordWriter record(out, 1);
    record.Text("id", run.id)
        .Text("workspace", run.workspace)
        .BytesList("command", run.command)
        .TextIfAny("label", run.label)
        .TextIfAny("task", run.task)
        .TextIfAny("agent", run.agent)
        .TextIfAny("task_title", run.task_title)
        .Text("backend", run.backend)
        .Text("state", StateOfRun(run))
        .Time("started", run.started);
    if (run.ended) record.Time("ended", *run.ended);
    if (run.exit_status) record.Number("exit_status", *run.exit_status);
    if (const auto undo = undone_.find(run.id); undo != undone_.end()) {
      record.Text("undone_by", undo->second);
    }
    if (const auto tally = journal::TallyRun(dirs_, run); tally.ok()) {
      const std::pair<absl::string_view, size_t> counts[] = {
          {"created", tally->created}, {"modified", tally->modified},
          {"deleted", tally->deleted}, {"moved", tally->moved},
          {"in_git", tally->in_git},   {"in_output", tally->in_output}};
      for (const auto& [key, count] : counts) {
        record.Number(key, static_cast<int64_t>(count));
      }
    }
    record.End();
  }

  void PrintJson(const std::vector<RunInfo>& runs) const {
    std::string out = "[\n";
    for (const RunInfo& run : runs) {
      if (&run != &runs.front()) out.insert(out.size() - 1, ",");
      AppendAsJson(run, out);
    }
    std::puts((out + "]").c_str());
  }

  void PrintTable(const std::vector<RunInfo>& runs) const {
    static constexpr char kRow[] = "%-8s  %-16s  %-7s  %-34s  %s";
    PrintHistoryLine(
        absl::StrFormat(kRow, "RUN", "STARTED", "EXIT", "FILES", "COMMAND"));
    const std::string* last_task = &task_;
    for (const RunInfo& run : runs) {
      const absl::StatusOr<journal::Tally> tally =
          journal::TallyRun(dirs_, run);
      const bool starts_task =
          task_.empty() && !run.task.empty() && run.task != *last_task;
      last_task = &run.task;
      PrintHistoryLine(absl::StrFormat(
          kRow, ShortRunId(run.id),
          absl::FormatTime("%Y-%m-%d %H:%M", run.started,
                           absl::LocalTimeZone()),
          run.exit_status ? absl::StrCat(*run.exit_status) : StateOfRun(run),
          absl::StrCat(tally.ok() ? tally->Describe() : "unreadable",
                       undone_.contains(run.id) ? " (undone)" : ""),
          absl::StrCat(all_ ? run.workspace + ": " : "", journal::RunTitle(run),
                       starts_task ? "  [task " + run.task + "]" : "")));
    }
  }

  bool all_ = false;
  std::string task_;
  std::string workspace_;
  std::optional<int> limit_;
  bool json_ = false;
  UserDirs dirs_;
  absl::flat_hash_map<std::string, std::string> undone_;
};

}  // namespace

CommandInfo RunsCommandInfo() {
  return {
      "runs",
      "List past runs and what they changed.",
      {"cordon runs", "cordon runs --task last", "cordon runs --all --json"},
      Make<RunsCommand>};
}

}  // namespace cordon::cli
