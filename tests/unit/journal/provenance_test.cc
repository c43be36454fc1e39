#include "core/journal/provenance/provenance.h"

#include <string>

#include "gmock/gmock.h"
#include "tests/support/scratch.h"

namespace cordon {
namespace {

const int64_t kStartNs = journal::NowNs();

FileInfo FileNumber(uint64_t inode, uint64_t birth = 1) {
  return {.id = {inode, birth},
          .mode = S_IFREG,
          .links = 1,
          .changed_ns = kStartNs};
}

TEST(Provenance, OnlyWhatTheRunMadeIsItsOwn) {
  Provenance provenance;
  provenance.NoteCreated(FileNumber(1), "/p/new");
  EXPECT_EQ(provenance.OriginOf(FileNumber(1)), Origin::kRun);
  EXPECT_EQ(provenance.OriginOf(FileNumber(1, 2)), Origin::kUser);

  provenance.NoteReplaced("/p/unpacked");
  provenance.NoteCreated(FileNumber(2), "/p/unpacked");
  EXPECT_EQ(provenance.OriginOf(FileNumber(2)), Origin::kUser);

  // Its second name for the user's file, while that is not the last.
  FileInfo linked = FileNumber(3);
  provenance.NoteLinked(linked, "/p/second");
  EXPECT_EQ(provenance.OriginOfName(linked, "/p/second"), Origin::kUser);
  linked.links = 2;
  EXPECT_EQ(provenance.OriginOfName(linked, "/p/second"), Origin::kRun);
  EXPECT_EQ(provenance.OriginOfName(linked, "/p/first"), Origin::kUser);
  // The name says nothing about another file that comes to have it.
  linked.id.inode = 4;
  EXPECT_EQ(provenance.OriginOfName(linked, "/p/second"), Origin::kUser);
}

TEST(Provenance, AFileThatSomebodyElseChangedIsTheUsers) {
  Provenance provenance;
  FileInfo file = FileNumber(1);
  provenance.NoteCreated(file, "/p/new");
  ++file.changed_ns;
  EXPECT_EQ(provenance.OriginOf(file), Origin::kRun);
  provenance.Release(file.id, file.changed_ns);
  EXPECT_EQ(provenance.OriginOf(file), Origin::kRun);
  ++file.changed_ns;
  EXPECT_EQ(provenance.OriginOf(file), Origin::kUser);
  provenance.WillChange(file);
  EXPECT_EQ(provenance.OriginOf(file), Origin::kUser);
  EXPECT_EQ(provenance.MakerOf(file.id), journal::Maker::kUser);
}

class ProjectProvenance : public ::testing::Test {
 protected:
  Origin OriginFor(const std::string& task, const FileInfo& file) {
    return Provenance(dirs_, scratch_.path(), task).OriginOf(file);
  }

  const test::ScratchDirectory scratch_;
  const UserDirs dirs_ = {.state = scratch_ / "state"};
};

TEST_F(ProjectProvenance, LaterRunsKnowWhatEarlierOnesMade) {
  Provenance first(dirs_, scratch_.path(), "a");
  FileInfo file = FileNumber(1);
  first.NoteCreated(file, "/p/new");
  EXPECT_EQ(OriginFor("a", file), Origin::kTask);
  first.Release(file.id, file.changed_ns);
  first.Publish();
  EXPECT_EQ(OriginFor("a", file), Origin::kTask);
  EXPECT_EQ(OriginFor("b", file), Origin::kEarlierRun);
  EXPECT_EQ(OriginFor("", file), Origin::kEarlierRun);
  EXPECT_EQ(OriginFor("a", FileNumber(1, 2)), Origin::kUser);
  ++file.changed_ns;
  EXPECT_EQ(OriginFor("a", file), Origin::kUser);

  first.Disown(file);
  first.Publish();
  EXPECT_EQ(OriginFor("a", FileNumber(1)), Origin::kUser);
}

TEST_F(ProjectProvenance, TheRecordIsSortedAndForgetsRemovedFiles) {
  constexpr uint64_t kFiles = 5000;
  for (const uint64_t first : {uint64_t{1}, kFiles + 1}) {
    Provenance run(dirs_, scratch_.path(), "");
    for (uint64_t inode = first + kFiles; inode-- > first;) {
      run.NoteCreated(FileNumber(inode), "/p/new");
      run.Release(FileNumber(inode).id, kStartNs);
    }
    run.WillChange(FileNumber(first - 1));
    run.Forget(FileNumber(first - 1).id);
    run.Publish();
    run.Compact();
  }
  Provenance later(dirs_, scratch_.path(), "");
  for (uint64_t inode = 1; inode <= 2 * kFiles + 1; ++inode) {
    const bool is_known = inode != kFiles && inode <= 2 * kFiles;
    ASSERT_EQ(later.OriginOf(FileNumber(inode)),
              is_known ? Origin::kEarlierRun : Origin::kUser)
        << inode;
  }
}

}  // namespace
}  // namespace cordon
