#include "core/policy/files/file_moves.h"

#include "tests/unit/policy/file_policy_fixture.h"

namespace cordon {
namespace {

TEST_F(FilePolicyTest, AMoveIsJudgedAtBothEnds) {
  rules_.hide_patterns = {Patterns("*.key\n")};
  ExpectMoves({
      {"a", "b", "allow workspace kept"},
      {"a", "/tmp/a", "ask deletion"},
      {"a", "node_modules/a", "ask deletion"},
      {"a", "/tmp/a", "allow free", S_IFREG, Origin::kRun},
      {"/tmp/a", "a", "allow workspace kept"},
      {"a", "/home/u/a", "ask external"},
      {"/home/u/a", "a", "ask external"},
      {"a", ".envrc", "ask protected"},
      {".envrc", "a", "ask protected"},
      {".git", "git", "ask protected", S_IFDIR},
      {"a.key", "a", "deny hidden"},
      {".", "/tmp/p", "deny protected", S_IFDIR},
      {"/home/u/.local", "local", "deny protected", S_IFDIR},
  });
}

TEST_F(FilePolicyTest, ALinkGivesNoFileALessGuardedName) {
  rules_.hide_patterns = {Patterns("*.key\n")};
  const FilePolicy policy(rules_, survey_);
  const FilePairCase rows[] = {
      {"a", "b", "allow workspace kept"},
      {"/tmp/a", "/tmp/b", "allow free"},
      {"a", "node_modules/a", "allow disposable", S_IFREG, Origin::kRun},
      {"a", "node_modules/a", "deny hard-link quiet"},
      {"a", "/tmp/a", "deny hard-link quiet", S_IFREG, Origin::kRun},
      {"/tmp/a", "a", "deny hard-link quiet"},
      {"/home/u/notes", "a", "deny hard-link quiet"},
      {"a.key", "a", "deny hard-link quiet", S_IFREG, Origin::kRun},
      {"a", "a.key", "deny hard-link quiet", S_IFREG, Origin::kRun},
      {".envrc", "a", "deny hard-link quiet"},
      {"a", ".envrc", "deny hard-link quiet"},
      {"/home/u/.aws/config", "a", "deny credentials"},
  };
  for (const FilePairCase& row : rows) {
    EXPECT_EQ(Summary(policy.JudgeLink({Full(row.from), row.type, row.origin},
                                       Full(row.to), facts_, Actor())),
              row.expected)
        << row.from << " to " << row.to;
  }
}

TEST_F(FilePolicyTest, ADirectoryThatCannotBeListedMovesOnlyWhereNoRuleCares) {
  const auto judge = [this](const char* from, const char* to) {
    return Summary(FilePolicy(rules_, survey_)
                       .JudgeUnlistedMove(Full(from), Full(to), facts_));
  };
  EXPECT_EQ(judge("data/db", "moved/db"), "allow workspace");
  EXPECT_EQ(judge("data", ".claude"), "ask unchecked");
  EXPECT_EQ(judge("data", ".git/modules"), "ask unchecked");
  EXPECT_EQ(judge("data", "/tmp/data"), "ask unchecked");
  EXPECT_EQ(judge("/tmp/data", "data"), "deny unchecked");
  rules_.hide_patterns = {Patterns("/data/db/key\n")};
  EXPECT_EQ(judge("data/db", "moved/db"), "deny unchecked");
}

TEST(FileMovesTest, WhatMustBeCopied) {
  struct Row {
    Zone from;
    Zone to;
    bool has_hard_links;
    MoveKind kind;
    bool copied;
  };
  using enum Zone;
  for (const Row& row : std::vector<Row>{
           {kFree, kWorkspace, false, MoveKind::kRename, false},
           {kFree, kWorkspace, true, MoveKind::kRename, true},
           {kWorkspace, kFree, true, MoveKind::kRename, true},
           {kWorkspace, kDisposable, true, MoveKind::kRename, false},
           {kFree, kFree, true, MoveKind::kExchange, false},
           {kFree, kDisposable, false, MoveKind::kExchange, true},
           {kWorkspace, kDisposable, false, MoveKind::kExchange, true},
           {kWorkspace, kWorkspace, true, MoveKind::kExchange, false}}) {
    EXPECT_EQ(MustBeCopied({{.zone = row.from}, {.zone = row.to}},
                           {.has_hard_links = row.has_hard_links}, row.kind),
              row.copied)
        << static_cast<int>(row.from) << " to " << static_cast<int>(row.to);
  }
}

TEST(FileMovesTest, OnlyTheRunsOwnSharedFilesChangeUnchecked) {
  const auto treat = [](Zone zone, Origin origin) {
    return TreatmentOfSharedFile({.zone = zone}, origin);
  };
  EXPECT_EQ(treat(Zone::kDisposable, Origin::kRun), SharedFile::kChange);
  EXPECT_EQ(treat(Zone::kDisposable, Origin::kUser), SharedFile::kUnshare);
  EXPECT_EQ(treat(Zone::kDisposable, Origin::kEarlierRun),
            SharedFile::kJudgeNames);
  EXPECT_EQ(treat(Zone::kWorkspace, Origin::kUser), SharedFile::kJudgeNames);
}

}  // namespace
}  // namespace cordon
