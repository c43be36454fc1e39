// The stored record of which files a project's runs have made.

#ifndef CORDON_CORE_JOURNAL_PROVENANCE_MADE_FILES_H_
#define CORDON_CORE_JOURNAL_PROVENANCE_MADE_FILES_H_

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "absl/container/btree_map.h"
#include "absl/container/flat_hash_set.h"
#include "core/base/fd.h"
#include "core/base/file_info.h"

namespace cordon {

// The file is a sorted part, which is searched where it lies, and a short tail
// to which all runs append. Nothing here can fail: a record that is lost costs
// a later run a question. Not thread-safe.
class MadeFiles {
 public:
  struct Key {
    uint64_t inode = 0;
    uint64_t device_and_birth = 0;
    // 0 for the file itself. Otherwise the hash of a further name that a run
    // gave to this very file.
    uint64_t name = 0;

    // NOLINTNEXTLINE(modernize-use-nullptr): it takes the implied 0 for one.
    friend auto operator<=>(const Key&, const Key&) = default;
  };
  struct Record {
    Key key;
    int64_t changed_ns = 0;  // As the run left it; 0 once it is no run's.
    uint64_t task = 0;       // The hash of the task's id, or 0.
  };

  // An empty `path` stands for a record that is not stored.
  explicit MadeFiles(std::string path);
  MadeFiles(const MadeFiles&) = delete;
  MadeFiles& operator=(const MadeFiles&) = delete;
  ~MadeFiles();

  // Need not find what this object appended.
  std::optional<Record> Find(const Key& key);
  void Append(std::span<const Record> records);
  // Sorts the tail in, if it has more than `longest_tail` records.
  void Compact(size_t longest_tail);

  size_t sorted_count() const { return sorted_.size(); }

 private:
  void Open();
  void Unmap();
  void ReadTail();
  size_t SortedEnd() const;

  const std::string path_;
  UniqueFd file_;
  std::span<const Record> sorted_;
  absl::btree_map<Key, Record> tail_;
  size_t read_until_ = 0;
  int64_t next_read_ns_ = 0;
};

// The files of a task that began under a release that stored only 64-bit hashes
// of their identities, in STATE/owners. It is read and never written.
class TaskOwnersV1 {
 public:
  TaskOwnersV1(const std::string& state_directory, const std::string& task);

  bool Contains(const FileId& id) const;

 private:
  absl::flat_hash_set<uint64_t> hashes_;
};

}  // namespace cordon

#endif  // CORDON_CORE_JOURNAL_PROVENANCE_MADE_FILES_H_
