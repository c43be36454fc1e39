// How values cross between Cordon's own processes, and go into binary files.

#ifndef CORDON_CORE_BASE_ENCODING_H_
#define CORDON_CORE_BASE_ENCODING_H_

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace cordon {

// The objects as they lie in memory.
template <typename T>
absl::string_view RawBytes(const T* objects, size_t count = 1) {
  return {reinterpret_cast<const char*>(objects), count * sizeof(T)};
}

// Each string follows its length, so it may hold any bytes, or another list.
std::string EncodeStrings(const std::vector<std::string>& strings);
// Nothing if the bytes are cut short.
std::optional<std::vector<std::string>> DecodeStrings(absl::string_view bytes);

}  // namespace cordon

#endif  // CORDON_CORE_BASE_ENCODING_H_
