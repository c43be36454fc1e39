// Stores as released versions wrote them, byte by byte. Nothing here uses
// today's writers, so a change to those cannot hide a break.

#include <fcntl.h>

#include <cstdint>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "commands/history/report/diff.h"
#include "core/base/hash.h"
#include "gmock/gmock.h"
#include "tests/unit/journal/history_test.h"

namespace cordon::journal {
namespace {

std::string Leb128(uint64_t value) {
  std::string bytes;
  for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
  return bytes + static_cast<char>(value);
}

class StoreOfVersion1 : public HistoryTest {
 protected:
  static constexpr char kId[] = "20260101-000000-0123abcd";

  FileInfo Info(const std::string& name) {
    const ErrnoOr<FileInfo> info = StatAt(AT_FDCWD, workspace_ + "/" + name);
    return info.ok() ? *info : FileInfo();
  }

  static std::string EntryBytes(const FileInfo& info) {
    if (info.mode == 0) return Leb128(0);
    std::string bytes;
    for (const uint64_t number :
         {uint64_t{info.mode}, info.id.inode, info.id.device_and_birth,
          uint64_t{0}, uint64_t{info.uid}, uint64_t{info.gid},
          uint64_t{info.links}, info.size,
          static_cast<uint64_t>(info.modified_ns),
          static_cast<uint64_t>(info.changed_ns), uint64_t{0}, uint64_t{0}}) {
      bytes += Leb128(number);
    }
    return bytes;
  }

  // The run overwrites a, moves b to c, and makes `new`.
  RunInfo MakeRun(const std::string& journal_name) {
    const bool is_sealed = journal_name == "changes";
    const std::string directory = absl::StrCat(dirs_.state, "/runs/", kId);
    const std::pair<std::string, FileInfo> before[] = {
        {"a", Info("a")}, {"b", Info("b")}, {"c", {}}, {"new", {}}};
    const FileId kept = before[0].second.id;
    Shell(absl::StrCat("mkdir -p ", directory, "/kept; cp a ", directory,
                       "/kept/", absl::Hex(kept.inode), "-",
                       absl::Hex(kept.device_and_birth),
                       "; echo changed >a; mv b c; echo x >new"));
    std::string journal = "cordon journal 1\n";
    for (const auto& [name, info] : before) {
      const std::string path = absl::StrCat(workspace_, "/", name);
      absl::StrAppend(&journal, Leb128(path.size()), path, std::string(3, '\0'),
                      EntryBytes(info),
                      EntryBytes(is_sealed ? Info(name) : FileInfo()));
    }
    Put(absl::StrCat(directory, "/", journal_name), journal);
    Put(directory + "/run.jsonl",
        absl::StrCat(R"({"v":1,"id":")", kId, R"(","workspace":")", workspace_,
                     R"(","command":["sh"],"task":"t","backend":"native",)",
                     R"("started":"2026-01-01T00:00:00.000000Z"})", "\n",
                     is_sealed
                         ? R"({"v":1,"ended":"2026-01-01T00:00:01.000000Z",)"
                           R"("exit_status":0})"
                           "\n"
                         : ""));
    return LoadRun(dirs_, kId).value();
  }

  static void Put(const std::string& path, const std::string& bytes) {
    ASSERT_TRUE(WriteFileAtomically(path, bytes).ok());
  }

  void ExpectDiffAndUndo(const RunInfo& run) {
    Diff diff = Diff::Of(SpanOf(run)).value();
    EXPECT_EQ(diff.Count().Describe(), "1 created, 1 modified, 1 moved");
    EXPECT_THAT(diff.Patch(diff.files().front()),
                ::testing::HasSubstr("-a\n+changed\n"));
    EXPECT_THAT(TakeBack(run), ::testing::IsEmpty());
    EXPECT_EQ(Shell("echo *; cat a b"), "a b d\na\nb\n");
  }
};

TEST_F(StoreOfVersion1, ARunThatEnded) {
  ExpectDiffAndUndo(MakeRun("changes"));
}

TEST_F(StoreOfVersion1, ARunThatWasKilled) {
  ExpectDiffAndUndo(MakeRun("journal"));
}

TEST_F(StoreOfVersion1, ATaskThatGoesOnAfterTheUpgrade) {
  const RunInfo first = MakeRun("changes");
  const RunInfo second = Record([](RecordedRun& run) {
    run.Write("a", "again\n");
    run.Remove("c");
  });
  Span span = SpanOf(second);
  span.runs.insert(span.runs.begin(), first);
  EXPECT_THAT(TakeBack(span), ::testing::IsEmpty());
  EXPECT_EQ(Shell("echo *; cat a b"), "a b d\na\nb\n");
}

TEST_F(StoreOfVersion1, TheOwnersOfATasksFiles) {
  std::string owners = "cordon-task   1\n";
  for (const auto& [change, name] : {std::pair(1, "a"), {1, "b"}, {2, "b"}}) {
    const FileId id = Info(name).id;
    const uint64_t identity[] = {id.inode, id.device_and_birth};
    const uint64_t record[] = {
        static_cast<uint64_t>(change),
        Fnv1a64({reinterpret_cast<const char*>(identity), sizeof identity})};
    owners.append(reinterpret_cast<const char*>(record), sizeof record);
  }
  Put(absl::StrCat(dirs_.state, "/owners/",
                   absl::Hex(Fnv1a64("t"), absl::kZeroPad16)),
      owners);
  Provenance provenance(dirs_, workspace_, "t");
  EXPECT_EQ(provenance.OriginOf(Info("a")), Origin::kTask);
  EXPECT_EQ(provenance.OriginOf(Info("b")), Origin::kUser);
  EXPECT_EQ(Provenance(dirs_, workspace_, "u").OriginOf(Info("a")),
            Origin::kUser);
}

}  // namespace
}  // namespace cordon::journal
