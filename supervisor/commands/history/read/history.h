// What the journals of a span add up to. Bytes and modes belong to a file, and
// a name leads to one, so hard links and moves need no case of their own.

#ifndef CORDON_COMMANDS_HISTORY_READ_HISTORY_H_
#define CORDON_COMMANDS_HISTORY_READ_HISTORY_H_

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "commands/history/read/span.h"
#include "core/base/file_info.h"
#include "core/base/status.h"
#include "core/journal/format/record.h"

namespace cordon::journal {

// Whether somebody else changed a thing between two of the span's changes to
// it.
enum class Interference { kNone, kDuringRun, kBetweenRuns };

// A regular file as it once was, and where those bytes are.
struct Version {
  enum class Bytes {
    kUntouched,  // Still in the file, wherever that is.
    kCopied,     // At the start of `copy`.
    kPrefix,     // At the start of the file, if `digest` agrees.
    kLost,       // Unless the file is still as `at_loss` says.
    kSkipped,    // Likewise, but they can be made again.
  };

  Entry entry;
  Maker maker = Maker::kUser;
  Bytes bytes = Bytes::kUntouched;
  std::string copy;
  uint64_t digest = 0;
  std::pair<uint64_t, int64_t> at_loss;  // Its size and modification time.
};

struct NameHistory;

struct FileHistory {
  // The version to go back to, without taking back anybody else's work.
  const Version* base() const { return users ? users.get() : first.get(); }

  std::unique_ptr<Version> first;  // None if the span made the file.
  std::unique_ptr<Version> users;  // As the last interference left it.
  Interference interference = Interference::kNone;
  // Whether it was ever what a name is to go back to.
  bool had_a_name = false;
  // A database whose log holds changes of the span's, which any reader of it
  // moves into it.
  bool has_changed_log = false;
  Entry left;
  const NameHistory* last_name = nullptr;
  std::vector<std::string> links;  // Names that the store has for it.
  std::string result;              // A copy of it as `left`.
};

struct NameState {
  Entry entry;
  FileHistory* file = nullptr;  // For a regular file.
  Maker maker = Maker::kUser;
};

struct NameHistory {
  // What the span's net change starts from.
  const NameState& before() const {
    return interference == Interference::kDuringRun ? *users : first;
  }

  std::string path;
  Content content = Content::kWork;
  Actor actor = Actor::kOther;  // Who changed it first.
  NameState first;
  std::unique_ptr<NameState> users;  // As the last interference left it.
  Interference interference = Interference::kNone;
  NameState left;
  // Its run was killed, and somebody has changed it since. `left` is then what
  // is there now.
  bool was_changed_after_kill = false;
  uint64_t staged = 0;  // For a git index: its StagedDigest as `left`.
};

// The version of its file that goes with name.before(), or none.
const Version* VersionBefore(const NameHistory& name);

// Type, mode, owner and attributes, and for all but directories also size,
// modification time and link target.
bool LookAlike(const Entry& a, const Entry& b);

class History {
 public:
  static absl::StatusOr<std::unique_ptr<History>> Load(Span span);

  const Span& span() const { return span_; }
  // Sorted by path, so parents come before their children.
  const std::vector<const NameHistory*>& names() const { return sorted_; }
  const FileHistory* FindFile(FileId id) const;
  // Runs whose journal could be read only in part.
  const std::vector<RunInfo>& damaged() const { return damaged_; }

  // Whether nobody has changed what a run left as `left`, and is now `now`.
  bool IsAsLeft(absl::string_view path, const Entry& left, const Entry& now);
  // Whether nobody has changed `now` after that time.
  bool IsNoNewerThan(int64_t time_ns, const Entry& now);

 private:
  class Builder;

  explicit History(Span span) : span_(std::move(span)) {}

  bool WasOpenedUpByKilledUndo(const FileInfo& left, const FileInfo& now) const;
  bool ChangeTimeTells(const FileInfo& now);

  const Span span_;
  std::deque<NameHistory> names_;
  std::deque<FileHistory> files_;
  std::vector<const NameHistory*> sorted_;
  absl::flat_hash_map<FileId, FileHistory*> by_id_;
  std::vector<RunInfo> damaged_;
  // When undos were at work, once that has been needed.
  std::optional<std::vector<std::pair<int64_t, int64_t>>> undo_times_;
};

}  // namespace cordon::journal

#endif  // CORDON_COMMANDS_HISTORY_READ_HISTORY_H_
