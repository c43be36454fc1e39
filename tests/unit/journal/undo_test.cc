#include "commands/history/undo/undo.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fstream>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "commands/history/after_run.h"
#include "commands/history/report/diff.h"
#include "commands/history/undo/undo_record.h"
#include "core/base/files.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/unit/journal/history_test.h"
#include "tests/unit/journal/in_child.h"
#include "tests/unit/journal/recorded_run.h"

namespace cordon::journal {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class UndoTest : public HistoryTest {};

TEST_F(UndoTest, LeavesLaterEditsUnlessForced) {
  const RunInfo run = Record([](RecordedRun& run) {
    for (const char* path : {"a", "b", "new"}) run.Write(path, "1\n");
    run.Remove("d/f");
  });
  Shell("cp -p b t; echo 2 >b; touch -r t b; echo 3 >>new; echo 4 >d/f");
  EXPECT_THAT(TakeBack(run), ElementsAre("b", "d/f", "new"));
  EXPECT_EQ(Shell("cat a b new d/f"), "a\n2\n1\n3\n4\n");
  EXPECT_EQ(FindNextUndo(dirs_, workspace_)->span.id, run.id);

  EXPECT_THAT(TakeBack(run, Forced()), IsEmpty());
  EXPECT_EQ(Shell("cat b d/f; test ! -e new"), "b\nf\n");
  EXPECT_THAT(TakeBack(FindNextUndo(dirs_, workspace_)->span), IsEmpty());
  EXPECT_EQ(Shell("cat b new d/f"), "2\n1\n3\n4\n");
}

TEST_F(UndoTest, TakesRunsBackOneAfterAnother) {
  const RunInfo first = Record([](RecordedRun& run) { run.Write("a", "1\n"); });
  const RunInfo second =
      Record([](RecordedRun& run) { run.Write("a", "2\n"); });
  EXPECT_THAT(TakeBack(first), ElementsAre("a"));
  EXPECT_THAT(TakeBack(second), IsEmpty());
  EXPECT_THAT(TakeBack(first), IsEmpty());
  EXPECT_EQ(Shell("cat a"), "a\n");
}

TEST_F(UndoTest, RemovesItsOwnButNotTheUsersFilesFromANewDirectory) {
  const RunInfo run = Record([this](RecordedRun& run) {
    run.MakeDirectory("staging");
    run.MakeDirectory("notes");
    run.Write("staging/i", "");
    Shell("echo during >notes/during");
    run.Rename("staging", "app");
  });
  Shell("echo later >notes/later");
  EXPECT_THAT(TakeBack(run, Forced()), ElementsAre("notes"));
  EXPECT_EQ(Shell("echo * notes/*"), "a b d notes notes/during notes/later\n");
}

TEST_F(UndoTest, NeverFollowsALinkInPlaceOfADirectory) {
  const RunInfo run = Record([](RecordedRun& run) {
    run.Remove("d/f");
    run.Remove("d");
    run.MakeSymlink("../outside", "d");
  });
  EXPECT_THAT(TakeBack(run, {.paths = {workspace_ + "/d/f"}}), IsEmpty());
  EXPECT_EQ(Shell("test ! -L d; cat d/f; ls ../outside"), "f\n");

  const RunInfo next = Record([](RecordedRun& run) { run.Remove("d/f"); });
  Shell("rmdir d; ln -s ../outside d");
  EXPECT_THAT(TakeBack(next, Forced()), ElementsAre("d/f"));
  EXPECT_EQ(Shell("ls ../outside"), "");
}

TEST_F(UndoTest, AMovedFileThatCannotGoBackStays) {
  const RunInfo run = Record([](RecordedRun& run) { run.Rename("a", "c"); });
  EXPECT_FALSE(PathExists(run.directory + "/kept"));
  EXPECT_EQ(TallyRun(dirs_, run)->Describe(), "1 moved");
  Shell("echo mine >a");
  EXPECT_THAT(TakeBack(run), ElementsAre("a", "c"));
  EXPECT_EQ(Shell("cat a c"), "mine\na\n");
}

TEST_F(UndoTest, ChosenPathsLeaveTheRest) {
  const RunInfo run = Record([](RecordedRun& run) {
    run.Rename("a", "c");
    run.Write("b", "1\n");
  });
  EXPECT_THAT(TakeBack(run, {.paths = {workspace_ + "/c"}}), IsEmpty());
  EXPECT_EQ(Shell("cat a b; test ! -e c"), "a\n1\n");
  EXPECT_TRUE(absl::IsNotFound(
      Undo(SpanOf(run), {.paths = {workspace_ + "/d"}}).status()));
}

TEST_F(UndoTest, AFileThatMovedAwayIsKeptAsItWas) {
  const RunInfo run = Record([this](RecordedRun& run) {
    run.MoveAway("d", scratch_ / "outside/d");
    Shell("echo changed >../outside/d/f");
  });
  EXPECT_THAT(TakeBack(run), IsEmpty());
  EXPECT_EQ(Shell("cat d/f"), "f\n");
}

TEST_F(UndoTest, KeepsHolesAndDropsCopiesThatStayedTheSame) {
  // Only a file whose time is not of this very instant is known to be
  // unchanged.
  Shell("truncate -s 3G sparse; sleep 0.02");
  const RunInfo run = Record([](RecordedRun& run) {
    EXPECT_TRUE(run.Write("sparse", "x", O_TRUNC));
    run.Write("a", "");
  });
  EXPECT_EQ(ListDirectory(AT_FDCWD, run.directory + "/kept")->size(), 1);
  EXPECT_THAT(SummaryLine(dirs_, run), HasSubstr("1 existing file;"));
  EXPECT_THAT(TakeBack(run), IsEmpty());
  EXPECT_EQ(Shell("stat -c '%s %b' sparse"), "3221225472 0\n");
}

TEST_F(UndoTest, RefusesALiveRunAndANewerFormat) {
  {
    RecordedRun live(dirs_, workspace_);
    EXPECT_THAT(Undo(SpanOf(live.info()), {}).status().ToString(),
                HasSubstr("still going"));
  }
  const RunInfo run = Record([](RecordedRun& run) { run.Write("new", ""); });
  EXPECT_EQ(SummaryLine(dirs_, run), "");
  std::ofstream(run.directory + "/journal") << "cordon journal 3\n";
  EXPECT_THAT(Undo(SpanOf(run), {}).status().ToString(), HasSubstr("newer"));
}

TEST_F(UndoTest, DiffsShowMovesTextAndBinary) {
  const RunInfo run = Record([](RecordedRun& run) {
    run.Rename("a", "c");
    run.Write("b", "\x1b");
    run.Write("d/f", "g", O_APPEND);
  });
  std::string text;
  Diff diff = Diff::Of(SpanOf(run)).value();
  for (const FileDiff& file : diff.files()) {
    absl::StrAppend(&text, KindName(file.kind), "\n", diff.Patch(file));
  }
  EXPECT_EQ(text,
            "modified\nBinary file b differs\nmoved\nmodified\n--- a/d/f\n"
            "+++ b/d/f\n@@ -1,1 +1,2 @@\n f\n+g\n"
            "\\ No newline at end of file\n");
}

TEST_F(UndoTest, TheUsersEditDuringTheRunStays) {
  const RunInfo run = Record([this](RecordedRun& run) {
    run.Write("a", "");  // It only opens this one.
    run.Write("b", "run\n", O_APPEND);
    run.Write("d/f", "run\n", O_APPEND);
    run.journal().NoteReleased();
    Shell("for f in a b d/f; do echo mine >>$f; done");
    run.Write("d/f", "junk\n", O_TRUNC);
  });
  EXPECT_THAT(TakeBack(run), ElementsAre("b", "d/f"));
  EXPECT_EQ(Shell("cat a b d/f"), "a\nmine\nb\nrun\nmine\nf\nrun\nmine\n");
  EXPECT_THAT(TakeBack(run, Forced()), IsEmpty());
  EXPECT_EQ(Shell("cat a b d/f"), "a\nmine\nb\nf\n");
}

TEST_F(UndoTest, TheUsersEditInADirectoryThatTheRunMadeUnreadableStays) {
  const auto body = [this] {
    const RunInfo run = Record([this](RecordedRun& run) {
      run.Write("d/f", "run\n", O_APPEND);
      run.Write("d/new", "run\n");
      run.SetMode("d", 0);
      run.journal().NoteReleased();
      EXPECT_EQ(Shell("stat -c %a d"), "0\n");
      Shell("chmod 700 d; echo mine >>d/f; chmod 0 d");
    });
    EXPECT_THAT(TakeBack(run), ElementsAre("d/f"));
    EXPECT_EQ(Shell("cat d/*"), "f\nrun\nmine\n");
  };
  EXPECT_EQ(AsOrdinaryUser(scratch_.path(), body), 0);
}

TEST_F(UndoTest, AWriteThroughADescriptorInAnUnreadableDirectoryIsTheRuns) {
  const auto body = [this] {
    const RunInfo run = Record([this](RecordedRun& run) {
      run.Write("d/f", "");
      const UniqueFd file(
          open((workspace_ + "/d/f").c_str(), O_WRONLY | O_CLOEXEC));
      run.SetMode("d", 0);
      run.journal().NoteReleased();
      EXPECT_TRUE(WriteAll(file.get(), "later\n").ok());
    });
    EXPECT_THAT(TakeBack(run), IsEmpty());
    EXPECT_EQ(Shell("cat d/f"), "f\n");
  };
  EXPECT_EQ(AsOrdinaryUser(scratch_.path(), body), 0);
}

TEST_F(UndoTest, AWriteThroughADescriptorThatIsStillOpenIsTheRuns) {
  const RunInfo run = Record([this](RecordedRun& run) {
    run.Write("a", "");
    const UniqueFd file(
        open((workspace_ + "/a").c_str(), O_WRONLY | O_CLOEXEC));
    run.journal().NoteReleased();
    EXPECT_TRUE(WriteAll(file.get(), "later\n").ok());
  });
  EXPECT_THAT(TakeBack(run), IsEmpty());
  EXPECT_EQ(Shell("cat a"), "a\n");
}

TEST_F(UndoTest, ADatabaseAndItsLogShareOneFate) {
  Shell("echo db >x.db; echo log >x.db-wal");
  const auto change = [](RecordedRun& run) {
    run.Write("x.db", "run\n", O_APPEND);
    run.Write("x.db-wal", "run\n", O_APPEND);
  };
  EXPECT_THAT(TakeBack(Record(change), {.paths = {workspace_ + "/x.db"}}),
              IsEmpty());
  EXPECT_EQ(Shell("cat x.db x.db-wal"), "db\nlog\n");

  const RunInfo run = Record(change);
  Shell("echo mine >>x.db-wal");
  EXPECT_THAT(TakeBack(run), ElementsAre("x.db"));
  EXPECT_EQ(Shell("cat x.db x.db-wal"), "db\nrun\nlog\nrun\nmine\n");
}

TEST_F(UndoTest, APreviewThatIsOutOfDateStopsTheUndo) {
  const RunInfo run = Record([](RecordedRun& run) {
    run.Write("a", "1\n");
    run.Write("b", "1\n");
  });
  UndoRequest request = Forced();
  request.fingerprint = PreviewUndo(SpanOf(run), request)->fingerprint;
  Shell("echo mine >>b");
  EXPECT_TRUE(absl::IsAborted(Undo(SpanOf(run), request).status()));
  EXPECT_EQ(Shell("cat a"), "1\n");
  request.fingerprint = PreviewUndo(SpanOf(run), request)->fingerprint;
  EXPECT_THAT(TakeBack(run, request), IsEmpty());
}

TEST_F(UndoTest, RunsThatAppendShareOneCopy) {
  Shell("head -c 4M /dev/urandom >log; cp log ../outside/log");
  std::vector<RunInfo> runs;
  runs.reserve(5);
  for (int i = 0; i < 4; ++i) {
    runs.push_back(
        Record([](RecordedRun& run) { run.Write("log", "line\n", O_APPEND); }));
  }
  EXPECT_EQ(Shell("du -sm ../state | cut -f1"), "5\n");
  // The last one also overwrites it, as a descriptor for appending can.
  runs.push_back(Record([this](RecordedRun& run) {
    run.Write("log", "line\n", O_APPEND);
    Shell("echo short >log");
  }));
  for (auto run = runs.rbegin(); run != runs.rend(); ++run) {
    EXPECT_THAT(TakeBack(*run), IsEmpty());
  }
  Shell("cmp log ../outside/log");
}

TEST_F(UndoTest, JournallingGoesOnIfTheStoreIsRemoved) {
  const RunInfo run = Record([this](RecordedRun& run) {
    run.Write("a", "1\n");
    run.Write("new", "");
    Shell("rm -r ../state");
    run.Write("b", "1\n");
  });
  EXPECT_THAT(TakeBack(run), ElementsAre("a"));
  EXPECT_EQ(Shell("cat a b; test ! -e new"), "1\nb\n");
}

TEST_F(UndoTest, AnOlderRunStillHasItsDiff) {
  const RunInfo run = Record([](RecordedRun& run) {
    run.Rename("a", "a.bak");
    run.Write("a", "new\n");
  });
  Record([](RecordedRun& run) { run.Remove("a.bak"); });
  Shell("echo mine >a");
  Diff diff = Diff::Of(SpanOf(run)).value();
  EXPECT_THAT(diff.Patch(diff.files().front()), HasSubstr("-a\n+new\n"));
}

}  // namespace
}  // namespace cordon::journal
