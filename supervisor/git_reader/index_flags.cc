#include "git_reader/index_flags.h"

#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "core/base/byte_reader.h"

namespace cordon::git_reader {
namespace {

constexpr size_t kIndexHeaderSize = 12;
constexpr size_t kIndexVersionAt = 7;
constexpr size_t kEntryModifiedAt = 8;  // Seconds, in an entry's head.

void AppendFlags(std::string& bytes, uint16_t flags) {
  bytes += static_cast<char>(flags >> 8);
  bytes += static_cast<char>(flags & 0xff);
}

}  // namespace

std::optional<std::string> EditIndexEntries(
    absl::string_view bytes, size_t hash_size,
    absl::FunctionRef<void(IndexEntry&)> edit) {
  if (bytes.size() < kIndexHeaderSize) return std::nullopt;
  std::string edited(bytes.substr(0, kIndexHeaderSize));
  const bool is_padded = edited[kIndexVersionAt] != 4;
  bool changed = false;
  bool any_extended = false;
  const auto extensions =
      ForEachIndexEntry(bytes, hash_size, [&](const IndexEntry& original) {
        IndexEntry entry = original;
        edit(entry);
        changed |= entry.flags != original.flags ||
                   entry.extended_flags != original.extended_flags;
        const size_t start = edited.size();
        const bool extended = entry.extended_flags != 0;
        any_extended |= extended;
        absl::StrAppend(&edited, entry.head);
        AppendFlags(edited, (entry.flags & ~IndexEntry::kExtended) |
                                (extended ? IndexEntry::kExtended : 0));
        if (extended) AppendFlags(edited, entry.extended_flags);
        absl::StrAppend(&edited, entry.encoded_path);
        if (is_padded) edited.append((start - edited.size()) % 8, '\0');
      });
  if (!extensions || !changed) return std::nullopt;
  if (is_padded) edited[kIndexVersionAt] = any_extended ? 3 : 2;

  for (ByteReader reader(*extensions); !reader.rest().empty();) {
    const absl::string_view start = reader.rest();
    const absl::string_view signature = reader.Bytes(4);
    reader.Counted(4);
    if (signature == "link") return std::nullopt;
    // These two only say where entries lie, and are optional.
    if (signature == "EOIE" || signature == "IEOT") continue;
    absl::StrAppend(&edited,
                    start.substr(0, start.size() - reader.rest().size()));
  }
  return edited;
}

std::optional<std::string> MarkEntries(absl::string_view bytes,
                                       size_t hash_size, const PathSet& paths,
                                       int64_t written_seconds) {
  std::string head;
  return EditIndexEntries(bytes, hash_size, [&](IndexEntry& entry) {
    if (!paths.contains(entry.path)) return;
    entry.flags |= IndexEntry::kAssumeValid;
    entry.extended_flags |= IndexEntry::kSkipWorktree;
    // Whatever the bits say, git reads a file that is as new as the index.
    if (ByteReader(entry.head.substr(kEntryModifiedAt)).Number(4) >=
        written_seconds) {
      head = std::string(entry.head);
      entry.head = head.replace(kEntryModifiedAt, 4, 4, '\0');
    }
  });
}

std::optional<std::string> UnmarkEntries(absl::string_view bytes,
                                         size_t hash_size, const PathSet& paths,
                                         absl::string_view original) {
  absl::flat_hash_map<std::string, std::pair<uint16_t, uint16_t>> own_flags;
  ForEachIndexEntry(original, hash_size, [&](const IndexEntry& entry) {
    if (paths.contains(entry.path)) {
      own_flags[entry.path] = {entry.flags, entry.extended_flags};
    }
  });
  return EditIndexEntries(bytes, hash_size, [&](IndexEntry& entry) {
    if (!paths.contains(entry.path)) return;
    const auto [flags, extended_flags] = own_flags[entry.path];
    entry.flags &= flags | ~IndexEntry::kAssumeValid;
    entry.extended_flags &= extended_flags | ~IndexEntry::kSkipWorktree;
  });
}

}  // namespace cordon::git_reader
