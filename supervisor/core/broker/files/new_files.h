#ifndef CORDON_CORE_BROKER_FILES_NEW_FILES_H_
#define CORDON_CORE_BROKER_FILES_NEW_FILES_H_

#include <sys/types.h>

#include <array>
#include <chrono>
#include <mutex>
#include <optional>
#include <string>

#include "core/base/file_info.h"
#include "core/broker/process/caller.h"
#include "core/broker/resolve/resolver.h"

namespace cordon {

// The file that each thread created last. Unpackers go on to set its times and
// mode by descriptor, and then its path need not be looked up. Thread-safe.
class NewFiles {
 public:
  void Note(pid_t tid, const FileId& id, const std::string& path);
  // Before a rename or a link, under the file tree's lock.
  void Forget();

  // If `fd` is the caller's new file: the open file itself, with no `parent`
  // and with its whole path as its `name`.
  std::optional<Node> Find(const Caller& caller, int fd);

 private:
  using Clock = std::chrono::steady_clock;
  struct Entry {
    pid_t tid = 0;
    FileId id;
    std::string path;
    Clock::time_point created;
  };

  Entry& EntryOf(pid_t tid) { return entries_[tid % entries_.size()]; }

  std::mutex mutex_;
  std::array<Entry, 16> entries_;
};

}  // namespace cordon

#endif  // CORDON_CORE_BROKER_FILES_NEW_FILES_H_
