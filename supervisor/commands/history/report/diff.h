// The net change of a span, as a person reads it.

#ifndef CORDON_COMMANDS_HISTORY_REPORT_DIFF_H_
#define CORDON_COMMANDS_HISTORY_REPORT_DIFF_H_

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "commands/history/read/areas.h"
#include "commands/history/read/contents.h"
#include "commands/history/read/history.h"
#include "commands/history/read/span.h"
#include "core/base/fd.h"
#include "core/base/status.h"

namespace cordon::journal {

enum class ChangeKind {
  kCreated,
  kDeleted,
  kModified,  // Its bytes, its link target or its type.
  kMetadata,  // Only its mode, owner or extended attributes.
  kMoved,     // It came from another name, and may have been edited too.
};

// "created", "deleted", "modified", "metadata" or "moved".
absl::string_view KindName(ChangeKind kind);

struct FileDiff {
  const NameHistory* name;
  ChangeKind kind;
  Area area;
  const NameHistory* origin = nullptr;  // Where a moved file was.
  std::string moved_from;               // The path of that.

  const std::string& path() const { return name->path; }
  const Entry& before() const { return name->before().entry; }
  const Entry& after() const { return name->left.entry; }
  // Whether it removed or replaced something that no run had made.
  bool destroys_users_file() const;
  // Whether somebody else's edit between two runs is part of the change.
  bool includes_users_edit() const;
  // Whether it is listed when the user has not named any path. Git's own files
  // and build output are only counted.
  bool is_listed() const;
};

// Counts changes as a person would: files, not directories.
struct Tally {
  size_t created = 0;
  size_t modified = 0;
  size_t deleted = 0;
  size_t moved = 0;
  size_t in_git = 0;
  size_t in_output = 0;

  bool empty() const {
    return created + modified + deleted + moved + in_git + in_output == 0;
  }
  // "2 modified, 1 deleted", or "no changes".
  std::string Describe() const;
};

class Diff {
 public:
  static absl::StatusOr<Diff> Of(const Span& span);

  // Sorted by path. A move is one entry, under its new name. Files that were
  // only touched are left out, and so is an agent's own state.
  const std::vector<FileDiff>& files() const { return files_; }
  // Those at or below one of the canonical `paths`, or moved from there.
  std::vector<FileDiff> FilesWithin(
      const std::vector<std::string>& paths) const;

  Tally Count() const;

  // A unified diff of one file, a line that says why there is none ("Binary
  // file ..."), or "" if its bytes did not change. The names in it are
  // Printable; its lines of text are as in the file.
  std::string Patch(const FileDiff& diff);
  // Likewise, with git's headers for what hunks cannot say: moves, modes, links
  // and empty files. `patch -p1` and `git apply` take it.
  std::string PatchToApply(const FileDiff& diff);

  const History& history() const { return *history_; }
  Contents& contents() { return *contents_; }

 private:
  std::unique_ptr<History> history_;
  std::unique_ptr<Contents> contents_;
  std::vector<FileDiff> files_;
};

absl::StatusOr<Tally> TallyRun(const UserDirs& dirs, const RunInfo& run);

}  // namespace cordon::journal

#endif  // CORDON_COMMANDS_HISTORY_REPORT_DIFF_H_
