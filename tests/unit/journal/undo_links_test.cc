// Undo of files that have several names.

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <string>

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

class UndoOfLinksTest : public HistoryTest {};

TEST_F(UndoOfLinksTest, HardLinksStayLinked) {
  Shell("ln a ../outside/a; ln b b2");
  const RunInfo run = Record([](RecordedRun& run) {
    run.Write("a", "1\n");
    run.Remove("b");
    run.Remove("b2");
  });
  EXPECT_THAT(TakeBack(run), IsEmpty());
  EXPECT_EQ(Shell("cat ../outside/a b; test b -ef b2"), "a\nb\n");
}

TEST_F(UndoOfLinksTest,
       ARemovedNameIsLinkedAgainWithOneThatTheRunNeverTouched) {
  Shell("ln a d/twin");
  const RunInfo run = Record([](RecordedRun& run) {
    run.Write("a", "1\n");
    run.SetMode("a", 0700);
    run.Remove("a");
  });
  EXPECT_EQ(Shell("stat -c %h d/twin"), "1\n");
  EXPECT_THAT(TakeBack(run), IsEmpty());
  EXPECT_EQ(Shell("test a -ef d/twin; cat a; test ! -x a"), "a\n");
}

TEST_F(UndoOfLinksTest, SaysSoIfAChangedFilesOtherNameIsOutOfReach) {
  Shell("ln a ../outside/twin");
  const RunInfo run = Record([](RecordedRun& run) {
    run.Write("a", "longer\n");
    run.Remove("a");
  });
  EXPECT_THAT(TakeBack(run), ElementsAre("a"));
  EXPECT_EQ(Shell("cat a"), "a\n");
}

TEST_F(UndoOfLinksTest, AMovedFileOfTheUsersStaysThoughTheStoreHasANameForIt) {
  Shell("mkdir build; echo mine >build/x; ln build/x x");
  Record([](RecordedRun& run) { run.Remove("build/x"); });
  const RunInfo run = Record([this](RecordedRun& run) {
    run.Rename("x", "y");
    run.journal().NoteReleased();
    Shell("echo other >x");
    run.Write("x", "run\n", O_APPEND);
  });
  EXPECT_THAT(TakeBack(run), ElementsAre("x", "y"));
  EXPECT_EQ(Shell("cat x y"), "other\nmine\n");
}

TEST_F(UndoOfLinksTest, ARemovalThatFailedLeavesNoLinkInTheStore) {
  const RunInfo run = Record([](RecordedRun& run) {
    for (const char* path : {"a", "b", "d/f"}) run.TellRemoval(path);
    run.SetMode("a", 0700);
    run.Write("b", "run\n");
    run.Rename("d/f", "g");
  });
  EXPECT_EQ(Shell("stat -c %h a b g"), "1\n1\n1\n");
  EXPECT_THAT(TakeBack(run), IsEmpty());
  EXPECT_EQ(Shell("cat a b d/f"), "a\nb\nf\n");
}

TEST_F(UndoOfLinksTest, ARemovedNameStaysKeptIfAnotherNamesRemovalFails) {
  Shell("mkdir build; echo mine >build/x; ln build/x build/y");
  const RunInfo run = Record([](RecordedRun& run) {
    run.Remove("build/x");
    run.TellRemoval("build/y");
  });
  Shell("rm build/y");
  EXPECT_THAT(TakeBack(run), IsEmpty());
  EXPECT_EQ(Shell("cat build/x"), "mine\n");
}

TEST_F(UndoOfLinksTest, ASecondUndoTellsItsOwnCopyFromAFileThatLooksAlike) {
  Shell("ln a twin; touch -r a b");
  const RunInfo run = Record([](RecordedRun& run) {
    run.Remove("twin");
    run.Remove("a");
    run.Rename("b", "a");
  });
  EXPECT_THAT(TakeBack(run), IsEmpty());
  EXPECT_THAT(Undo(SpanOf(run), {})->changes, IsEmpty());
  EXPECT_EQ(Shell("test a -ef twin; cat a b"), "a\nb\n");
}

