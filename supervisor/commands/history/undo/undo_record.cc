#include "commands/history/undo/undo_record.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "commands/records/run_query.h"
#include "core/base/text.h"

namespace cordon::journal {
namespace {

// An undo's record has this back end, and as its command
// `cordon undo (RUN | --task ID | --to ID) [--force] PATH...`.
constexpr absl::string_view kUndoBackend = "undo";

// The task that the undo is part of, so that the task's net change follows it.
std::string TaskOf(const Span& span) {
  const std::string& task = span.runs.front().task;
  return std::all_of(span.runs.begin(), span.runs.end(),
                     [&task](const RunInfo& run) { return run.task == task; })
             ? task
             : "";
}

absl::StatusOr<Span> SpanOfRecord(const UserDirs& dirs,
                                  const std::string& workspace,
                                  const UndoRecord& record) {
  if (record.kind == Span::Kind::kTask) {
    return SpanOfTask(dirs, workspace, record.id);
  }
  if (record.kind == Span::Kind::kSinceCheckpoint) {
    return SpanSince(dirs, workspace, record.id);
  }
  ASSIGN_OR_RETURN(RunInfo run, FindRun(dirs, workspace, record.id));
  return SpanOfRun(dirs, workspace, std::move(run));
}

}  // namespace

RunInfo DescribeUndo(const Span& span, const UndoRequest& request) {
  RunInfo undo = {.workspace = span.workspace,
                  .command = {"cordon", "undo"},
                  .task = TaskOf(span),
                  .backend = std::string(kUndoBackend)};
  const std::vector<std::string> words = UndoArguments(span);
  undo.label = absl::StrCat("cordon undo ", ShellJoin(words));
  if (span.kind != Span::Kind::kRun) undo.command.push_back(words.front());
  undo.command.push_back(span.id);
  if (request.later_edits == UndoRequest::LaterEdits::kOverwrite) {
    undo.command.emplace_back("--force");
  }
  undo.command.insert(undo.command.end(), request.paths.begin(),
                      request.paths.end());
  return undo;
}

std::optional<UndoRecord> ReadUndoRecord(const RunInfo& run) {
  const std::vector<std::string>& words = run.command;
  if (run.backend != kUndoBackend || words.size() < 3) return std::nullopt;
  UndoRecord record = {Span::Kind::kRun};
  if (words[2] == "--task") record.kind = Span::Kind::kTask;
  if (words[2] == "--to") record.kind = Span::Kind::kSinceCheckpoint;
  size_t at = record.kind == Span::Kind::kRun ? 2 : 3;
  if (at == words.size()) return std::nullopt;
  record.id = words[at];
  while (++at < words.size()) {
    if (words[at] == "--force") {
      record.request.later_edits = UndoRequest::LaterEdits::kOverwrite;
    } else {
      record.request.paths.push_back(words[at]);
    }
  }
  return record;
}

absl::StatusOr<std::vector<RunInfo>> InterruptedUndos(const Span& span) {
  std::vector<RunInfo> undos;
  // The other kinds of span take in their undos anyway.
  if (span.kind != Span::Kind::kRun) return undos;
  RETURN_IF_ERROR(
      VisitRuns(span.dirs, {.workspace = span.workspace, .after = span.id},
                [&](const RunInfo& run) {
                  const std::optional<UndoRecord> record = ReadUndoRecord(run);
                  if (!record || record->id != span.id) return true;
                  if (!run.ended) undos.insert(undos.begin(), run);
                  return !run.ended;
                }));
  return undos;
}

absl::StatusOr<NextUndo> FindNextUndo(const UserDirs& dirs,
                                      const std::string& workspace) {
  ASSIGN_OR_RETURN(const RunInfo latest, FindRun(dirs, workspace, ""));
  const std::optional<UndoRecord> record = ReadUndoRecord(latest);
  if (!record || (latest.exit_status == 0 && record->request.paths.empty())) {
    ASSIGN_OR_RETURN(Span span, SpanOfRun(dirs, workspace, latest));
    return NextUndo{
        record ? NextUndo::Meaning::kReverseUndo : NextUndo::Meaning::kTakeBack,
        std::move(span)};
  }
  ASSIGN_OR_RETURN(Span span, SpanOfRecord(dirs, workspace, *record));
  if (latest.ended) {
    return NextUndo{NextUndo::Meaning::kContinueUndo, std::move(span)};
  }
  return NextUndo{NextUndo::Meaning::kFinishUndo, std::move(span),
                  record->request};
}

absl::flat_hash_map<std::string, std::string> FindUndoneRuns(
    const UserDirs& dirs, const std::vector<RunInfo>& runs) {
  absl::flat_hash_map<std::string, std::string> undone;
  for (auto undo = runs.begin(); undo != runs.end(); ++undo) {
    const std::optional<UndoRecord> record = ReadUndoRecord(*undo);
    if (!record || undo->exit_status != 0 || !record->request.paths.empty() ||
        undone.contains(undo->id)) {
      continue;
    }
    absl::Time since = absl::InfiniteFuture();
    if (record->kind == Span::Kind::kSinceCheckpoint) {
      for (const Checkpoint& checkpoint :
           ListCheckpoints(dirs, undo->current_workspace())
               .value_or(std::vector<Checkpoint>())) {
        if (checkpoint.id == record->id) {
          since = absl::FromUnixNanos(checkpoint.time_ns);
        }
      }
    }
    for (auto run = undo + 1; run != runs.end(); ++run) {
      if (run->id == record->id || run->started >= since ||
          (record->kind == Span::Kind::kTask && run->task == record->id)) {
        undone.try_emplace(run->id, undo->id);
      }
    }
  }
  return undone;
}

}  // namespace cordon::journal
