// Compares undo with a plain snapshot of the tree, over random histories. The
// property: the tree is exact, or undo names each path that it left; and the
// user's work is never gone.
//
// The journal is driven directly, so a history takes milliseconds. Each runs in
// a child process, as an ordinary user, so that modes matter. UNDO_MODEL_SEEDS,
// as in 1000-101000, chooses other seeds. tests/e2e/undo/model.py does the same
// with real runs, git and SQLite.

#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <ctime>
#include <functional>
#include <iostream>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "commands/history/read/journal_file.h"
#include "commands/history/undo/undo.h"
#include "commands/history/undo/undo_record.h"
#include "commands/records/run_query.h"
#include "core/base/files.h"
#include "gtest/gtest.h"
#include "tests/support/scratch.h"
#include "tests/unit/journal/in_child.h"
#include "tests/unit/journal/model_property.h"
#include "tests/unit/journal/random_changes.h"
#include "tests/unit/journal/recorded_run.h"

namespace cordon::journal {
namespace {

constexpr int kCannotMount = 77;
constexpr unsigned kSeedsByDefault = 200;
constexpr size_t kMostFailures = 50;

void KillSelfIn(int64_t delay_ns) {
  sigevent kill = {.sigev_signo = SIGKILL, .sigev_notify = SIGEV_SIGNAL};
  const itimerspec delay = {.it_value = {0, 1 + delay_ns}};
  timer_t timer = nullptr;
  timer_create(CLOCK_MONOTONIC, &kill, &timer);
  timer_settime(timer, 0, &delay, nullptr);
}

void MountSmallDisk(const std::string& path, const std::string& size) {
  const std::string uid_map = absl::StrCat(geteuid(), " ", geteuid(), " 1");
  const std::string gid_map = absl::StrCat(getegid(), " ", getegid(), " 1");
  const auto put = [](const char* file, const std::string& text) {
    return WriteAll(UniqueFd(open(file, O_WRONLY)).get(), text).ok();
  };
  if (unshare(CLONE_NEWUSER | CLONE_NEWNS) != 0 ||
      !put("/proc/self/setgroups", "deny") ||
      !put("/proc/self/uid_map", uid_map) ||
      !put("/proc/self/gid_map", gid_map) ||
      mount("disk", path.c_str(), "tmpfs", 0, size.c_str()) != 0) {
    _exit(kCannotMount);
  }
}

// One line for each record, with times cut to the second's fraction.
void PrintJournals(const UserDirs& dirs) {
  constexpr const char* kKinds[] = {"", "before", "after", "kept", "end"};
  constexpr int64_t kSecondNs = 1'000'000'000;
  const auto print = [&](const RunInfo& run) {
    std::cout << "journal of " << RunTitle(run) << "\n";
    const JournalFile file = ReadJournalFile(run).value_or(JournalFile());
    absl::string_view rest = file.records;
    for (JournalRecord record; DecodeRecord(rest, record);) {
      const FileInfo& info = record.entry.info;
      std::cout << absl::StrFormat(
          "  %s %s: mode %o inode %d links %d size %d modified %d changed %d "
          "maker %d continuity %d kept %d\n",
          kKinds[static_cast<int>(record.kind)],
          absl::StripPrefix(record.path, run.workspace), info.mode,
          info.id.inode, info.links, info.size, info.modified_ns % kSecondNs,
          info.changed_ns % kSecondNs, record.maker, record.continuity,
          record.kept);
    }
    return true;
  };
  VisitRuns(dirs, {}, print).IgnoreError();
}

class Scenario {
 public:
  Scenario(const std::string& root, unsigned seed)
      : root_(root),
        dirs_{.state = root + "/state"},
        changes_(root, seed),
        workspace_(changes_.workspace()) {}

  void Play() {
    const std::function<void()> kinds[] = {
        [this] { OneRunUndoneAndRedone(); },
        [this] { OneRunUndoneAndRedone(); },
        [this] { Conversation(Editing::kNever); },
        [this] { Conversation(Editing::kNever); },
        [this] { Conversation(Editing::kSometimes); },
        [this] { Conversation(Editing::kSometimes); },
        [this] { KilledRun(); },
        [this] { KilledUndo(); },
        [this] { FullStore(); },
        [this] { FullDisk(); }};
    kinds[Below(std::size(kinds))]();
    if (!testing::Test::HasFailure()) return;
    std::cout << changes_.story();
    PrintJournals(dirs_);
  }

 private:
  enum class Editing { kNever, kSometimes };

  unsigned Below(size_t limit) { return changes_.Below(limit); }

  void OneRunUndoneAndRedone() {
    Populate();
    Run(1 + Below(120));
    const Files after = Snapshot(workspace_);
    ExpectExact(Next(), before_);
    if (after == before_) return;
    ExpectExact(Next(), after);
    ExpectExact(Next(), before_);
  }

