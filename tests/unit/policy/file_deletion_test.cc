#include "tests/unit/policy/file_policy_fixture.h"

namespace cordon {
namespace {

TEST_F(FilePolicyTest, Deletion) {
  facts_.tracked = {Full("a.c"), Full("vendored.o")};
  facts_.blocks = {{Full("main.o"), "\177ELF"},
                   {Full("vendored.o"), "\177ELF"},
                   {Full("main.d"), "main.o: main.c"},
                   {Full("app.d"), "import std.stdio;"}};
  const auto by = [](const char* program, const char* path, const char* rule) {
    return FileCase{kDelete, path, rule, S_IFREG, Origin::kUser, program};
  };
  Expect({
      {kDelete, "a.c", "ask deletion"},
      {kDelete, "link", "ask deletion", S_IFLNK},
      {kDelete, "a.c", "allow own kept", S_IFREG, Origin::kRun},
      {kDelete, "a.c", "allow own kept", S_IFREG, Origin::kTask},
      {kDelete, "empty", "allow empty-directory kept", S_IFDIR},
      {kDelete, ".", "ask deletion", S_IFDIR},
      {kDelete, ".git/refs/tags", "ask deletion", S_IFDIR},
      {kDelete, "pipe", "allow no-content kept", S_IFIFO},
      {kDelete, "main.o", "allow build-output kept"},
      {kDelete, "vendored.o", "ask deletion"},
      {kDelete, "essay.o", "ask deletion"},
      {kDelete, "main.d", "allow build-output kept"},
      {kDelete, "app.d", "ask deletion"},
      by("/usr/bin/git", "a.c", "allow git-tracked kept"),
      by("/usr/bin/git", "untracked", "ask deletion"),
      by("/usr/bin/git", ".git/objects/ab/cd", "allow git-dir kept"),
      by("/usr/bin/git", "other/.git/objects/ab/cd", "ask deletion"),
      by("/usr/bin/git", ".git/hooks/pre-push", "ask protected"),
      by("/usr/bin/tar", "a.c", "allow replaced kept"),
      by("/usr/bin/tar", "/home/u/notes", "ask external"),
      by("/home/u/p/git", "a.c", "ask deletion"),
      by("/tmp/tar", "a.c", "ask deletion"),
      by("/memfd:/tar (deleted)", "a.c", "ask deletion"),
  });
}

TEST_F(FilePolicyTest, AProgramIsBuildOutputAndAScriptIsNot) {
  facts_.blocks = {{Full("app"), "\177ELF"}, {Full("script"), "#!/bin/sh"}};
  const auto judge = [this](const char* name) {
    return Summary(
        FilePolicy(rules_, survey_)
            .Judge(kDelete,
                   ExistingObject(Full(name), S_IFREG | S_IRWXU, Origin::kUser),
                   facts_, Actor()));
  };
  EXPECT_EQ(judge("app"), "allow build-output kept");
  EXPECT_EQ(judge("script"), "ask deletion");
}

TEST_F(FilePolicyTest, AnEarlierRunsOutputGoesIfGitIgnoresIt) {
  facts_.ignored = {Full(".coverage"), Full("forced"), Full("dev.db")};
  facts_.tracked = {Full("forced")};
  facts_.blocks[Full("dev.db-wal")] = "the user's rows";
  constexpr Origin kEarlier = Origin::kEarlierRun;
  Expect({
      {kDelete, ".coverage", "allow earlier-output kept", S_IFREG, kEarlier},
      {kDelete, ".coverage", "ask deletion"},
      {kDelete, "source.c", "ask deletion", S_IFREG, kEarlier},
      {kDelete, "forced", "ask deletion", S_IFREG, kEarlier},
      {kDelete, "dev.db", "ask deletion", S_IFREG, kEarlier},
  });
}

TEST_F(FilePolicyTest, NothingPassesAsOutputWhileTheIndexCannotBeRead) {
  facts_.ignored = {Full(".coverage")};
  facts_.blocks = {{Full("main.o"), "\177ELF"}};
  constexpr Origin kEarlier = Origin::kEarlierRun;
  Expect({
      {kDelete, ".coverage", "allow earlier-output kept", S_IFREG, kEarlier},
      {kDelete, "main.o", "allow build-output kept"},
  });
  facts_.can_read_index = false;
  Expect({
      {kDelete, ".coverage", "ask deletion", S_IFREG, kEarlier},
      {kDelete, "main.o", "ask deletion"},
  });
}

TEST_F(FilePolicyTest, ADatabasesFilesShareItsVerdict) {
  for (const char* name : {"users", "runs", "named"}) {
    facts_.blocks[Full(name)] = "SQLite format 3";
  }
  facts_.own = {Full("runs")};
  facts_.absent = {Full("gone"), Full("my")};
  facts_.blocks[Full("gone-wal")] = "\x37\x7f\x06\x82";
  facts_.blocks[Full("my-journal")] = "Dear diary";
  rules_.deletable = {Flag("/home/u/p/named")};
  Expect({
      {kDelete, "users-wal", "ask deletion"},
      {kDelete, "users-shm", "ask deletion", S_IFREG, Origin::kRun},
      {kDelete, "users-wal", "allow database kept", S_IFREG, Origin::kUser,
       "/usr/bin/sqlite3"},
      {kDelete, "runs-wal", "allow own kept"},
      {kDelete, "named-journal", "allow deletable kept"},
      {kDelete, "gone-wal", "allow database kept"},
      {kDelete, "my-journal", "ask deletion"},
  });
}

TEST_F(FilePolicyTest, AskUnsavedPassesWhatGitHolds) {
  facts_.saved = {Full("clean"), Full("db"), Full(".envrc"), "/home/u/q/clean"};
  facts_.blocks[Full("db-wal")] = "rows";
  Expect({{kDelete, "clean", "ask deletion"}});
  rules_.deletions.value = Deletions::kAskUnsaved;
  Expect({
      {kDelete, "clean", "allow saved kept"},
      {kDelete, "edited", "ask deletion"},
      {kDelete, "db", "ask deletion"},
      {kDelete, ".envrc", "ask protected"},
      {kDelete, "/home/u/q/clean", "ask external"},
  });
}

TEST_F(FilePolicyTest, UnattendedPassesDeletionsInTheWorkspaceOnly) {
  rules_.unattended.value = true;
  rules_.writable = {Flag("/srv/data")};
  Expect({
      {kDelete, "a.c", "allow unattended kept"},
      {kDelete, ".git/index.lock", "allow unattended kept"},
      {kDelete, ".git/objects/ab/cd", "ask deletion"},
      {kDelete, ".envrc", "ask protected"},
      {kDelete, "/srv/data/a", "ask deletion"},
      {kDelete, "/home/u/notes", "ask external"},
  });
  rules_.deletions = {Deletions::kDeny};
  Expect({{kDelete, "a.c", "deny deletion"}});
  rules_.deletions = {Deletions::kAsk, {Level::kTeam}};
  Expect({{kDelete, "a.c", "ask deletion"}});
}

}  // namespace
}  // namespace cordon
