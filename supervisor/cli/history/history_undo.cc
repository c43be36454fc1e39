#include <unistd.h>

#include <cstdio>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "cli/history/history_options.h"
#include "commands/history/read/areas.h"
#include "commands/history/undo/undo.h"
#include "commands/history/undo/undo_record.h"
#include "core/base/text.h"

namespace cordon::cli {
namespace {

// Silent while an undo is quick. Then it rewrites one line on a terminal, and
// elsewhere adds a line now and then.
class UndoProgress {
 public:
  ~UndoProgress() {
    if (shown_ && on_terminal_) std::fputs("\r\x1b[K", stderr);
  }

  void Update(size_t done, size_t total) {
    const absl::Time now = absl::Now();
    if (now < next_) return;
    next_ = now + (on_terminal_ ? absl::Milliseconds(100) : absl::Seconds(5));
    shown_ = true;
    std::fprintf(stderr, "%scordon: undoing, %zu of %zu%s",
                 on_terminal_ ? "\r" : "", done, total,
                 on_terminal_ ? "" : "\n");
  }

 private:
  const bool on_terminal_ = isatty(STDERR_FILENO) != 0;
  absl::Time next_ = absl::Now() + absl::Milliseconds(500);
  bool shown_ = false;
};

class UndoCommand : public Command {
 public:
  std::vector<Argument> Arguments() override {
    return options_.Arguments(
        {{"-n,--dry-run", &dry_run_, "List what would be done."},
         {"-f,--force", &force_, "Also replace files edited since the run."}});
  }

  absl::StatusOr<int> Run() override {
    ASSIGN_OR_RETURN(journal::NextUndo undo, Choose());
    const journal::Span& span = undo.span;
    ASSIGN_OR_RETURN(std::vector<std::string> paths,
                     options_.ChosenPaths(span));
    if (!paths.empty()) undo.request = {.paths = std::move(paths)};
    if (force_) {
      undo.request.later_edits = journal::UndoRequest::LaterEdits::kOverwrite;
    }
    Announce(undo);
    journal::UndoResult result;
    if (dry_run_) {
      ASSIGN_OR_RETURN(result, PreviewUndo(span, undo.request));
      ListChanges(result, span);
    } else {
      UndoProgress progress;
      ASSIGN_OR_RETURN(result, Undo(span, undo.request,
                                    [&progress](size_t done, size_t total) {
                                      progress.Update(done, total);
                                    }));
    }
    if (result.span_changed_nothing) {
      SayNothingChanged(span);
      return 0;
    }
    ReportDone(result, span);
    std::fflush(stdout);
    ReportLeft(result, span);
    return result.left.empty() ? 0 : 1;
  }

 private:
  using ChangeKind = journal::UndoResult::Change::Kind;
  using Meaning = journal::NextUndo::Meaning;

  absl::StatusOr<journal::NextUndo> Choose() const {
    ASSIGN_OR_RETURN(std::optional<journal::Span> span, options_.NamedSpan());
    if (span) return journal::NextUndo{Meaning::kTakeBack, *std::move(span)};
    ASSIGN_OR_RETURN(const Project project, FindProject(options_.workspace()));
    return journal::FindNextUndo(project.dirs, project.workspace);
  }

  static void Announce(const journal::NextUndo& undo) {
    if (undo.meaning == Meaning::kReverseUndo) {
      PrintHistoryLine(
          "the latest run is an undo, so this reverses it; to go further back, "
          "name a run, a task or a checkpoint");
    } else if (undo.meaning == Meaning::kFinishUndo) {
      PrintHistoryLine("the last undo was interrupted, so this finishes it");
    } else if (undo.meaning == Meaning::kContinueUndo) {
      PrintHistoryLine("the last undo took back only a part, so this goes on");
    }
    std::fflush(stdout);
  }

  static void ListChanges(const journal::UndoResult& result,
                          const journal::Span& span) {
    for (const journal::UndoResult::Change& change : result.changes) {
      PrintHistoryLine(absl::StrCat(
          change.kind == ChangeKind::kRemoved ? "  remove   " : "  restore  ",
          journal::ShownPath(change.path, span.workspace)));
    }
  }

  void ReportDone(const journal::UndoResult& result,
                  const journal::Span& span) const {
    std::string line = Describe(span);
    if (result.changes.empty()) {
      line += result.left.empty() ? ": all is as it was before"
                                  : ": nothing taken back";
    } else {
      absl::StrAppend(&line, dry_run_ ? ": would restore " : ": restored ",
                      Counted(result.Count(ChangeKind::kRestored), "path"),
                      dry_run_ ? " and remove " : " and removed ",
                      result.Count(ChangeKind::kRemoved));
    }
    if (result.discarded > 0) {
      line +=
          "; what it replaced could not all be kept, so this cannot be "
          "wholly reversed";
    } else if (!result.undo_id.empty()) {
      absl::StrAppend(&line, "; `cordon undo ", ShortRunId(result.undo_id),
                      "` reverses this");
    }
    PrintHistoryLine(line);
  }

  void ReportLeft(const journal::UndoResult& result,
                  const journal::Span& span) const {
    for (const journal::UndoResult::Left& left : result.left) {
      Say(absl::StrCat(dry_run_ ? "would leave " : "left ",
                       journal::ShownPath(left.path, span.workspace), ": ",
                       left.reason));
    }
    if (result.force_would_help && !force_) {
      Say(absl::StrCat("`cordon undo --force ", ShellJoin(UndoArguments(span)),
                       "` replaces later edits too, and can itself be undone"));
    }
  }

  SpanOptions options_{"--to", SpanOptions::Paths::kOptional};
  bool dry_run_ = false;
  bool force_ = false;
};

}  // namespace

CommandInfo UndoCommandInfo() {
  return {
      "undo",
      "Take back what a run or a task did to files.",
      {"cordon undo", "cordon undo --to tests-pass",
       "cordon undo --dry-run --task last", "cordon undo 3f9a21c4 src/main.c"},
      Make<UndoCommand>};
}

}  // namespace cordon::cli
