// What a journal consists of. docs/reference/journal.md gives the stored form.

#ifndef CORDON_CORE_JOURNAL_FORMAT_RECORD_H_
#define CORDON_CORE_JOURNAL_FORMAT_RECORD_H_

#include <cstdint>
#include <string>

#include "absl/strings/string_view.h"
#include "core/base/file_info.h"

namespace cordon::journal {

inline constexpr absl::string_view kJournalHeader = "cordon journal 2\n";

// What has a name at one moment: everything about it but a file's bytes.
struct Entry {
  FileInfo info;
  std::string link_target;
  std::string attributes;  // Extended ones, each as "NAME\0SIZE\0VALUE".

  bool exists() const { return info.mode != 0; }
};

// The values of these enums are stored, so new ones go at the end.

enum class Actor : uint8_t { kOther, kGit };

enum class Content : uint8_t {
  kWork,
  kOutput,      // Anything in a disposable directory, whoever made it.
  kAgentState,  // What an agent stores for itself.
};

enum class Maker : uint8_t {
  kUser,
  kRun,  // This run before its last checkpoint, or an earlier run.
  kNew,  // This run, since its start and its last checkpoint.
};

enum class Continuity : uint8_t {
  kAfresh,     // Somebody else may have had a hand in this state.
  kContinued,  // The run has not finished changing the file since its last
               // record.
  // The run has it open, but only somebody else has written it since then.
  kOthersOnly,
};

enum class Kept : uint8_t {
  kCopy,
  kLink,     // The store has a name for the file itself.
  kLength,   // It is only being appended to, so the old bytes stay in it.
  kFailed,   // Its bytes could not be kept.
  kSkipped,  // They can be made again, and the budget for such bytes is spent.
  kDropped,  // The copy is gone again, since the file was never written.
  kResult,   // A copy of the file as the run left it, for `diff`.
};

struct JournalRecord {
  enum class Kind : uint8_t {
    kBefore = 1,  // `path` leads to `entry`, and the run is about to change it.
    kAfter,  // The run has finished changing `path`, which leads to `entry`.
    kKept,   // The bytes of `entry` are at `path` in the run's directory.
    kEnd,
  };

  Kind kind = Kind::kEnd;
  int64_t time_ns = 0;
  std::string path;
  Entry entry;
  Actor actor = Actor::kOther;
  Content content = Content::kWork;
  Maker maker = Maker::kUser;
  Continuity continuity = Continuity::kAfresh;
  Kept kept = Kept::kCopy;
  // A git index's StagedDigest, or with Kept::kLength the file's PrefixDigest.
  uint64_t digest = 0;
};

// The clock of records and checkpoints. Unlike absl::Now, which extrapolates,
// it agrees between processes.
int64_t NowNs();

void EncodeRecord(const JournalRecord& record, std::string& out);

// Takes one record off the front of `bytes`. Returns false, and leaves `bytes`
// alone, if they do not start with a whole and valid one.
bool DecodeRecord(absl::string_view& bytes, JournalRecord& record);

// Whether `path` is absolute and normalised, as every recorded path is.
bool IsRecordablePath(absl::string_view path);

// The outermost `.git` that `path` is or lies in, or "".
absl::string_view GitDirectoryOf(absl::string_view path);

bool IsGitIndex(absl::string_view path);
// The larger part of a split index, which is named by the hash of its bytes.
bool IsSharedGitIndex(absl::string_view path);

// The SQLite database whose write-ahead log would be at `path`, or "".
absl::string_view DatabaseOfLog(absl::string_view path);

}  // namespace cordon::journal

#endif  // CORDON_CORE_JOURNAL_FORMAT_RECORD_H_
