#include "core/journal/format/record.h"

#include <chrono>

#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "core/base/path.h"
#include "core/journal/format/fields.h"

namespace cordon::journal {
namespace {

template <typename Fields, typename RecordType>
void TransferRecord(Fields& fields, RecordType& record) {
  fields.Number(record.kind);
  fields.Number(record.time_ns);
  fields.Text(record.path);
  TransferEntry(fields, record.entry);
  fields.Number(record.actor);
  fields.Number(record.content);
  fields.Number(record.maker);
  fields.Number(record.continuity);
  fields.Number(record.kept);
  fields.Number(record.digest);
}

bool IsValidRecord(const JournalRecord& record) {
  if (record.actor > Actor::kGit || record.content > Content::kAgentState ||
      record.maker > Maker::kNew || record.kept > Kept::kResult ||
      record.continuity > Continuity::kOthersOnly) {
    return false;
  }
  switch (record.kind) {
    case JournalRecord::Kind::kBefore:
    case JournalRecord::Kind::kAfter:
      return IsRecordablePath(record.path);
    case JournalRecord::Kind::kKept:
      return record.path.empty() || IsRecordablePath("/" + record.path);
    case JournalRecord::Kind::kEnd:
      return true;
  }
  return false;
}

}  // namespace

int64_t NowNs() {
  return std::chrono::nanoseconds(
             std::chrono::system_clock::now().time_since_epoch())
      .count();
}

void EncodeRecord(const JournalRecord& record, std::string& out) {
  FieldWriter fields(out);
  TransferRecord(fields, record);
}

bool DecodeRecord(absl::string_view& bytes, JournalRecord& record) {
  FieldReader fields(bytes);
  record = {};
  TransferRecord(fields, record);
  if (!fields.ok() || !IsValidRecord(record)) return false;
  bytes = fields.rest();
  return true;
}

bool IsRecordablePath(absl::string_view path) {
  return absl::StartsWith(path, "/") && !absl::StrContains(path, '\0') &&
         !absl::StrContains(path, "//") && !absl::StrContains(path, "/../") &&
         !absl::StrContains(path, "/./") && !Basename(path).empty() &&
         Basename(path) != "." && Basename(path) != "..";
}

absl::string_view GitDirectoryOf(absl::string_view path) {
  const size_t at = path.find("/.git/");
  if (at != absl::string_view::npos) return path.substr(0, at + 5);
  return absl::EndsWith(path, "/.git") ? path : "";
}

bool IsGitIndex(absl::string_view path) {
  return absl::EndsWith(path, "/index") && !GitDirectoryOf(path).empty();
}

bool IsSharedGitIndex(absl::string_view path) {
  return absl::StartsWith(Basename(path), "sharedindex.") &&
         !GitDirectoryOf(path).empty();
}

absl::string_view DatabaseOfLog(absl::string_view path) {
  return absl::ConsumeSuffix(&path, "-wal") ? path : "";
}

}  // namespace cordon::journal
