#ifndef CORDON_CORE_JOURNAL_TREE_H_
#define CORDON_CORE_JOURNAL_TREE_H_

#include <sys/types.h>

#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/string_view.h"
#include "core/base/fd.h"
#include "core/base/file_info.h"
#include "core/base/status.h"
#include "core/journal/format/record.h"

namespace cordon::journal {

// Reaches canonical paths in a tree that a confined program has shaped, with
// the user's full rights. So it follows no symbolic link, at any depth.
class Tree {
 public:
  // What to do about a directory of the user's whose mode is in the way.
  enum class Modes {
    kOverride,  // It is opened up, and gets its mode back when this goes.
    kRespect,
  };

  struct Place {
    int parent_fd;  // Good until the next call.
    std::string name;
  };

  explicit Tree(Modes modes = Modes::kOverride) : modes_(modes) {}
  // `will_open_up` hears of each such directory.
  using Listener =
      std::function<void(const std::string& path, const FileInfo&)>;
  explicit Tree(Listener will_open_up)
      : modes_(Modes::kOverride), will_open_up_(std::move(will_open_up)) {}
  Tree(const Tree&) = delete;
  Tree& operator=(const Tree&) = delete;
  ~Tree();

  // ENOTDIR if a link or a file stands where an ancestor should be.
  ErrnoOr<Place> Locate(absl::string_view path);
  // Likewise, for making or removing that name.
  ErrnoOr<Place> LocateForChange(absl::string_view path);

  // An entry that does not exist() if the path leads nowhere.
  ErrnoOr<Entry> Look(absl::string_view path);
  // Likewise, but fills in only `info`, which is cheaper.
  ErrnoOr<Entry> Stat(absl::string_view path);

  ErrnoOr<std::vector<std::string>> List(const std::string& directory);
  ErrnoOr<UniqueFd> OpenToRead(absl::string_view path);

  // The directory has been removed, or been given the mode that it is to keep.
  void Forget(const std::string& directory);

 private:
  Errno Enter(absl::string_view directory);
  // Gives the owner every right in the current directory. False if that is no
  // change, or not allowed.
  bool OpenUp();

  const Modes modes_;
  const Listener will_open_up_;
  std::string current_path_;
  UniqueFd current_;
  bool is_current_opened_up_ = false;
  // Children before their parents.
  std::map<std::string, FileInfo, std::greater<>> opened_up_;
};

}  // namespace cordon::journal

#endif  // CORDON_CORE_JOURNAL_TREE_H_
