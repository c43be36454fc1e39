#ifndef CORDON_COMMANDS_HISTORY_READ_CONTENTS_H_
#define CORDON_COMMANDS_HISTORY_READ_CONTENTS_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "commands/history/read/history.h"
#include "core/base/fd.h"
#include "core/base/file_info.h"
#include "core/base/status.h"
#include "core/journal/tree.h"

namespace cordon::journal {

// Finds the bytes that a file once had: in the store, in the tree, or among
// what later runs kept before they changed it again.
class Contents {
 public:
  enum class Search { kSpan, kLaterRunsToo };

  explicit Contents(const History& history) : history_(history) {}

  // The bytes of VersionBefore(name) are at the start of the result.
  ErrnoOr<UniqueFd> OpenBefore(const NameHistory& name, Search search);
  ErrnoOr<UniqueFd> OpenLeft(const NameHistory& name, Search search);

  // Whether `name` is known to have had the same bytes before and after.
  bool HasSameBytes(const NameHistory& name);

  // A file in the store that starts with the bytes of `version`, or "".
  std::string FindInStore(const FileHistory& file, const Version& version,
                          Search search);

  // Whether `fd`, which is `file` itself or a whole copy of it as `seen`,
  // starts with the bytes of `version` without the help of `version.copy`.
  static bool StillHas(const FileHistory& file, const Version& version, int fd,
                       const FileInfo& seen);

 private:
  struct Stored {
    std::string path;
    FileInfo info;  // Of the file when it was kept.
  };

  const std::vector<Stored>& KeptLater(FileId id);

  const History& history_;
  Tree tree_;
  std::optional<absl::flat_hash_map<FileId, std::vector<Stored>>> later_;
};

}  // namespace cordon::journal

#endif  // CORDON_COMMANDS_HISTORY_READ_CONTENTS_H_
