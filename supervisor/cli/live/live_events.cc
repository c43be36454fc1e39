// `cordon log` and `cordon watch`.

#include "cli/live/live_events.h"

#include <unistd.h>

#include <cstdio>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "commands/domains/domain_edit.h"
#include "commands/records/log_reader.h"
#include "commands/records/run_query.h"
#include "commands/watch/control_client.h"
#include "commands/watch/event_feed.h"
#include "commands/watch/event_filter.h"
#include "commands/watch/watch_screen.h"
#include "config/load.h"
#include "core/base/colour.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/events/run_store.h"

namespace cordon::cli {
namespace {

// What both commands share: the filters, and printing a line for each event.
class EventCommand : public Command {
 protected:
  enum class Runs { kOne, kMany };

  std::vector<Argument> FilterArguments() {
    return {{"--run", &run_,
             "Only this run: its id, or the start or end of it.", "RUN"},
            {"--op", &ops_, "Only this kind of operation.", "", OpNames()},
            {"--denied", &denied_, "Only refusals."},
            {"--json", &json_, "One JSON object a line."}};
  }

  EventFilter MakeFilter(const std::string& run_id) const {
    EventFilter filter = {.run = run_id};
    for (const std::string& name : ops_) filter.ops.push_back(*OpNamed(name));
    if (denied_) filter.verdict = Outcome::kDeny;
    return filter;
  }

  void Print(const Event& event, Runs runs) const {
    std::string line;
    if (json_) {
      AppendJsonLine(line, event);
    } else {
      const bool red = coloured_ && event.verdict == Outcome::kDeny;
      line = absl::StrCat(
          runs == Runs::kMany ? Printable(ShortRunId(event.run)) + " " : "",
          red ? "\x1b[31m" : "", Describe(event), red ? "\x1b[0m\n" : "\n");
    }
    std::fputs(line.c_str(), stdout);
  }

  // Until the run ends, or for many runs, for ever.
  absl::StatusOr<int> Stream(EventFeed feed, const EventFilter& filter,
                             Runs runs) const {
    while (runs == Runs::kMany || feed.run_count() > 0) {
      const EventFeed::Batch batch = feed.Next(absl::InfiniteDuration());
      for (const auto& [run, count] : batch.missed) {
        Say(absl::StrCat("missed ", Counted(count, "event"), "; `cordon log ",
                         run, "` has them all"));
      }
      for (const Event& event : batch.events) {
        if (filter.Matches(event)) Print(event, runs);
      }
      if (std::fflush(stdout) != 0) return ErrnoError("stdout");
      for (const std::string& damage : batch.damage) Say(damage);
      for (const std::string& problem : batch.problems) {
        if (runs == Runs::kOne) return absl::DataLossError(problem);
        Say(problem);
      }
    }
    return 0;
  }

  std::string run_;
  bool json_ = false;

 private:
  std::vector<std::string> ops_;
  bool denied_ = false;
  const bool coloured_ = isatty(STDOUT_FILENO) != 0 && ShouldUseColour();
};

class LogCommand final : public EventCommand {
 public:
  std::vector<Argument> Arguments() override {
    std::vector<Argument> arguments = FilterArguments();
    arguments.insert(
        arguments.end(),
        {{"RUN", &run_, "The run. Default: the workspace's latest."},
         {"--task", &task_, "All runs of this task; `last` is the latest.",
          "ID"},
         {"-f,--follow", &follow_, "Go on printing until the run ends."},
         {"--workspace", &workspace_,
          "The project. Default: the git top level, else the current "
          "directory.",
          "DIR"}});
    return arguments;
  }

  absl::StatusOr<int> Run() override {
    ASSIGN_OR_RETURN(const UserDirs dirs, FindUserDirsOutsideRun());
    ASSIGN_OR_RETURN(const std::string directory, CurrentDirectory());
    ASSIGN_OR_RETURN(const std::string workspace,
                     config::FindWorkspace(workspace_, directory, dirs.home));
    if (task_.empty()) {
      ASSIGN_OR_RETURN(const RunInfo run, FindRun(dirs, workspace, run_));
      if (follow_) {
        return Stream(EventFeed::OfRun(run), MakeFilter(run.id), Runs::kOne);
      }
      RETURN_IF_ERROR(PrintLog(run, Runs::kOne));
      return 0;
    }
    if (follow_ || !run_.empty()) {
      return absl::InvalidArgumentError(
          "--task goes with neither a run nor --follow");
    }
    ASSIGN_OR_RETURN(const TaskInfo task,
                     FindTask(dirs, workspace, task_ == "last" ? "" : task_));
    for (const RunInfo& run : task.runs) {
      RETURN_IF_ERROR(PrintLog(run, Runs::kMany));
    }
    return 0;
  }

 private:
  absl::Status PrintLog(const RunInfo& run, Runs runs) const {
    const EventFilter filter = MakeFilter(run.id);
    // A live run's last line may be on its way.
    const bool over = !IsLive(run);
    LogReader reader(LogPath(run));
    RETURN_IF_ERROR(reader.ReadToEnd([&](const Event& event) {
      if (filter.Matches(event)) Print(event, runs);
    }));
    if (std::fflush(stdout) != 0) return ErrnoError("stdout");
    const std::string damage = over ? reader.DescribeDamage() : "";
    if (!damage.empty()) Say(damage);
    return absl::OkStatus();
  }

  bool follow_ = false;
  std::string task_;
  std::string workspace_;
};

WatchActions MakeWatchActions(const UserDirs& dirs) {
  return {.answer =
              [&dirs](const std::string& id, Answer answer) {
                return AnswerQuestion(dirs, id, answer);
              },
          .allow_host = [](const std::string& pattern, Level level,
                           const std::string& workspace) -> net::EditReport {
            ASSIGN_OR_RETURN(
                const config::Loaded loaded,
                config::LoadToInspect({.workspace = workspace}, workspace));
            return net::AllowDomain(level, loaded.rules, pattern);
          }};
}

class WatchCommand final : public EventCommand {
 public:
  std::vector<Argument> Arguments() override { return FilterArguments(); }

  absl::StatusOr<int> Run() override {
    ASSIGN_OR_RETURN(const UserDirs dirs, FindUserDirsOutsideRun());
    RunInfo only;
    if (!run_.empty()) {
      ASSIGN_OR_RETURN(only, FindRun(dirs, "", run_));
    }
    const EventFilter filter = MakeFilter(only.id);
    if (!json_ && CanWatchFullScreen()) {
      RETURN_IF_ERROR(
          WatchFullScreen(dirs, WatchState(filter, MakeWatchActions(dirs))));
      return 0;
    }
    if (!run_.empty()) {
      return Stream(EventFeed::OfRun(only), filter, Runs::kOne);
    }
    ASSIGN_OR_RETURN(EventFeed feed, EventFeed::OfAllRuns(dirs));
    return Stream(std::move(feed), filter, Runs::kMany);
  }
};

}  // namespace

absl::StatusOr<UserDirs> FindUserDirsOutsideRun() {
  RETURN_IF_ERROR(CheckOutsideRun());
  return FindUserDirs();
}

CommandInfo LogInfo() {
  return {"log",
          "Show the events of a run or a task.",
          {"cordon log --denied", "cordon log --follow --op connect",
           "cordon log --task last", "cordon log --json | jq -r .target"},
          Make<LogCommand>};
}

CommandInfo WatchInfo() {
  return {"watch",
          "Watch all your runs live, and answer their questions.",
          {"cordon watch", "cordon watch --json --denied"},
          Make<WatchCommand>};
}

}  // namespace cordon::cli
