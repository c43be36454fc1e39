#include "commands/history/undo/undo.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <functional>
#include <memory>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "commands/history/read/history.h"
#include "commands/history/read/journal_file.h"
#include "commands/history/retention.h"
#include "commands/history/undo/make_room.h"
#include "commands/history/undo/plan.h"
#include "commands/history/undo/restore.h"
#include "commands/history/undo/undo_record.h"
#include "core/base/files.h"
#include "core/base/hash.h"
#include "core/base/path.h"
#include "core/events/project_directory.h"
#include "core/journal/format/store.h"
#include "core/journal/hold.h"
#include "core/journal/journal.h"

namespace cordon::journal {
namespace {

bool ChangedItsWorkspace(const RunInfo& run) {
  const JournalFile file = ReadJournalFile(run).value_or(JournalFile());
  absl::string_view rest = file.records;
  for (JournalRecord record; DecodeRecord(rest, record);) {
    if (IsWithin(record.path, run.workspace)) return true;
  }
  return false;
}

// Whether the run changed another folder than the one that has its path now.
// The identity alone does not tell, since overlayfs renews it at the first
// write.
bool WorkedInAnotherFolder(const RunInfo& run) {
  const std::string& workspace = run.current_workspace();
  struct statx now = {};
  return !run.workspace_identity.empty() &&
         run.workspace_identity != WorkspaceIdentity(workspace) &&
         statx(AT_FDCWD, workspace.c_str(), 0, STATX_BTIME, &now) == 0 &&
         absl::FromUnixSeconds(now.stx_btime.tv_sec) +
                 absl::Nanoseconds(now.stx_btime.tv_nsec) >
             absl::FromUnixNanos(LastChangeNs(run)) &&
         ChangedItsWorkspace(run);
}

absl::Status CheckUndoable(const Span& span, const UndoRequest& request) {
  if (span.kind == Span::Kind::kRun && IsLive(span.runs.back())) {
    return absl::FailedPreconditionError(absl::StrCat(
        "run ", ShortRunId(span.id),
        " is still going; undo it when it ends, or go back to a checkpoint "
        "with `cordon undo --to`"));
  }
  if (!span.workspace.empty() && !PathExists(span.workspace)) {
    return absl::FailedPreconditionError(
        absl::StrCat(span.workspace,
                     " is gone; if it was renamed, run undo inside it, and if "
                     "it was removed, make the folder and add --force"));
  }
  if (request.later_edits == UndoRequest::LaterEdits::kKeep &&
      absl::c_any_of(span.runs, WorkedInAnotherFolder)) {
    return absl::FailedPreconditionError(absl::StrCat(
        span.workspace,
        " is a new folder, not the one that was changed; if that was renamed, "
        "run undo inside it, or add --force to put its old files here"));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::unique_ptr<History>> LoadForUndo(Span span) {
  ASSIGN_OR_RETURN(const std::vector<RunInfo> undos, InterruptedUndos(span));
  span.runs.insert(span.runs.end(), undos.begin(), undos.end());
  return History::Load(std::move(span));
}

std::string FingerprintOf(const Plan& plan) {
  uint64_t hash = kFnv1a64OfNothing;
  for (const Step& step : plan.steps) {
    if (step.action == StepAction::kNone) continue;
    hash = Fnv1a64(
        absl::StrCat(step.path(), "\n", static_cast<int>(step.action), " ",
                     step.now.id.inode, " ", step.now.mode, " ",
                     step.now.is_directory() ? 0 : step.now.modified_ns, " ",
                     step.now.is_directory() ? 0 : step.now.size, "\n"),
        hash);
  }
  return absl::StrCat(absl::Hex(hash, absl::kZeroPad16));
}

UndoResult ResultOf(const Plan& plan, const History& history) {
  using Kind = UndoResult::Change::Kind;
  UndoResult result = {.span_changed_nothing = true};
  absl::flat_hash_set<absl::string_view> groups;
  for (const Step& step : plan.steps) {
    const NameHistory& name = *step.name;
    if (name.content != Content::kAgentState &&
        !LookAlike(name.first.entry, name.left.entry)) {
      result.span_changed_nothing = false;
    }
    if (step.acts()) {
      result.changes.push_back({step.path(),
                                step.action == StepAction::kRestore
                                    ? Kind::kRestored
                                    : Kind::kRemoved,
                                step.edited_later || name.users != nullptr ||
                                    (name.left.file != nullptr &&
                                     name.left.file->users != nullptr)});
    }
    if (!step.is_left() && step.caveat == Caveat::kNone) continue;
    result.force_would_help |= step.edited_later || name.users != nullptr ||
                               step.action == StepAction::kEditedBetweenRuns;
    if (step.group.empty()) {
      result.left.push_back({step.path(), WhyLeft(step)});
    } else if (groups.insert(step.group).second) {
      result.left.push_back({step.group, WhyLeft(step)});
    }
  }
  for (const RunInfo& run : history.damaged()) {
    result.left.push_back(
        {JoinPath(run.directory, kKeptFolder),
         "the run's journal is cut short or damaged, so some changes are not "
         "known; any old contents that were kept are in this folder"});
  }
  if (history.span().has_removed_runs) {
    result.left.push_back(
        {history.span().workspace,
         "some of these runs are no longer on record, so their changes stay"});
  }
  result.span_changed_nothing &= result.changes.empty() && result.left.empty();
  return result;
}

}  // namespace

size_t UndoResult::Count(Change::Kind kind) const {
  return std::count_if(
      changes.begin(), changes.end(),
      [kind](const Change& each) { return each.kind == kind; });
}

absl::StatusOr<UndoResult> PreviewUndo(const Span& span,
                                       const UndoRequest& request) {
  RETURN_IF_ERROR(CheckUndoable(span, request));
  ASSIGN_OR_RETURN(const std::unique_ptr<History> history, LoadForUndo(span));
  Plan plan;
  RETURN_IF_ERROR(MakePlan(*history, request, plan));
  UndoResult result = ResultOf(plan, *history);
  result.fingerprint = FingerprintOf(plan);
  return result;
}

absl::StatusOr<UndoResult> Undo(const Span& span, const UndoRequest& request,
                                const Progress& progress) {
  RETURN_IF_ERROR(CheckUndoable(span, request));
  const UniqueFd claim = KeepCollectionAway(span.dirs);
  const absl::StatusOr<ProjectHold> hold =
      ProjectHold::Begin(ProjectDirectory(span.dirs, span.workspace));
  // No run can be live in a project whose directory cannot even be made.
  if (absl::IsUnavailable(hold.status())) return hold.status();
  ASSIGN_OR_RETURN(const std::unique_ptr<History> history, LoadForUndo(span));
  Plan plan;
  RETURN_IF_ERROR(MakePlan(*history, request, plan));
  const std::string fingerprint = FingerprintOf(plan);
  if (!request.fingerprint.empty() && request.fingerprint != fingerprint) {
    return absl::AbortedError(
        "files have changed since that list was made, so nothing was undone");
  }
  const bool has_work = std::any_of(plan.steps.begin(), plan.steps.end(),
                                    std::mem_fn(&Step::acts));
  // One that finishes a killed undo is recorded even if it finds all done.
  const bool finishes = !history->span().runs.empty() &&
                        ReadUndoRecord(history->span().runs.back()) &&
                        !history->span().runs.back().ended;
  if (!has_work && !finishes) return ResultOf(plan, *history);

  size_t discarded = MakeRoom(plan, span.workspace);
  absl::StatusOr<LiveRun> undo =
      LiveRun::Create(span.dirs, DescribeUndo(span, request));
  if (!undo.ok() && request.later_edits == UndoRequest::LaterEdits::kKeep &&
      discarded == 0 && !absl::IsResourceExhausted(undo.status())) {
    return Annotate(undo.status(),
                    "this undo could not be undone (--force goes ahead)");
  }
  // With no record of its own, its journal is one in which every call fails.
  const std::unique_ptr<Journal> journal =
      undo.ok() ? Journal::Open(undo->info(), {.dirs = span.dirs})
                : Journal::Open({.directory = "/dev/null"}, {});
  discarded += Restore(
      plan, *journal,
      undo.ok() ? request.later_edits : UndoRequest::LaterEdits::kOverwrite,
      progress);
  UndoResult result = ResultOf(plan, *history);
  result.discarded = discarded;
  if (undo.ok()) {
    // The files are back either way, and an unfinished journal can be undone.
    journal->Finish().IgnoreError();
    undo->Finish(result.left.empty() ? 0 : 1).IgnoreError();
    result.undo_id = undo->info().id;
  }
  return result;
}

}  // namespace cordon::journal
