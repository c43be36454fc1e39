#include <algorithm>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "commands/history/report/diff.h"
#include "commands/history/undo/undo_record.h"
#include "commands/records/run_query.h"
#include "commands/watch/control_client.h"
#include "core/base/text.h"
#include "ui/api.h"

namespace cordon::ui {
namespace {

constexpr size_t kRunsPerPage = 50;
constexpr size_t kRunsSearchedForProjects = 2000;

// Pages ask again whenever anything happens, and a run that has ended stays as
// it is.
absl::StatusOr<journal::Tally> CachedTally(const UserDirs& dirs,
                                           const RunInfo& run) {
  static std::mutex mutex;
  static auto& tallies = *new std::map<std::string, journal::Tally>;
  const std::lock_guard lock(mutex);
  if (const auto found = tallies.find(run.id); found != tallies.end()) {
    return found->second;
  }
  ASSIGN_OR_RETURN(const journal::Tally tally, journal::TallyRun(dirs, run));
  if (run.ended) tallies[run.id] = tally;
  return tally;
}

}  // namespace

Json RunJson(const RunInfo& run) {
  Json json = {{"id", run.id},
               {"short_id", ShortRunId(run.id)},
               {"workspace", run.current_workspace()},
               {"command", Printable(ShellJoin(run.command))},
               {"title", run.label.empty() ? Printable(ShellJoin(run.command))
                                           : Printable(run.label)},
               {"task", run.task},
               {"agent", run.agent},
               {"task_title", run.task_title},
               {"backend", run.backend},
               {"live", !run.ended && IsLive(run)},
               {"is_undo", journal::ReadUndoRecord(run).has_value()},
               {"started", FormatTimestamp(run.started)}};
  if (run.ended) json["ended"] = FormatTimestamp(*run.ended);
  if (run.exit_status) json["exit_status"] = *run.exit_status;
  return json;
}

Json RunWithCounts(const Site& site, const RunInfo& run) {
  Json json = RunJson(run);
  const absl::StatusOr<journal::Tally> tally = CachedTally(site.dirs, run);
  json["changed"] = tally.ok() && !tally->empty();
  json["summary"] =
      tally.ok() ? tally->Describe() : std::string(tally.status().message());
  const CallCount count = site.counter->Count(run).total;
  json["calls"] = count.calls;
  json["refused"] = count.refused;
  return json;
}

Json RunsJson(const Site& site, const std::vector<RunInfo>& runs) {
  Json listed = Json::array();
  if (runs.empty()) return listed;
  // Whatever undid one of them came later.
  std::vector<RunInfo> since =
      QueryRuns(site.dirs, {.workspace = runs.back().current_workspace(),
                            .after = runs.back().id})
          .value_or(std::vector<RunInfo>());
  since.push_back(runs.back());
  const auto undone = journal::FindUndoneRuns(site.dirs, since);
  for (const RunInfo& run : runs) {
    listed.push_back(RunWithCounts(site, run));
    if (const auto found = undone.find(run.id); found != undone.end()) {
      listed.back()["undone_by"] = found->second;
    }
  }
  return listed;
}

Json CheckpointJson(const journal::Checkpoint& checkpoint) {
  return {{"id", checkpoint.id},
          {"label", checkpoint.label},
          {"source", std::string(SourceName(checkpoint.source))},
          {"task", checkpoint.task},
          {"run", checkpoint.run},
          {"time", FormatTimestamp(absl::FromUnixNanos(checkpoint.time_ns))}};
}

Reply GetProjects(const ApiCall& call) {
  const UserDirs& dirs = call.site.dirs;
  std::map<std::string, size_t> counts = {{call.site.workspace, 0}};
  RETURN_IF_ERROR(VisitRuns(dirs, {.limit = kRunsSearchedForProjects},
                            [&counts](const RunInfo& run) {
                              counts.try_emplace(run.workspace);
                              return true;
                            }));
  for (auto& [workspace, count] : counts) {
    ASSIGN_OR_RETURN(count, CountRuns(dirs, {.workspace = workspace}));
  }
  return Json{
      {"home", dirs.home}, {"current", call.site.workspace}, {"runs", counts}};
}

Reply GetRuns(const ApiCall& call) {
  const UserDirs& dirs = call.site.dirs;
  RunQuery query = {.workspace = call.Project(),
                    .before = call.arguments.Text("before")};
  ASSIGN_OR_RETURN(const size_t count, CountRuns(dirs, query));
  query.limit =
      kRunsPerPage *
      std::max<int64_t>(call.arguments.Number("pages").value_or(1), 1);
  ASSIGN_OR_RETURN(const std::vector<RunInfo> runs, QueryRuns(dirs, query));
  const size_t earlier = count - std::min(count, query.limit);
  // Those that an agent or a terminal adds belong to their task or run.
  Json marks = Json::array();
  ASSIGN_OR_RETURN(const auto checkpoints,
                   journal::ListCheckpoints(dirs, call.Project()));
  for (const journal::Checkpoint& checkpoint : checkpoints) {
    if (checkpoint.source == journal::Checkpoint::Source::kUser &&
        (earlier == 0 || runs.empty() ||
         absl::FromUnixNanos(checkpoint.time_ns) > runs.back().started)) {
      marks.push_back(CheckpointJson(checkpoint));
    }
  }
  return Json{{"runs", RunsJson(call.site, runs)},
              {"earlier", earlier},
              {"checkpoints", marks}};
}

Reply FindOneRun(const ApiCall& call) {
  ASSIGN_OR_RETURN(const RunInfo run,
                   FindRun(call.site.dirs, "", call.arguments.Text("run")));
  return RunJson(run);
}

Reply AddOneCheckpoint(const ApiCall& call) {
  ASSIGN_OR_RETURN(
      const journal::Checkpoint added,
      journal::AddCheckpoint(call.site.dirs, call.Project(),
                             {.label = call.arguments.Text("label")}));
  return CheckpointJson(added);
}

Reply AnswerHeldCall(const ApiCall& call) {
  const std::optional<Answer> answer =
      AnswerNamed(call.arguments.Text("answer"));
  if (!answer) {
    return absl::InvalidArgumentError(
        "the answer must be no, once, command, folder, similar, run or "
        "project");
  }
  RETURN_IF_ERROR(
      AnswerQuestion(call.site.dirs, call.arguments.Text("id"), *answer));
  return Json::object();
}

}  // namespace cordon::ui
