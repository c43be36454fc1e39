#include "commands/history/read/journal_v1.h"

#include <cstdint>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/base/files.h"
#include "core/base/path.h"
#include "core/journal/format/fields.h"
#include "core/journal/format/record.h"

namespace cordon::journal {
namespace {

struct ChangeV1 {
  std::string path;
  bool by_git = false;
  bool same_bytes = false;
  uint64_t staged = 0;
  Entry before;
  Entry after;
};

bool DecodeChangeV1(absl::string_view& bytes, ChangeV1& change) {
  FieldReader fields(bytes);
  change = {};
  fields.Text(change.path);
  fields.Number(change.by_git);
  fields.Number(change.same_bytes);
  fields.Number(change.staged);
  TransferEntry(fields, change.before);
  TransferEntry(fields, change.after);
  if (!fields.ok() || !IsRecordablePath(change.path)) return false;
  bytes = fields.rest();
  return true;
}

}  // namespace

JournalFile ConvertJournalV1(const RunInfo& run, absl::string_view bytes,
                             StageV1 stage) {
  using Kind = JournalRecord::Kind;
  const int64_t start_ns = absl::ToUnixNanos(run.started);
  const int64_t end_ns = absl::ToUnixNanos(run.ended.value_or(run.started));
  std::string at_start;
  std::string at_end;
  for (ChangeV1 change; DecodeChangeV1(bytes, change);) {
    EncodeRecord({.kind = Kind::kBefore,
                  .time_ns = start_ns,
                  .path = change.path,
                  .entry = change.before,
                  .actor = change.by_git ? Actor::kGit : Actor::kOther},
                 at_start);
    if (stage == StageV1::kSealed) {
      EncodeRecord({.kind = Kind::kAfter,
                    .time_ns = end_ns,
                    .path = change.path,
                    .entry = change.after,
                    .continuity = Continuity::kContinued,
                    .digest = change.staged},
                   at_end);
    }
    if (!change.before.info.is_regular()) continue;
    const FileId id = change.before.info.id;
    JournalRecord kept = {
        .kind = Kind::kKept,
        .time_ns = start_ns,
        .path = absl::StrCat("kept/", absl::Hex(id.inode), "-",
                             absl::Hex(id.device_and_birth)),
        .entry = change.before};
    const std::string stored = JoinPath(run.directory, kept.path);
    if (!PathExists(stored)) {
      kept.kept = Kept::kFailed;
      if (PathExists(stored + ".failed")) EncodeRecord(kept, at_start);
      continue;
    }
    EncodeRecord(kept, at_start);
    if (change.same_bytes) {
      kept = {.kind = Kind::kKept,
              .time_ns = end_ns,
              .path = std::move(kept.path),
              .entry = change.after,
              .kept = Kept::kResult};
      EncodeRecord(kept, at_end);
    }
  }
  if (stage == StageV1::kSealed) {
    EncodeRecord({.kind = Kind::kEnd, .time_ns = end_ns}, at_end);
  }
  return {at_start + at_end, stage == StageV1::kSealed
                                 ? !bytes.empty()
                                 : IsDamagedEnding(run, bytes)};
}

}  // namespace cordon::journal
