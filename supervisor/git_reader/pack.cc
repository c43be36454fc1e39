#include "git_reader/pack.h"

#include <algorithm>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "core/base/byte_reader.h"
#include "git_reader/index.h"

namespace cordon::git_reader {
namespace {

// An index has a header and 256 running counts; then a table each of ids,
// checksums, offsets and large offsets; then two hashes.
constexpr absl::string_view kPackIndexHeader("\xfftOc\0\0\0\2", 8);
constexpr size_t kIdTableStart = 8 + 256 * 4;
constexpr uint32_t kLargeOffset = 0x80000000;

constexpr int kOffsetDelta = 6;
constexpr int kReferenceDelta = 7;
constexpr int kMaxDeltaDepth = 4095;  // Git's own limit.
constexpr size_t kMaxRecentBytes = 32 << 20;

// Seven bits a byte, the lowest first, from bit `shift` on.
uint64_t ReadSize(ByteReader& reader, int shift = 0) {
  uint64_t size = 0;
  for (uint64_t byte = 0x80; (byte & 0x80) != 0 && shift < 64; shift += 7) {
    byte = reader.Number(1);
    size |= (byte & 0x7f) << shift;
  }
  return size;
}

// Each bit of `present` says whether that byte of the number follows.
size_t ReadSparseNumber(ByteReader& reader, uint32_t present) {
  size_t number = 0;
  for (int shift = 0; present != 0; present >>= 1, shift += 8) {
    if ((present & 1) != 0) number |= size_t{reader.Number(1)} << shift;
  }
  return number;
}

}  // namespace

std::optional<size_t> IdTable::Find(absl::string_view id) const {
  for (size_t low = 0, high = size(); low < high;) {
    const size_t middle = (low + high) / 2;
    const int order = (*this)[middle].compare(id);
    if (order == 0) return middle;
    if (order < 0) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return std::nullopt;
}

std::optional<IdTable> IdsInPackIndex(absl::string_view index) {
  if (!absl::StartsWith(index, kPackIndexHeader)) return std::nullopt;
  ByteReader reader(index);
  reader.Bytes(kIdTableStart - 4);
  const size_t count = reader.Number(4);
  for (const size_t hash_size : {kSha1Size, kSha256Size}) {
    const size_t least = count * (hash_size + 8) + 2 * hash_size;
    if (reader.rest().size() >= least &&
        reader.rest().size() <= least + count * 8) {
      return IdTable{reader.Bytes(count * hash_size), hash_size};
    }
  }
  return std::nullopt;
}

std::optional<std::string> ApplyDelta(absl::string_view base,
                                      absl::string_view delta) {
  ByteReader reader(delta);
  if (ReadSize(reader) != base.size()) return std::nullopt;
  const uint64_t size = ReadSize(reader);
  if (size > kMaxObjectBytes) return std::nullopt;
  std::string result;
  while (!reader.rest().empty() && result.size() <= size) {
    const uint32_t instruction = reader.Number(1);
    if ((instruction & 0x80) == 0) {
      absl::StrAppend(&result, reader.Bytes(instruction));
      continue;
    }
    const size_t start = ReadSparseNumber(reader, instruction & 0xf);
    const size_t length = ReadSparseNumber(reader, instruction >> 4 & 0x7);
    if (start > base.size()) return std::nullopt;
    absl::StrAppend(&result,
                    base.substr(start, length == 0 ? 0x10000 : length));
  }
  if (!reader.ok() || result.size() != size) return std::nullopt;
  return result;
}

std::unique_ptr<Pack> Pack::Open(Files& files, const std::string& index) {
  auto pack = std::make_unique<Pack>();
  pack->index_ = files.Map(index);
  pack->data_ =
      files.Map(absl::StrCat(absl::StripSuffix(index, ".idx"), ".pack"));
  if (pack->index_ == nullptr || pack->data_ == nullptr) return nullptr;
  const std::optional<IdTable> ids = IdsInPackIndex(pack->index_->bytes());
  if (!ids) return nullptr;
  pack->ids_ = *ids;
  return pack;
}

std::optional<uint64_t> Pack::OffsetOf(absl::string_view id) const {
  const std::optional<size_t> position = ids_.Find(id);
  if (!position) return std::nullopt;
  ByteReader reader(index_->bytes());
  reader.Bytes(kIdTableStart + ids_.bytes.size() + ids_.size() * 4);
  ByteReader offsets(reader.Bytes(ids_.size() * 4));
  offsets.Bytes(*position * 4);
  const uint32_t offset = offsets.Number(4);
  if ((offset & kLargeOffset) == 0) return offset;
  reader.Bytes(size_t{offset & ~kLargeOffset} * 8);
  return reader.Number64();
}

std::shared_ptr<const Object> Pack::Read(const ObjectId& id) {
  const std::optional<uint64_t> offset = OffsetOf(id);
  return offset ? ReadAt(*offset, 0) : nullptr;
}

std::shared_ptr<const Object> Pack::ReadAt(uint64_t offset, int depth) {
  if (const auto known = recent_.find(offset); known != recent_.end()) {
    return known->second;
  }
  std::optional<Object> object =
      depth <= kMaxDeltaDepth ? Unpack(offset, depth) : std::nullopt;
  if (!object) return nullptr;
  auto shared = std::make_shared<const Object>(*std::move(object));
  recent_[offset] = shared;
  recent_bytes_ += sizeof(Object) + shared->body.size();
  if (recent_bytes_ > kMaxRecentBytes) {
    recent_.clear();
    recent_bytes_ = 0;
  }
  return shared;
}

std::optional<Object> Pack::Unpack(uint64_t offset, int depth) {
  ByteReader reader(data_->bytes());
  reader.Bytes(offset);
  const uint32_t first = reader.Number(1);
  const uint32_t type = first >> 4 & 0x7;
  const uint64_t size =
      (first & 0xf) | ((first & 0x80) != 0 ? ReadSize(reader, 4) : 0);
  if (size > kMaxObjectBytes) return std::nullopt;
  if (type >= 1 && type <= 4) {
    std::optional<std::string> body = Inflate(reader.rest(), size);
    if (!body) return std::nullopt;
    return Object{static_cast<ObjectType>(type), *std::move(body)};
  }

  std::optional<uint64_t> base_offset;
  if (type == kOffsetDelta) base_offset = offset - ReadOffsetVarint(reader);
  if (type == kReferenceDelta) {
    base_offset = OffsetOf(reader.Bytes(ids_.hash_size));
  }
  const auto base = base_offset ? ReadAt(*base_offset, depth + 1) : nullptr;
  if (base == nullptr) return std::nullopt;
  const std::optional<std::string> delta = Inflate(reader.rest(), size);
  std::optional<std::string> body =
      delta ? ApplyDelta(base->body, *delta) : std::nullopt;
  if (!body) return std::nullopt;
  return Object{base->type, *std::move(body)};
}

}  // namespace cordon::git_reader
