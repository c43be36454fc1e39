// Rewrites an index so that git leaves some of its files alone.

#ifndef CORDON_GIT_READER_INDEX_FLAGS_H_
#define CORDON_GIT_READER_INDEX_FLAGS_H_

#include <cstdint>
#include <optional>
#include <string>

#include "absl/container/flat_hash_set.h"
#include "absl/functional/function_ref.h"
#include "absl/strings/string_view.h"
#include "git_reader/index.h"

namespace cordon::git_reader {

// Calls `edit` for each entry, and returns the index with the flags and the
// head that it left there, less the final checksum. Absent if the bytes are
// malformed, the index is split, or no flag was changed.
std::optional<std::string> EditIndexEntries(
    absl::string_view bytes, size_t hash_size,
    absl::FunctionRef<void(IndexEntry&)> edit);

using PathSet = absl::flat_hash_set<std::string>;

// Sets the skip-worktree and assume-unchanged bits of `paths`, in an index that
// was written at `written_seconds`.
std::optional<std::string> MarkEntries(absl::string_view bytes,
                                       size_t hash_size, const PathSet& paths,
                                       int64_t written_seconds);

// Clears those bits again, unless the index `original` has them.
std::optional<std::string> UnmarkEntries(absl::string_view bytes,
                                         size_t hash_size, const PathSet& paths,
                                         absl::string_view original);

}  // namespace cordon::git_reader

#endif  // CORDON_GIT_READER_INDEX_FLAGS_H_
