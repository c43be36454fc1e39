#include "core/policy/pattern_list.h"

#include <random>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "core/base/files.h"
#include "gtest/gtest.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"

namespace cordon {
namespace {

PatternList ListOf(const std::string& text) {
  PatternList list;
  list.AddLines(text, {});
  return list;
}

TEST(PatternList, ReadsLinesAsPeopleSaveThem) {
  const PatternList list =
      ListOf("\xef\xbb\xbf.env\r\n# x\r\n\r\n\\#y  \r\nz\\ ");
  for (const char* path : {".env", "a/#y", "z "}) {
    EXPECT_NE(list.Match(path, PathKind::kFile), nullptr) << path;
  }
  EXPECT_EQ(list.Match("# x", PathKind::kFile), nullptr);
  EXPECT_EQ(list.Match("#y/z", PathKind::kFile)->source.line, 4);
}

TEST(PatternList, ManyStarsDoNotBlowUp) {
  std::string pattern;
  std::string path;
  for (int i = 0; i < 30; ++i) {
    pattern += "**/*a*a*a*a*a*a*/";
    path += "aaaaaaaaaaaaaaaa/aaaaaaaaaaaaaaaa/";
  }
  const PatternList list = ListOf(pattern + "b");
  EXPECT_EQ(list.Match(path + "c", PathKind::kFile), nullptr);
  EXPECT_NE(list.Match(path + "b", PathKind::kFile), nullptr);
}

std::string RandomPattern(std::mt19937& random) {
  static constexpr const char* kSegments[] = {
      "a",  "b",   "a.c",  "*",    "**",          "*.c", "a*",
      "?",  "*b*", "[ab]", "[!a]", "[a-b].c",     "\\a", "[]a]",
      "[a", "a?c", "*.*",  "ab",   "[[:alpha:]]", "***", "[b-]"};
  std::string pattern = random() % 4 == 0 ? "!" : "";
  if (random() % 4 == 0) pattern += '/';
  for (unsigned left = random() % 3;; --left) {
    pattern += kSegments[random() % std::size(kSegments)];
    if (left > 0 || random() % 4 == 0) pattern += '/';
    if (left == 0) return pattern + '\n';
  }
}

// A long list is searched by trigrams, and a list of one is not.
TEST(PatternList, TheLastMatchWinsInALongList) {
  std::mt19937 random(2);
  for (int round = 0; round < 50; ++round) {
    std::vector<std::string> lines(60);
    std::string text;
    for (std::string& line : lines) text += line = RandomPattern(random);
    const PatternList list = ListOf(text);
    for (const char* path : {"a.c", "ab", "a/a.c", "b/a.c/a", "a/b/xa.c"}) {
      auto expected = PatternList::MatchResult::kNone;
      for (const std::string& line : lines) {
        const auto opinion = ListOf(line).MatchExactly(path, PathKind::kFile);
        if (opinion != PatternList::MatchResult::kNone) expected = opinion;
      }
      EXPECT_EQ(list.MatchExactly(path, PathKind::kFile), expected)
          << path << text;
    }
  }
}

TEST(PatternList, FindsEachOfManyWildcards) {
  std::string text;
  for (int i = 100; i < 400; ++i) absl::StrAppend(&text, "*key", i, "[.]*\n");
  const PatternList list = ListOf(text);
  for (int i = 100; i < 410; ++i) {
    const auto* match =
        list.Match(absl::StrCat("a/my-key", i, ".txt"), PathKind::kFile);
    EXPECT_EQ(match == nullptr ? 0 : match->source.line, i < 400 ? i - 99 : 0);
  }
}

TEST(PatternList, AgreesWithGitOnRandomPatterns) {
  const test::ScratchDirectory scratch;
  const std::vector<std::string> directories = {"",     "a/",   "b/",    "a/b/",
                                                "a/a/", "b/a/", "a/b/a/"};
  std::mt19937 random(1);
  std::string asked;
  std::set<std::string> ours;
  for (int round = 0; round < 120; ++round) {
    const std::string root = absl::StrCat(round, "/");
    std::string text;
    for (int i = 0; i < 4; ++i) text += RandomPattern(random);
    ASSERT_TRUE(WriteFileAtomically(scratch / root + ".gitignore", text).ok());
    const PatternList list = ListOf(text);
    const auto ask = [&](const std::string& path, PathKind kind) {
      absl::StrAppend(&asked, root, path, "\n");
      if (list.Match(path, kind) != nullptr) ours.insert(root + path);
    };
    for (const std::string& directory : directories) {
      for (const char* name : {"ab", "a.c", "x"}) {
        ask(directory + name, PathKind::kFile);
      }
      if (directory.empty()) continue;
      ASSERT_TRUE(MakeDirectories(scratch / root + directory).ok());
      ask(directory.substr(0, directory.size() - 1), PathKind::kDirectory);
    }
  }
  ASSERT_TRUE(WriteFileAtomically(scratch / "asked", asked).ok());
  const test::Result git =
      test::Process(
          {"/bin/sh", "-ec", "git init -q; git check-ignore --stdin <asked"},
          {scratch.path(), {{"PATH", "/usr/bin:/bin"}}})
          .Wait();
  ASSERT_EQ(git.status, 0) << git.err;
  const std::set<std::string> theirs =
      absl::StrSplit(git.out, '\n', absl::SkipEmpty());
  for (const absl::string_view line : absl::StrSplit(asked, '\n')) {
    const std::string path(line);
    ASSERT_EQ(ours.count(path), theirs.count(path))
        << path << " under\n"
        << *ReadFile(scratch / path.substr(0, path.find('/')) + "/.gitignore",
                     1000);
  }
}

}  // namespace
}  // namespace cordon
