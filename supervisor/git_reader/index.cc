#include "git_reader/index.h"

#include <algorithm>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/git/reader_protocol.h"

namespace cordon::git_reader {
namespace {

// The rest of an entry's stat data.
constexpr size_t kBytesBeforeMode = 24;
constexpr size_t kBytesAfterMode = 12;

// The body of the extension with this signature, or "".
absl::string_view FindExtension(absl::string_view extensions,
                                absl::string_view signature) {
  ByteReader reader(extensions);
  while (!reader.rest().empty()) {
    const absl::string_view found = reader.Bytes(4);
    const absl::string_view body = reader.Counted(4);
    if (found == signature) return body;
  }
  return {};
}

// The first `size` bits of an EWAH bitmap: marker words, each standing for a
// run of equal words and followed by a number of literal ones.
std::vector<bool> ReadBitmap(ByteReader& reader, size_t size) {
  reader.Number(4);  // The count of bits.
  ByteReader words(reader.Bytes(size_t{reader.Number(4)} * 8));
  std::vector<bool> bits;
  while (!words.rest().empty() && bits.size() < size) {
    const uint64_t marker = words.Number64();
    const uint64_t run = (marker >> 1 & 0xffffffff) * 64;
    bits.resize(std::min<uint64_t>(size, bits.size() + run), (marker & 1) != 0);
    for (uint64_t left = marker >> 33; left > 0 && words.ok(); --left) {
      const uint64_t word = words.Number64();
      for (int bit = 0; bit < 64; ++bit) bits.push_back((word >> bit & 1) != 0);
    }
  }
  bits.resize(size);
  return bits;
}

}  // namespace

uint64_t ReadOffsetVarint(ByteReader& reader) {
  uint64_t byte = reader.Number(1);
  uint64_t value = byte & 0x7f;
  while ((byte & 0x80) != 0) {
    byte = reader.Number(1);
    value = (value + 1) << 7 | (byte & 0x7f);
  }
  return value;
}

std::optional<absl::string_view> ForEachIndexEntry(
    absl::string_view bytes, size_t hash_size,
    absl::FunctionRef<void(const IndexEntry&)> visit) {
  if (bytes.size() < hash_size) return std::nullopt;
  ByteReader reader(bytes.substr(0, bytes.size() - hash_size));
  if (reader.Bytes(4) != "DIRC") return std::nullopt;
  const uint32_t version = reader.Number(4);
  if (version < 2 || version > 4) return std::nullopt;
  std::string path;
  size_t path_bytes = 0;
  for (uint32_t left = reader.Number(4); left > 0; --left) {
    const absl::string_view start = reader.rest();
    IndexEntry entry;
    reader.Bytes(kBytesBeforeMode);
    entry.mode = reader.Bytes(4);
    reader.Bytes(kBytesAfterMode);
    entry.object = reader.Bytes(hash_size);
    entry.head = start.substr(0, start.size() - reader.rest().size());
    entry.flags = reader.Number(2);
    if ((entry.flags & IndexEntry::kExtended) != 0) {
      entry.extended_flags = reader.Number(2);
    }
    const absl::string_view name = reader.rest();
    // Version 4 says how much of the previous path to drop, and has no padding.
    const uint64_t dropped =
        version == 4 ? ReadOffsetVarint(reader) : path.size();
    if (dropped > path.size()) return std::nullopt;
    path.resize(path.size() - dropped);
    absl::StrAppend(&path, reader.Until('\0'));
    entry.path = path;
    entry.encoded_path = name.substr(0, name.size() - reader.rest().size());
    if (version != 4) reader.Bytes((reader.rest().size() - start.size()) % 8);
    path_bytes += path.size();
    if (!reader.ok() || path_bytes > git::protocol::kMaxIndexBytes)
      return std::nullopt;
    visit(entry);
  }
  return reader.rest();
}

std::optional<IndexListing> ListIndex(
    absl::string_view bytes, size_t hash_size,
    absl::FunctionRef<std::string(const std::string& name)> read_sibling) {
  IndexListing listing;
  std::vector<std::string>& paths = listing.paths;
  const auto add = [&](const IndexEntry& entry) {
    paths.emplace_back(entry.path);
    listing.digest = Fnv1a64(
        entry.path, Fnv1a64(entry.object, Fnv1a64(entry.mode, listing.digest)));
  };
  const auto extensions = ForEachIndexEntry(bytes, hash_size, add);
  if (!extensions) return std::nullopt;

  ByteReader link(FindExtension(*extensions, "link"));
  const absl::string_view shared = link.Bytes(hash_size);
  if (shared.find_first_not_of('\0') != absl::string_view::npos) {
    const size_t own = paths.size();
    const std::string shared_bytes =
        read_sibling("sharedindex." + absl::BytesToHexString(shared));
    if (!ForEachIndexEntry(shared_bytes, hash_size, add)) return std::nullopt;
    const std::vector<bool> deleted = ReadBitmap(link, paths.size() - own);
    for (size_t i = 0; i < deleted.size(); ++i) {
      if (deleted[i]) paths[own + i].clear();
    }
  }
  // An entry that only replaces a shared one has no path either.
  std::erase(paths, "");
  if (!std::is_sorted(paths.begin(), paths.end())) {
    std::sort(paths.begin(), paths.end());
  }
  return listing;
}

}  // namespace cordon::git_reader
