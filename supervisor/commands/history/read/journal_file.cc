#include "commands/history/read/journal_file.h"

#include <fcntl.h>

#include <algorithm>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "commands/history/read/journal_v1.h"
#include "core/base/file_info.h"
#include "core/base/files.h"
#include "core/base/path.h"
#include "core/journal/format/record.h"
#include "core/journal/format/store.h"

namespace cordon::journal {
namespace {

constexpr size_t kMaxJournalBytes = size_t{8} << 30;
// The confined programs outlive a killed supervisor by a moment.
constexpr int64_t kLastWriteGraceNs = 40'000'000;
// A run's end is recorded to the microsecond.
constexpr int64_t kRecordedTimeNs = 1000;
constexpr size_t kLongestTornRecord = 256 << 10;

int64_t ModifiedNs(const RunInfo& run, absl::string_view name) {
  const ErrnoOr<FileInfo> info =
      StatAt(AT_FDCWD, JoinPath(run.directory, name));
  return info.ok() ? info->modified_ns : 0;
}

}  // namespace

absl::StatusOr<JournalFile> ReadJournalFile(const RunInfo& run) {
  std::string path = JoinPath(run.directory, kSealedJournalNameV1);
  absl::StatusOr<std::string> bytes = ReadFile(path, kMaxJournalBytes);
  const bool is_sealed_v1 = !absl::IsNotFound(bytes.status());
  if (!is_sealed_v1) {
    path = JoinPath(run.directory, kJournalName);
    bytes = ReadFile(path, kMaxJournalBytes);
  }
  if (absl::IsNotFound(bytes.status())) return JournalFile();
  RETURN_IF_ERROR(bytes.status());

  if (absl::StartsWith(*bytes, kJournalHeader)) {
    bytes->erase(0, kJournalHeader.size());
    return JournalFile{*std::move(bytes)};
  }
  if (absl::StartsWith(*bytes, kJournalHeaderV1)) {
    return ConvertJournalV1(
        run, absl::string_view(*bytes).substr(kJournalHeaderV1.size()),
        is_sealed_v1 ? StageV1::kSealed : StageV1::kUnsealed);
  }
  // A power cut can leave zeros in place of what was last written.
  const absl::string_view written =
      absl::string_view(*bytes).substr(0, bytes->find('\0'));
  if (absl::StartsWith(kJournalHeader, written)) {
    return JournalFile{.is_damaged = run.ended.has_value() ||
                                     IsDamagedEnding(run, *bytes)};
  }
  return absl::FailedPreconditionError(
      absl::StrCat(path, absl::StartsWith(*bytes, "cordon journal ")
                             ? " was written by a newer Cordon"
                             : " is not a journal"));
}

bool HasJournal(const RunInfo& run) {
  return PathExists(JoinPath(run.directory, kJournalName)) ||
         PathExists(JoinPath(run.directory, kSealedJournalNameV1));
}

int64_t LastChangeNs(const RunInfo& run) {
  if (run.ended) return absl::ToUnixNanos(*run.ended) + kRecordedTimeNs;
  if (IsLive(run)) return INT64_MAX;
  return std::max(ModifiedNs(run, kJournalName), ModifiedNs(run, kStampName)) +
         kLastWriteGraceNs;
}

bool IsDamagedEnding(const RunInfo& run, absl::string_view rest) {
  if (rest.empty()) return false;
  const size_t last = rest.find_last_not_of('\0');
  const bool has_hole = rest[0] == '\0' && last != absl::string_view::npos;
  return run.ended.has_value() || has_hole ||
         (last != absl::string_view::npos && last > kLongestTornRecord);
}

}  // namespace cordon::journal