TEST_F(UndoOfLinksTest, NamesThatComeBackOneAfterAnotherAreLinked) {
  Shell("ln a twin");
  const RunInfo run = Record([](RecordedRun& run) {
    run.Remove("twin");
    run.Remove("a");
  });
  EXPECT_THAT(TakeBack(run, {.paths = {workspace_ + "/a"}}), IsEmpty());
  EXPECT_THAT(TakeBack(run), IsEmpty());
  EXPECT_EQ(Shell("test a -ef twin; cat a"), "a\n");
}

TEST_F(UndoOfLinksTest, ReversesAnUndoThatGaveAFileTwoOfItsNamesBack) {
  Shell("mkdir build; ln a build/x; ln a build/y");
  const RunInfo run = Record([](RecordedRun& run) {
    run.Remove("build/x");
    run.Remove("build/y");
  });
  EXPECT_THAT(TakeBack(run), IsEmpty());
  EXPECT_THAT(TakeBack(FindNextUndo(dirs_, workspace_)->span), IsEmpty());
  EXPECT_EQ(Shell("ls build; cat a"), "a\n");
}

TEST_F(UndoOfLinksTest, NamesATouchedFileOnlyIfAnotherNameKeepsTheNewTime) {
  Shell("ln a twin");
  const RunInfo run = Record([](RecordedRun& run) {
    run.SetTime("a", 1);
    run.SetTime("b", 1);
  });
  Shell("for f in a b; do echo mine >t; mv t $f; done");
  EXPECT_THAT(TakeBack(run), ElementsAre("a"));
  EXPECT_EQ(Shell("cat a b"), "mine\nmine\n");
}

TEST_F(UndoOfLinksTest, ARemovedNameDoesNotGetWhatWasWrittenUnderAnother) {
  Shell("seq 300000 >big; cp big ../outside; ln big big2; ln a a2; ln b b2");
  const RunInfo run = Record([](RecordedRun& run) {
    for (const char* path : {"big", "a", "b"}) run.Remove(path);
  });
  Shell("echo mine >big2; echo mine >>a2");
  EXPECT_THAT(TakeBack(run), IsEmpty());
  EXPECT_EQ(Shell("cmp big ../outside/big; test b -ef b2; cat big2 a a2"),
            "mine\na\na\nmine\n");
}

TEST_F(UndoOfLinksTest, NamesARemovedFileThatWasWrittenInTheStore) {
  Shell("mkdir build; ln b build/b");
  const UniqueFd file(
      open((workspace_ + "/a").c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  const RunInfo run = Record([](RecordedRun& run) {
    for (const char* path : {"a", "build/b", "d/f"}) run.Remove(path);
  });
  EXPECT_TRUE(WriteAll(file.get(), "mine\n").ok());
  Shell("echo mine >b");
  EXPECT_THAT(TakeBack(run), ElementsAre("a", "build/b"));
  EXPECT_EQ(Shell("cat a build/b d/f"), "a\nmine\nmine\nf\n");
}

TEST_F(UndoOfLinksTest, ALinkThatWasMadeSinceKeepsItsContents) {
  Shell("ln d/f ../outside/older");
  const RunInfo run = Record([](RecordedRun& run) {
    run.Write("a", "1\n", O_TRUNC);
    run.Write("b", "1\n", O_APPEND);
    run.Write("d/f", "1\n", O_TRUNC);
  });
  Shell("cp -al a b ../outside");
  EXPECT_THAT(TakeBack(run), IsEmpty());
  EXPECT_EQ(Shell("cat a b; cd ../outside; cat a b older"),
            "a\nb\n1\nb\n1\nf\n");
}

}  // namespace
}  // namespace cordon::journal
