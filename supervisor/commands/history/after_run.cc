#include "commands/history/after_run.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "commands/history/report/diff.h"
#include "commands/history/retention.h"
#include "commands/records/run_query.h"
#include "core/base/files.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/git/stored_contents.h"
#include "core/journal/format/store.h"

namespace cordon::journal {
namespace {

constexpr size_t kMaxCheckedForEdits = 64;
constexpr size_t kMaxNamedEdits = 3;
// Reading more would keep the user from their prompt.
constexpr uint64_t kMaxSummarisedJournalBytes = 32 << 20;
constexpr size_t kMaxRunsCollectedInForeground = 300;

// Files that git replaced although it holds no copy of them.
std::vector<std::string> DiscardedEdits(Diff& diff) {
  std::vector<const NameHistory*> replaced;
  for (const FileDiff& file : diff.files()) {
    if (file.area == Area::kWork && file.name->actor == Actor::kGit &&
        file.destroys_users_file()) {
      replaced.push_back(file.name);
    }
  }
  // A checkout may replace thousands, and an edit is among the newest.
  std::sort(replaced.begin(), replaced.end(),
            [](const NameHistory* a, const NameHistory* b) {
              return a->first.entry.info.modified_ns >
                     b->first.entry.info.modified_ns;
            });
  replaced.resize(std::min(replaced.size(), kMaxCheckedForEdits));
  std::vector<std::string> paths;
  for (const NameHistory* name : replaced) {
    const ErrnoOr<UniqueFd> old =
        diff.contents().OpenBefore(*name, Contents::Search::kSpan);
    if (old.ok() &&
        git::FindStored(name->path, old->get()) == git::Stored::kNo) {
      paths.push_back(ShownPath(name->path, diff.history().span().workspace));
    }
  }
  std::sort(paths.begin(), paths.end());
  return paths;
}

void CollectDue(const UserDirs& dirs, bool is_on_terminal) {
  // The run itself went well, and `cordon gc` shows what is wrong.
  if (CountRuns(dirs, {}).value_or(0) > kMaxRunsCollectedInForeground) {
    if (fork() != 0) return;
    setsid();
    DetachStdio();
    closefrom(STDERR_FILENO + 1);
    CollectGarbage(dirs, Retention(), Collecting::kForReal).IgnoreError();
    _exit(0);
  }
  const absl::StatusOr<Collected> collected =
      CollectGarbage(dirs, Retention(), Collecting::kForReal);
  if (is_on_terminal && collected.ok() && collected->spared_runs > 0) {
    Say("the store is past its size, but recent runs hold the only copies of "
        "some files; each is removed a week after its run, see `cordon gc`");
  }
}

}  // namespace

std::string SummaryLine(const UserDirs& dirs, const RunInfo& run) {
  const std::string advice =
      absl::StrCat("; `cordon undo ", ShortRunId(run.id), "` takes it back");
  const ErrnoOr<FileInfo> journal =
      StatAt(AT_FDCWD, JoinPath(run.directory, kJournalName));
  if (!journal.ok()) return "";
  if (journal->size > kMaxSummarisedJournalBytes) {
    return "this run changed a great many files" + advice;
  }
  absl::StatusOr<Diff> diff = Diff::Of(
      {.id = run.id, .dirs = dirs, .workspace = run.workspace, .runs = {run}});
  if (!diff.ok()) return "";
  const Tally tally = diff->Count();
  const size_t changed = tally.modified + tally.deleted + tally.moved;
  if (changed == 0) return "";
  std::string line =
      absl::StrCat("this run changed ", Counted(changed, "existing file"));
  if (tally.deleted > 0)
    absl::StrAppend(&line, " (", tally.deleted, " deleted)");
  std::vector<std::string> edits = DiscardedEdits(*diff);
  if (edits.size() > kMaxNamedEdits) {
    const size_t more = edits.size() - kMaxNamedEdits;
    edits.resize(kMaxNamedEdits);
    absl::StrAppend(&edits.back(), " and ", more, " more");
  }
  if (!edits.empty()) {
    absl::StrAppend(&line, ", and git threw away uncommitted edits to ",
                    absl::StrJoin(edits, ", "));
  }
  return line + advice;
}

void AfterRun(const UserDirs& dirs, const RunInfo& run) {
  const bool is_on_terminal = isatty(STDERR_FILENO) != 0;
  if (is_on_terminal) {
    if (const std::string line = SummaryLine(dirs, run); !line.empty())
      Say(line);
  }
  TrimOutput(dirs, run);
  if (ClaimDueCollection(dirs)) CollectDue(dirs, is_on_terminal);
}

}  // namespace cordon::journal
