// Undo after a run, or an earlier undo, was killed.

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <string>

#include "absl/strings/str_cat.h"
#include "commands/history/undo/undo.h"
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
using ::testing::IsEmpty;

class UndoAfterKillTest : public HistoryTest {};

TEST_F(UndoAfterKillTest, KilledUndosRestoreATimeThatWasSetJustBeforeARemoval) {
  const Files before = Snapshot(workspace_);
  const RunInfo run = Record([](RecordedRun& run) {
    run.SetTime("a", 1);
    run.Remove("a");
  });
  const auto undo_until_killed = [&](const auto& steps) {
    const LiveRun undo =
        LiveRun::Create(dirs_, DescribeUndo(SpanOf(run), {})).value();
    steps(*Journal::Open(undo.info(), {dirs_}));
  };
  const std::string path = workspace_ + "/a";
  undo_until_killed([&](Journal& journal) {
    EXPECT_TRUE(journal.WillCreate(path).ok());
    Shell(absl::StrCat("mv ", run.directory, "/kept/*-a a"));
  });
  undo_until_killed([&](Journal& journal) {
    const UniqueFd parent(open(workspace_.c_str(), O_PATH | O_CLOEXEC));
    const FileInfo info = *StatAt(parent.get(), "a");
    EXPECT_TRUE(
        journal.WillChangeMetadata({parent.get(), "a", path, info}).ok());
  });
  EXPECT_THAT(TakeBack(run), IsEmpty());
  EXPECT_EQ(Snapshot(workspace_), before);
}

TEST_F(UndoAfterKillTest, AFileThatAKilledRunMadeGoesThoughALaterRunChangedIt) {
  {
    RecordedRun killed(dirs_, workspace_, "t");
    killed.Write("new", "1\n");
    killed.Write("mine", "1\n");
  }
  Shell("sleep 0.1; echo mine >t; mv t mine");
  Record(
      [](RecordedRun& run) {
        run.Write("new", "2\n", O_APPEND);
        run.Write("mine", "2\n", O_APPEND);
      },
      "t");
  EXPECT_THAT(TakeBack(SpanOfTask(dirs_, workspace_, "t").value()),
              ElementsAre("mine"));
  EXPECT_EQ(Shell("test ! -e new; cat mine"), "mine\n2\n");
}

TEST_F(UndoAfterKillTest, AFileThatAKilledRunMadeAndMovedGoes) {
  {
    RecordedRun killed(dirs_, workspace_, "t");
    killed.Write("new", "1\n");
    killed.journal().NoteReleased();
    killed.Rename("new", "moved");
  }
  Record([](RecordedRun& run) { run.Rename("moved", "again"); }, "t");
  EXPECT_THAT(TakeBack(SpanOfTask(dirs_, workspace_, "t").value()), IsEmpty());
  EXPECT_EQ(Shell("echo *"), "a b d\n");
}

TEST_F(UndoAfterKillTest, ALaterRunMayChangeAKilledRunsFileUnderAnotherName) {
  Shell("ln a twin");
  RecordedRun(dirs_, workspace_, "t").Write("a", "1\n");
  Shell("sleep 0.1");
  Record([](RecordedRun& run) { run.Write("twin", "2\n"); }, "t");
  EXPECT_THAT(TakeBack(SpanOfTask(dirs_, workspace_, "t").value()), IsEmpty());
  EXPECT_EQ(Shell("test a -ef twin; cat a"), "a\n");
}

TEST_F(UndoAfterKillTest, ALaterRunMayRemoveBothNamesOfAKilledRunsFile) {
  Shell("ln a twin");
  RecordedRun(dirs_, workspace_, "t").Write("a", "1\n");
  Shell("sleep 0.1");
  Record(
      [](RecordedRun& run) {
        run.Remove("twin");
        run.journal().NoteReleased();
        run.Rename("b", "a");
      },
      "t");
  EXPECT_THAT(TakeBack(SpanOfTask(dirs_, workspace_, "t").value()), IsEmpty());
  EXPECT_EQ(Shell("test a -ef twin; cat a b"), "a\nb\n");
}

TEST_F(UndoAfterKillTest, OnlyAKilledUndoExplainsAFileThatWasMadeReadable) {
  const RunInfo run = Record([](RecordedRun& run) { run.SetMode("a", 0); });
  Shell("chmod 400 a");
  EXPECT_THAT(TakeBack(run), ElementsAre("a"));
  ASSERT_TRUE(LiveRun::Create(dirs_, DescribeUndo(SpanOf(run), {})).ok());
  Shell("chmod 0 a; chmod 400 a");
  EXPECT_THAT(TakeBack(run), IsEmpty());
  EXPECT_EQ(Shell("test -w a; stat -c %a a"), Shell("stat -c %a b"));
}

}  // namespace
}  // namespace cordon::journal
