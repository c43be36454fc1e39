// Finds out who has a file open for writing.

#ifndef CORDON_CORE_JOURNAL_EDITS_WRITERS_H_
#define CORDON_CORE_JOURNAL_EDITS_WRITERS_H_

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "core/base/file_info.h"

namespace cordon::journal {

enum class Writers { kNone, kSome, kUnknown };

// Asks the kernel, by taking a read lease on the read-only `fd`. The answer
// covers mappings and descriptors in flight. The caller must close `fd` at
// once, because the lease delays whoever opens the file for writing.
Writers TakeLease(int fd);

struct Writer {
  pid_t pid = 0;
  std::string link;  // Its descriptor's entry in /proc; "" if it has a mapping.
};

// What some processes have open for writing at one moment, as far as /proc
// shows it to this user.
class OpenFiles {
 public:
  explicit OpenFiles(const std::vector<pid_t>& processes);

  std::optional<Writer> WriterOf(const FileInfo& info) const;

 private:
  void ReadDescriptors(pid_t pid);
  void ReadMappings(pid_t pid);

  absl::flat_hash_map<std::pair<dev_t, ino_t>, Writer> writers_;
};

// How many calls that write the process and its reaped children have made.
std::optional<uint64_t> WriteCallsOf(pid_t pid);

// Whether all its threads are waiting, so that none is in the middle of a
// write.
bool IsAsleep(pid_t pid);

// Whether `link`, from a Writer, still leads to the file.
bool StillHolds(const std::string& link, const FileInfo& info);

}  // namespace cordon::journal

#endif  // CORDON_CORE_JOURNAL_EDITS_WRITERS_H_
