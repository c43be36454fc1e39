#include "commands/history/read/span.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "commands/history/read/journal_file.h"
#include "commands/history/retention.h"
#include "commands/history/undo/undo_record.h"
#include "commands/records/run_query.h"
#include "core/base/text.h"

namespace cordon::journal {
namespace {

constexpr size_t kShownTitleBytes = 60;

std::string Shortened(std::string text) {
  if (text.size() <= kShownTitleBytes) return text;
  size_t size = kShownTitleBytes;
  while (size > 0 && (text[size] & 0xc0) == 0x80) --size;  // Not within UTF-8.
  return text.substr(0, size) + "...";
}

// A confined program must not be able to take over a label of the user's, or
// another checkpoint's id.
const Checkpoint* FindCheckpoint(const std::vector<Checkpoint>& checkpoints,
                                 const std::string& name) {
  const Checkpoint* best = nullptr;
  int best_rank = 0;
  for (const Checkpoint& each : checkpoints) {
    int rank = name == kLatest ? 2 : 0;
    if (each.label == name && !name.empty()) {
      rank = std::max(rank, each.source == Checkpoint::Source::kUser ? 3 : 1);
    }
    if (each.id == name) rank = 4;
    if (rank > 0 && rank >= best_rank) {
      best = &each;
      best_rank = rank;
    }
  }
  return best;
}

}  // namespace

absl::StatusOr<Span> SpanOfRun(const UserDirs& dirs,
                               const std::string& workspace, RunInfo run) {
  if (run.workspace.empty()) run.workspace = workspace;  // Its record is torn.
  if (!workspace.empty() && workspace != run.current_workspace()) {
    ASSIGN_OR_RETURN(run, FindRun(dirs, workspace, run.id));
  }
  Span span = {.id = run.id,
               .dirs = dirs,
               .workspace = run.current_workspace(),
               .runs = {run}};
  if (const std::optional<UndoRecord> undo = ReadUndoRecord(run)) {
    RETURN_IF_ERROR(VisitRuns(
        dirs, {.workspace = span.workspace, .before = run.id},
        [&](const RunInfo& earlier) {
          const std::optional<UndoRecord> other = ReadUndoRecord(earlier);
          if (!other || other->id != undo->id || earlier.ended) return false;
          span.runs.insert(span.runs.begin(), earlier);
          return true;
        }));
  }
  return span;
}

absl::StatusOr<Span> SpanOfLatestWork(const UserDirs& dirs,
                                      const std::string& workspace) {
  ASSIGN_OR_RETURN(RunInfo latest, FindRun(dirs, workspace, ""));
  if (ReadUndoRecord(latest)) {
    RETURN_IF_ERROR(VisitRuns(dirs, {.workspace = workspace},
                              [&latest](const RunInfo& run) {
                                if (ReadUndoRecord(run)) return true;
                                if (LastChangeNs(run) > LastChangeNs(latest))
                                  latest = run;
                                return false;
                              }));
  }
  return SpanOfRun(dirs, workspace, std::move(latest));
}

absl::StatusOr<Span> SpanOfTask(const UserDirs& dirs,
                                const std::string& workspace,
                                const std::string& task) {
  if (task.empty()) return absl::InvalidArgumentError("the task has no name");
  absl::StatusOr<TaskInfo> found = FindTask(dirs, workspace, task);
  if (absl::IsNotFound(found.status()) && task == kLatest) {
    found = FindTask(dirs, workspace, "");
  }
  RETURN_IF_ERROR(found.status());
  return Span{.kind = Span::Kind::kTask,
              .id = found->id,
              .dirs = dirs,
              .workspace = found->runs.back().current_workspace(),
              .runs = std::move(found->runs),
              .label = found->title,
              .has_removed_runs = HasRemovedRuns(dirs, workspace, found->id)};
}

absl::StatusOr<Span> SpanSince(const UserDirs& dirs,
                               const std::string& workspace,
                               const std::string& checkpoint) {
  ASSIGN_OR_RETURN(const std::vector<Checkpoint> checkpoints,
                   ListCheckpoints(dirs, workspace));
  const Checkpoint* found = FindCheckpoint(checkpoints, checkpoint);
  if (found == nullptr) {
    return absl::NotFoundError(
        absl::StrCat(workspace, " has no checkpoint ", ShellQuote(checkpoint),
                     "; `cordon checkpoints` lists them"));
  }
  Span span = {
      .kind = Span::Kind::kSinceCheckpoint,
      .id = found->id,
      .dirs = dirs,
      .workspace = workspace,
      .since_ns = found->time_ns,
      .label = found->label,
      .has_removed_runs = found->time_ns < RemovedUntilNs(dirs, workspace)};
  RETURN_IF_ERROR(
      VisitRuns(dirs, {.workspace = workspace}, [&span](const RunInfo& run) {
        if (LastChangeNs(run) >= span.since_ns) span.runs.push_back(run);
        return true;
      }));
  std::reverse(span.runs.begin(), span.runs.end());
  return span;
}

absl::StatusOr<std::vector<Checkpoint>> UsableCheckpoints(
    const UserDirs& dirs, const std::string& workspace) {
  ASSIGN_OR_RETURN(std::vector<Checkpoint> checkpoints,
                   ListCheckpoints(dirs, workspace));
  std::erase_if(checkpoints, [until = RemovedUntilNs(dirs, workspace)](
                                 const Checkpoint& checkpoint) {
    return checkpoint.time_ns < until;
  });
  return checkpoints;
}

std::vector<std::string> UndoArguments(const Span& span) {
  if (span.kind == Span::Kind::kRun) return {ShortRunId(span.id)};
  return {span.kind == Span::Kind::kTask ? "--task" : "--to", span.id};
}

std::string RunTitle(const RunInfo& run) {
  return Shortened(run.label.empty() ? ShellJoin(run.command) : run.label);
}

std::string Describe(const Span& span) {
  if (span.kind == Span::Kind::kRun) {
    return absl::StrCat("run ", ShortRunId(span.id), " (",
                        RunTitle(span.runs.back()), ")");
  }
  const std::string label = Shortened(span.label);
  if (span.kind == Span::Kind::kTask) {
    return absl::StrCat("task ", span.id, " (", label,
                        label.empty() ? "" : "; ",
                        Counted(span.runs.size(), "run"), ")");
  }
  return absl::StrCat("since checkpoint ", span.id,
                      label.empty() ? "" : absl::StrCat(" (", label, ")"));
}

}  // namespace cordon::journal