  // Several runs of a task, with checkpoints in and between them.
  void Conversation(Editing editing) {
    Populate();
    const unsigned turns = 1 + Below(6);
    const unsigned marked_turn = Below(turns + 2);  // Else the whole task.
    if (marked_turn < turns) letter_ = 'i';
    std::string mark;
    std::vector<std::string> linked;
    std::optional<RecordedRun> run;
    for (unsigned turn = 0; turn < turns; ++turn) {
      if (turn == marked_turn || Below(3) == 0) {
        const std::string id = AddCheckpoint(dirs_, workspace_, {}).value().id;
        if (turn == marked_turn) {
          mark = id;
          before_ = Snapshot(workspace_);
          linked = LinkedFromStore(workspace_, before_);
          letter_ = 'R';
          edits_.clear();
        }
      }
      if (!run) run.emplace(dirs_, workspace_, "t", Tracking::kLive);
      ChangeAtRandom(*run, 1 + Below(40));
      if (Below(2) == 0) {
        run->Finish();
        run.reset();
      }
      if (editing == Editing::kSometimes && Below(2) == 0) {
        if (run) run->journal().NoteReleased();
        for (unsigned i = 1 + Below(3); i > 0; --i) EditAsUser();
      }
    }
    // If the run is still alive, going back holds it.
    const Span span = mark.empty() ? SpanOfTask(dirs_, workspace_, "t").value()
                                   : SpanSince(dirs_, workspace_, mark).value();
    if (edits_.empty()) {
      ExpectExact(span, before_, linked);
    } else {
      ExpectExactOrNamed(span, before_, edits_);
    }
    if (!run || !edits_.empty() || mark.empty()) return;
    ChangeAtRandom(*run, Below(40));
    run->Finish();
    ExpectExact(SpanSince(dirs_, workspace_, mark).value(), before_, linked);
  }

  void KilledRun() {
    Populate();
    ASSERT_EQ(InChild([this] {
                RecordedRun run(dirs_, workspace_, "t");
                KillSelfIn(Below(6'000'000));
                ChangeAtRandom(run, 80);
                run.Finish();
                return pause();
              }),
              128 + SIGKILL);
    if (Below(2) == 0) return ExpectExact(Next(), before_);
    // What follows at once still counts as the killed run's.
    if (Below(2) == 0) absl::SleepFor(absl::Milliseconds(50));
    RecordedRun next(dirs_, workspace_, "t");
    ChangeAtRandom(next, Below(40));
    next.Finish();
    ExpectExact(SpanOfTask(dirs_, workspace_, "t").value(), before_);
  }

  void KilledUndo() {
    Populate();
    const Span span = Run(80);
    for (unsigned kills = 1 + Below(2); kills > 0; --kills) {
      const size_t step = 1 + Below(8);
      const int64_t delay_ns = Below(300'000);
      InChild([&] {
        const auto progress = [&](size_t done, size_t) {
          if (done == step) KillSelfIn(delay_ns);
        };
        return Undo(span, {}, progress).ok() ? 0 : 1;
      });
    }
    const NextUndo next = FindNextUndo(dirs_, workspace_).value();
    ExpectExact(
        next.meaning == NextUndo::Meaning::kFinishUndo ? next.span : span,
        before_);
  }

  // The store is on another file system, so nothing is kept by a link.
  void FullStore() {
    mkdir(dirs_.state.c_str(), 0700);
    MountSmallDisk(dirs_.state, absl::StrCat("size=", 24 + 4 * Below(10), "k"));
    Populate();
    Run(120);
    ASSERT_EQ(mount("", dirs_.state.c_str(), "", MS_REMOUNT, "size=16m"), 0);
    ExpectExactOrNamed(Next(), before_, edits_);
  }

  // The run fills the disk that also holds the store.
  void FullDisk() {
    MountSmallDisk(root_, "size=2m");
    Populate();
    {
      RecordedRun run(dirs_, workspace_);
      ChangeAtRandom(run, Below(60));
      run.Write("filler", std::string(2 << 20, 'R'));
      run.Finish();
    }
    ExpectExact(Next(), before_);
  }

  void Populate() {
    changes_.Populate();
    before_ = Snapshot(workspace_);
  }

  Span Run(unsigned changes) {
    RecordedRun run(dirs_, workspace_);
    ChangeAtRandom(run, changes);
    run.Finish();
    return SpanOfRun(dirs_, "", run.info()).value();
  }

  Span Next() { return FindNextUndo(dirs_, workspace_).value().span; }

  void ChangeAtRandom(RecordedRun& run, unsigned count) {
    changes_.ChangeAsRun(run, count, letter_);
  }

  void EditAsUser() {
    if (const auto edit = changes_.EditAsUser()) edits_.push_back(*edit);
  }

  const std::string root_;
  const UserDirs dirs_;
  RandomChanges changes_;
  const std::string workspace_;
  Files before_;
  char letter_ = 'R';               // Marks what runs write within the span.
  std::vector<std::string> edits_;  // The user's, within the span.
};

TEST(UndoModel, TheTreeIsExactOrUndoSaysWhatItLeft) {
  unsigned first = 0;
  unsigned end = kSeedsByDefault;
  // NOLINTNEXTLINE(cert-err34-c): a developer's own setting.
  std::sscanf(GetEnv("UNDO_MODEL_SEEDS").c_str(), "%u-%u", &first, &end);
  unsigned skipped = 0;
  std::vector<unsigned> failed;
  for (unsigned seed = first; seed < end && failed.size() < kMostFailures;
       ++seed) {
    const test::ScratchDirectory scratch;
    const int status = AsOrdinaryUser(
        scratch.path(), [&] { Scenario(scratch.path(), seed).Play(); });
    skipped += status == kCannotMount ? 1 : 0;
    if (status == 0 || status == kCannotMount) continue;
    std::cout << "That was seed " << seed << ".\n";
    failed.push_back(seed);
  }
  ASSERT_EQ(failed, std::vector<unsigned>());
  if (skipped > 0) GTEST_SKIP() << skipped << " seeds need user namespaces";
}

}  // namespace
}  // namespace cordon::journal
