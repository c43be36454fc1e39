#include "core/base/encoding.h"

#include <utility>

#include "core/base/byte_reader.h"

namespace cordon {

std::string EncodeStrings(const std::vector<std::string>& strings) {
  std::string bytes;
  for (const std::string& text : strings) {
    for (const int shift : {24, 16, 8, 0}) {
      bytes.push_back(static_cast<char>(text.size() >> shift));
    }
    bytes += text;
  }
  return bytes;
}

std::optional<std::vector<std::string>> DecodeStrings(absl::string_view bytes) {
  std::vector<std::string> strings;
  ByteReader reader(bytes);
  while (!reader.rest().empty()) strings.emplace_back(reader.Counted(4));
  return reader.ok() ? std::optional(std::move(strings)) : std::nullopt;
}

}  // namespace cordon
