// Git's index file, versions 2 to 4, as gitformat-index(5) describes it.

#ifndef CORDON_GIT_READER_INDEX_H_
#define CORDON_GIT_READER_INDEX_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/string_view.h"
#include "core/base/byte_reader.h"
#include "core/base/hash.h"

namespace cordon::git_reader {

// Git's offset encoding, in which each further byte also adds one.
uint64_t ReadOffsetVarint(ByteReader& reader);

struct IndexEntry {
  static constexpr uint16_t kAssumeValid = 0x8000;   // In `flags`.
  static constexpr uint16_t kExtended = 0x4000;      // In `flags`.
  static constexpr uint16_t kSkipWorktree = 0x4000;  // In `extended_flags`.

  absl::string_view head;  // All before the flags: stat data and object id.
  absl::string_view mode;
  absl::string_view object;
  uint16_t flags = 0;
  uint16_t extended_flags = 0;
  absl::string_view encoded_path;  // With its NUL, and without padding.
  absl::string_view path;          // Valid only during the visit.
};

// Visits the entries of one index file, and returns the extensions that follow
// them. Absent if the bytes are malformed.
std::optional<absl::string_view> ForEachIndexEntry(
    absl::string_view bytes, size_t hash_size,
    absl::FunctionRef<void(const IndexEntry&)> visit);

struct IndexListing {
  std::vector<std::string> paths;  // Sorted, and relative to the work tree.
  // Of every entry's mode, object name and path. The same in every release.
  uint64_t digest = kFnv1a64OfNothing;
};

// Absent if the bytes are malformed. The checksum is not verified.
// `read_sibling` gives a file beside the index: a split index's shared half.
std::optional<IndexListing> ListIndex(
    absl::string_view bytes, size_t hash_size,
    absl::FunctionRef<std::string(const std::string& name)> read_sibling);

}  // namespace cordon::git_reader

#endif  // CORDON_GIT_READER_INDEX_H_
