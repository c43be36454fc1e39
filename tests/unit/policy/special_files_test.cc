#include "core/policy/files/special_files.h"

#include "tests/unit/policy/file_policy_fixture.h"

namespace cordon {
namespace {

TEST(SpecialFilesTest, AnObjectWithNoPath) {
  struct Row {
    FileOp op;
    NamelessObject object;
    bool allowed;
  };
  const std::string deleted = "/p/a (deleted)";
  for (const Row& row : std::vector<Row>{
           {kWrite, {"pipe:[7]", Origin::kUser, true}, true},
           {kWrite, {"/memfd:a (deleted)"}, true},
           {kRead, {deleted}, false},
           {kRead, {deleted, Origin::kRun}, true},
           {kRead, {deleted, Origin::kUser, true, {.reads = true}}, true},
           {kWrite, {deleted, Origin::kUser, true, {.reads = true}}, false},
           {kMetadata, {deleted, Origin::kUser, true}, false},
           {kMetadata, {deleted, Origin::kRun, true}, true}}) {
    EXPECT_EQ(JudgeNameless(row.op, row.object).allowed(), row.allowed)
        << row.object.description << ", op " << static_cast<int>(row.op);
  }
}

TEST(SpecialFilesTest, FilesOfProcesses) {
  const auto allows = [](FileOp op, const char* name, ProcOwner owner) {
    return JudgeProcessFile(op, JoinPath("/proc/7", name), S_IFREG, owner)
        .allowed();
  };
  EXPECT_TRUE(allows(kRead, "cmdline", ProcOwner::kForeign));
  EXPECT_FALSE(allows(kRead, "environ", ProcOwner::kForeign));
  EXPECT_TRUE(allows(kRead, "environ", ProcOwner::kInTree));
  EXPECT_TRUE(allows(kWrite, "comm", ProcOwner::kCaller));
  EXPECT_FALSE(allows(kWrite, "uid_map", ProcOwner::kCaller));
}

TEST(SpecialFilesTest, AHandedInFileOpensOnlyAsItWasHandedIn) {
  const auto passes = [](FileOp op, Zone zone, HeldAccess held) {
    Judgement judgement = {.op = op, .zone = zone};
    PassIfHeld(judgement, {.mode = S_IFREG}, held);
    return judgement.allowed();
  };
  EXPECT_TRUE(passes(kWrite, Zone::kExternal, {.writes = true}));
  EXPECT_FALSE(passes(kWrite, Zone::kExternal, {.reads = true}));
  EXPECT_FALSE(passes(kMetadata, Zone::kExternal, {.writes = true}));
  EXPECT_TRUE(passes(kRead, Zone::kHidden, {.reads = true}));
  EXPECT_FALSE(passes(kWrite, Zone::kHidden, {.writes = true}));
}

}  // namespace
}  // namespace cordon
