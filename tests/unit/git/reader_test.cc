// These go through the real cordon-git-reader.

#include <sys/wait.h>
#include <unistd.h>

#include <string>

#include "absl/strings/str_cat.h"
#include "core/base/files.h"
#include "core/git/history.h"
#include "core/git/stored_contents.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/unit/git/fixture.h"

namespace cordon::git {
namespace {

using ::testing::ElementsAre;
using ::testing::EndsWith;

TEST_F(GitTest, TellsHowWellContentsAreStored) {
  for (const std::string format : {"sha1", "sha256"}) {
    MakeRepository(format, "--object-format=" + format);
    Shell("cd " + format + R"(
      ln -s a link; echo old >reverted; git add -A; git commit -qm two
      echo new >reverted; git commit -qam three
      echo stashed >lib/d; git stash -q; echo 2 >lib/d; git stash -q
      echo stashed >lib/d; echo old >reverted; cp src/deep/c copy
      echo edited >a; echo staged >staged; git add staged
      echo dropped >dropped; git hash-object -w dropped
      printf 'src/b\r\n' >src/b)");
    const std::pair<const char*, Stored> cases[] = {
        {"src/deep/c", Stored::kCommitted},
        {"link", Stored::kCommitted},
        {"reverted", Stored::kCommitted},
        {"lib/d", Stored::kCommitted},
        {"staged", Stored::kStaged},
        {"src/b", Stored::kConverted},
        {"a", Stored::kNo},
        {"copy", Stored::kNo},
        {"dropped", Stored::kNo},
        {"../.gitconfig", Stored::kNo}};
    for (const char* then : {":", "git gc -q"}) {
      Shell(absl::StrCat("cd ", format, "; ", then));
      for (const auto& [path, stored] : cases) {
        EXPECT_EQ(FindStored(CanonicalPath(home_ / format) + "/" + path),
                  stored)
            << format << ": " << path << " after " << then;
      }
    }
  }
}

// As the clean-up after a run does, which then goes on in the background.
TEST_F(GitTest, AForkedProcessStartsAReaderOfItsOwn) {
  MakeRepository("r");
  const std::string path = CanonicalPath(home_ / "r/a");
  ASSERT_EQ(FindStored(path), Stored::kCommitted);
  const pid_t child = fork();
  if (child == 0) {
    alarm(30);
    closefrom(STDERR_FILENO + 1);
    _exit(FindStored(path) == Stored::kCommitted ? 0 : 1);
  }
  int status = -1;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  EXPECT_EQ(status, 0);
  EXPECT_EQ(FindStored(path), Stored::kCommitted);
}

TEST_F(GitTest, ReadsBothKindsOfDelta) {
  MakeRepository("r");
  Shell(R"(cd r; for n in 1 2 3 4 5 6; do
             seq $((n * 4000)) >long; git add long; git commit -qm $n; done)");
  const absl::StatusOr<UniqueFd> first =
      MakeMemoryFile(Shell("seq 4000") + "\n");
  for (const char* offsets : {"true", "false"}) {
    Shell(absl::StrCat("cd r; git -c repack.useDeltaBaseOffset=", offsets,
                       " repack -qadf"));
    EXPECT_EQ(FindStored(home_ / "r/long", first->get()), Stored::kCommitted);
  }
}

TEST_F(GitTest, AnObjectWithOtherBytesThanItsNameSaysIsNotHeld) {
  MakeRepository("r");
  Shell(R"(cd r; name() { git rev-parse HEAD:$1 | sed 's|..|.git/objects/&/|'; }
           cp -f $(name src/b) $(name a))");
  EXPECT_EQ(FindStored(home_ / "r/a"), Stored::kNo);
  EXPECT_EQ(FindStored(home_ / "r/src/b"), Stored::kCommitted);
}

TEST_F(GitTest, ADamagedPackHoldsNothing) {
  MakeRepository("r");
  Shell("cd r; git gc -q; rm .git/index");
  const std::string pack = home_ / Shell("ls r/.git/objects/pack/*.pack");
  const std::string intact = ReadFile(pack, 1 << 20).value();
  // The commit comes first, after a header of 12 bytes.
  for (size_t at = 16; at < 80; at += 9) {
    std::string damaged = intact;
    damaged[at] = static_cast<char>(~damaged[at]);
    ASSERT_TRUE(WriteFileAtomically(pack, damaged).ok());
    // Each copy is a new repository to the reader, which has nothing cached.
    const std::string copy = absl::StrCat("copy", at);
    Shell(absl::StrCat("cp -r r ", copy));
    EXPECT_EQ(FindStored(home_ / copy + "/a"), Stored::kNo) << at;
  }
  ASSERT_TRUE(WriteFileAtomically(pack, intact).ok());
  EXPECT_EQ(FindStored(home_ / "r/a"), Stored::kCommitted);
}

TEST_F(GitTest, ReadsWhatAPushWouldAdd) {
  MakeRepository("r");
  Shell(R"(cd r; commit() { git commit -q --allow-empty -m $1; }
           commit two; git branch base; commit three; commit four; git tag -am v v
           git checkout -qb other base~; commit aside
           git replace --graft other base)");
  const auto read = [&](const std::string& tip, const std::string& base) {
    const auto id = [&](const std::string& name) {
      return name.empty() ? "" : Shell("git -C r rev-parse " + name);
    };
    return ReadHistory(home_ / "r/src", id(tip), id(base)).value();
  };
  const History forward = read("v", "base");
  EXPECT_TRUE(forward.reaches_base);
  EXPECT_THAT(forward.commits,
              ElementsAre(EndsWith(" four"), EndsWith(" three")));
  const History forced = read("other", "base");
  EXPECT_FALSE(forced.reaches_base);
  EXPECT_THAT(forced.commits, ElementsAre(EndsWith(" aside")));
  EXPECT_FALSE(read("base", "main").reaches_base);
  EXPECT_TRUE(read("main", "main").reaches_base);
  EXPECT_EQ(read("main", "").count, 4U);
  EXPECT_FALSE(ReadHistory(home_ / "r", std::string(40, '1'), "").ok());
}

}  // namespace
}  // namespace cordon::git
