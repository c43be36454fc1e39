// What a question about files says, and what an approval to it covers.

#include <string>

#include "gmock/gmock.h"
#include "tests/e2e/live/held_lab.h"

namespace cordon::test {
namespace {

using ::testing::HasSubstr;

class FileQuestions : public HeldLab {
 protected:
  // Answers the script's first question with a no.
  std::string SummaryFor(const std::string& script) {
    const auto run = Hold(script);
    const Question question = NextQuestion();
    Cordon({"deny", question.id});
    EXPECT_THAT(run->Wait(), Fails());
    return question.impact.summary;
  }
};

TEST_F(FileQuestions, ADeletionSaysWhatGitCouldGiveBack) {
  for (const char* name : {"src/clean", "src/edited"}) Put(name, "one\n");
  CommitAll();
  Put("src/edited", "two\n");
  Put("src/new.bak", "");
  EXPECT_EQ(SummaryFor("rm src/clean"), "1 file, committed and unchanged");
  EXPECT_EQ(SummaryFor("rm src/edited"), "1 file, with uncommitted edits");
  EXPECT_EQ(SummaryFor("rm -r src old.txt"),
            "4 files, 1 of them not in git, 1 with uncommitted edits");
  EXPECT_THAT(SummaryFor("find . -name '*.bak' -delete"),
              HasSubstr("1 file, not in git, and whatever else"));
}

TEST_F(FileQuestions, AskUnsavedGoesByContents) {
  Put("edited", "one\n");
  CommitAll();
  Put("edited", "two\n");
  const Words flags = {"--deletions", "ask-unsaved"};
  EXPECT_THAT(Confined("rm old.txt", flags), Works());
  EXPECT_THAT(Confined("rm edited", flags), IsRefused("edited"));
  EXPECT_THAT(Confined("rm edited", {"--unattended"}), Works());
}

TEST_F(FileQuestions, AYesOpensAHiddenFileForReading) {
  Put(".cordonignore", "*.key\n");
  Put("a.key", "private\n");
  const auto run = Hold("cat a.key; echo x >a.key");
  Cordon({"approve", NextQuestion().id, "--scope", "run"});
  const Result result = run->Wait();
  EXPECT_EQ(result.out, "private\n");
  EXPECT_THAT(result, IsRefused("a.key"));
}

TEST_F(FileQuestions, AYesToAMoveCoversTheFilesThatWereThere) {
  const std::string move = "mv -T staged .vscode";
  Put("staged/tasks.json", "shown\n");
  auto run = Hold(move);
  const Question question = NextQuestion();
  Bare("echo other >draft; mv draft staged/tasks.json");
  Cordon({"approve", question.id});
  EXPECT_THAT(run->Wait(), IsRefused("changed after it was checked"));

  run = Hold(move);
  Cordon({"approve", NextQuestion().id});
  EXPECT_EQ(run->Wait().status, 0);
  EXPECT_EQ(Text(".vscode/tasks.json"), "other\n");
}

}  // namespace
}  // namespace cordon::test
