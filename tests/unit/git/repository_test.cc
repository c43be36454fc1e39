#include "core/git/repository.h"

#include <algorithm>
#include <optional>
#include <string>

#include "absl/strings/str_cat.h"
#include "core/base/files.h"
#include "core/git/index.h"
#include "core/policy/git/config_syntax.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/process.h"
#include "tests/unit/git/fixture.h"

namespace cordon::git {
namespace {

using ::testing::UnorderedElementsAre;

TEST_F(GitTest, DiscoversOnlyGitDirsThatPointBack) {
  MakeRepository("main");
  Shell(R"(cd main; git worktree add -q ../tree; git submodule -q add "$PWD" sub
           mkdir ../forged; cp ../tree/.git ../forged
           mkdir forged; echo "gitdir: ../.git" >forged/.git)");
  EXPECT_EQ(Discover(home_ / "main/src/deep")->git_dir, home_ / "main/.git");
  EXPECT_EQ(Discover(home_ / "main/sub/src")->git_dir,
            home_ / "main/.git/modules/sub");
  const Layout linked = Discover(home_ / "tree/src").value();
  EXPECT_EQ(linked.work_tree, home_ / "tree");
  EXPECT_EQ(linked.git_dir, home_ / "main/.git/worktrees/tree");
  EXPECT_EQ(linked.common_dir, home_ / "main/.git");
  EXPECT_FALSE(Discover(home_ / "forged"));
  EXPECT_FALSE(Discover(home_ / "main/forged"));
}

TEST_F(GitTest, FindsEveryRedirectionToHooksAndSettings) {
  MakeRepository("r");
  Shell(R"(cd r; git config include.path ../team.cfg
           printf '[includeIf "onbranch:x"]\npath=more.cfg\n' >team.cfg
           printf '[core]\nhooksPath=githooks\n[include]\npath=team.cfg' >more.cfg
           git config --global core.hooksPath /dev/null
           ln -s ../../lint.sh .git/hooks/pre-commit)");
  EXPECT_THAT(ConfiguredPaths(*Discover(home_ / "r"), home_.path()),
              UnorderedElementsAre(home_ / "r/team.cfg", home_ / "r/more.cfg",
                                   home_ / "r/githooks", home_ / "r/lint.sh",
                                   home_ / "r/.git/hooks/pre-commit"));
}

TEST_F(GitTest, FindsTheLinksThatLeadToHooksAndSettings) {
  MakeRepository("r");
  Shell(R"(cd r; git config core.hooksPath first/hooks
           ln -s second first; ln -s src second; ln -s lib unrelated
           git config include.path ../shared.cfg; ln -s lib/shared.cfg .
           printf '[include]\npath=local.cfg' >lib/shared.cfg
           printf '[a]\nb=c' >local.cfg; git config a.b)");
  EXPECT_THAT(
      ConfiguredPaths(*Discover(home_ / "r"), home_.path()),
      UnorderedElementsAre(home_ / "r/first", home_ / "r/second",
                           home_ / "r/src/hooks", home_ / "r/shared.cfg",
                           home_ / "r/lib/shared.cfg", home_ / "r/local.cfg"));
}

// Journals hold it, so no release may change it.
TEST_F(GitTest, TheDigestOfAnIndexIsFixed) {
  MakeRepository("r");
  EXPECT_EQ(StagedDigest(home_ / "r/.git/index"), 0x248f65a3212fc933U);
}

TEST_F(GitTest, ReadsEveryKindOfIndex) {
  const struct {
    const char* init;
    const char* then;
  } cases[] = {
      {"", ":"},
      {"", "echo >n; git add -N n"},  // Version 3.
      {"", "git update-index --index-version 4"},
      {"--object-format=sha256", ":"},
      {"",
       "git config splitIndex.maxPercentChange 100;"
       "git update-index --split-index; echo >>src/b; git add src/b"},
      {"", "git sparse-checkout set --sparse-index lib src/none"},
  };
  const auto repositories = Repositories::Create(home_.path());
  int number = 0;
  for (const auto& [init, then] : cases) {
    SCOPED_TRACE(then);
    const std::string top = home_ / absl::StrCat(++number);
    MakeRepository(top, init);
    Shell(absl::StrCat("cd ", top, "; ", then));
    EXPECT_TRUE(repositories->IsTracked(top + "/a"));
    Shell(absl::StrCat("cd ", top, "; git rm -q a"));
    EXPECT_FALSE(repositories->IsTracked(top + "/a"));
    EXPECT_TRUE(repositories->IsTracked(top + "/src/b"));
    EXPECT_TRUE(repositories->IsTracked(top + "/lib/d"));
    EXPECT_FALSE(repositories->IsTracked(top + "/src"));
    EXPECT_TRUE(repositories->MayHoldTrackedFile(top + "/src/deep"));
    EXPECT_FALSE(repositories->MayHoldTrackedFile(top + "/sr"));
  }
  Shell("echo garbage >1/.git/index");
  EXPECT_FALSE(repositories->IsTracked(home_ / "1/src/b"));
  EXPECT_TRUE(repositories->MayHoldTrackedFile(home_ / "1/build"));
  EXPECT_TRUE(repositories->MayHoldTrackedFile(home_ / "1/main.o"));
  EXPECT_FALSE(repositories->MayHoldTrackedFile(home_ / "2/main.o"));
}

TEST_F(GitTest, StacksIgnoreFiles) {
  MakeRepository("r");
  Shell(R"(git config --global core.excludesFile '~/ignore'; echo .venv >ignore
           cd r; echo build/ >.gitignore; echo '!build' >src/.gitignore
           echo /out >.git/info/exclude)");
  const auto repositories = Repositories::Create(home_.path());
  for (const char* path :
       {"r/build", "r/lib/build/x", "r/out", "r/src/.venv"}) {
    EXPECT_TRUE(repositories->Ignores(home_ / path, PathKind::kDirectory))
        << path;
  }
  for (const char* path : {"r/src/build", "r/lib/out", "r", "build"}) {
    EXPECT_FALSE(repositories->Ignores(home_ / path, PathKind::kDirectory))
        << path;
  }
}

TEST_F(GitTest, ParsesConfigAsGitDoes) {
  for (const char* text : {"\xef\xbb\xbf[A]\r\nB = c \r\n",
                           "[a]b=1 [c]d=2\n[e][f]g",
                           "[a.B]c",
                           "[a \"B\\\"\\x]\"] c = \" d ;\" e # f",
                           "[a]b=c\\\n[d]e=f",
                           "[a]b=c #\\\n[d]e=f",
                           "[a]b=\\t\\n\\\\",
                           "[a]\rb=c\r[d]",
                           "[a]b=c\\",
                           "[a]b=\"",
                           "[a]b=\\q",
                           "[a \"b\" ]c",
                           "[]a",
                           "[a]1=b",
                           "[a]b c",
                           "[a]b;c",
                           "[a\n]b",
                           "[a]\vb=c",
                           "[a]b=\"\" c",
                           "[ \"a\"]b"}) {
    ASSERT_TRUE(WriteFileAtomically(home_ / "config", text).ok());
    const test::Result git = Try("git config -f config --list");
    const std::optional<Config> config = ParseConfig(text);
    ASSERT_EQ(config.has_value(), git.status == 0) << text;
    if (!config) continue;
    std::string listed;
    for (const ConfigEntry& entry : *config) {
      listed += entry.key + (entry.value ? "=" + *entry.value : "") + "\n";
    }
    // Newer versions keep the white space inside a value as it is.
    std::string theirs = git.out;
    std::replace(theirs.begin(), theirs.end(), '\r', ' ');
    EXPECT_EQ(listed, theirs) << text;
  }
}

TEST(IsOwnWorkTree, OnlyWhereTheGitDirBelongs) {
  EXPECT_TRUE(IsOwnWorkTree("/nowhere/r/.git", ".."));
  EXPECT_FALSE(IsOwnWorkTree("/nowhere/r/.git", "../.."));
  const std::string module = "/nowhere/r/.git/modules/s";
  EXPECT_TRUE(IsOwnWorkTree(module, "../../../s"));
  EXPECT_FALSE(IsOwnWorkTree(module, "../../../.."));
  EXPECT_FALSE(IsOwnWorkTree(module, "../../hooks"));
}

}  // namespace
}  // namespace cordon::git
