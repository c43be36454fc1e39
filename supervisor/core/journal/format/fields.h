// A journal's numbers are LEB128, and a text is its length and its bytes. The
// writer and the reader have the same methods, so one list of fields serves
// both.

#ifndef CORDON_CORE_JOURNAL_FORMAT_FIELDS_H_
#define CORDON_CORE_JOURNAL_FORMAT_FIELDS_H_

#include <cstddef>
#include <cstdint>
#include <string>

#include "absl/strings/string_view.h"

namespace cordon::journal {

class FieldWriter {
 public:
  explicit FieldWriter(std::string& out) : out_(out) {}

  template <typename T>
  void Number(T field) {
    auto value = static_cast<uint64_t>(field);
    for (; value >= 0x80; value >>= 7) out_ += static_cast<char>(value | 0x80);
    out_ += static_cast<char>(value);
  }
  void Text(const std::string& text) {
    Number(text.size());
    out_ += text;
  }

 private:
  std::string& out_;
};

class FieldReader {
 public:
  explicit FieldReader(absl::string_view bytes) : rest_(bytes) {}

  bool ok() const { return ok_; }
  absl::string_view rest() const { return rest_; }

  template <typename T>
  void Number(T& field) {
    uint64_t value = 0;
    for (int shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
      const uint64_t byte = static_cast<unsigned char>(rest_.front());
      rest_.remove_prefix(1);
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80) {
        field = static_cast<T>(value);
        return;
      }
    }
    ok_ = false;
  }
  void Text(std::string& field) {
    size_t size = 0;
    Number(size);
    ok_ = ok_ && size <= rest_.size();
    if (!ok_) return;
    field.assign(rest_.data(), size);
    rest_.remove_prefix(size);
  }

 private:
  absl::string_view rest_;
  bool ok_ = true;
};

template <typename Fields, typename EntryType>
void TransferEntry(Fields& fields, EntryType& entry) {
  fields.Number(entry.info.mode);
  if (!entry.exists()) return;
  fields.Number(entry.info.id.inode);
  fields.Number(entry.info.id.device_and_birth);
  fields.Number(entry.info.special_device);
  fields.Number(entry.info.uid);
  fields.Number(entry.info.gid);
  fields.Number(entry.info.links);
  fields.Number(entry.info.size);
  fields.Number(entry.info.modified_ns);
  fields.Number(entry.info.changed_ns);
  fields.Text(entry.link_target);
  fields.Text(entry.attributes);
}

}  // namespace cordon::journal

#endif  // CORDON_CORE_JOURNAL_FORMAT_FIELDS_H_
