// The input also stands in for the shared half of a split index.

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>

#include "git_reader/index.h"
#include "git_reader/index_flags.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const absl::string_view input(reinterpret_cast<const char*>(data), size);
  for (const size_t hash_size : {20, 32}) {
    const auto listing = cordon::git_reader::ListIndex(
        input, hash_size,
        [input](const std::string&) { return std::string(input); });
    if (listing) {
      cordon::git_reader::MarkEntries(
          input, hash_size, {listing->paths.begin(), listing->paths.end()}, 0);
    }

    // Whatever is rewritten can be read again.
    const auto edited = cordon::git_reader::EditIndexEntries(
        input, hash_size, [](auto& entry) { entry.extended_flags ^= 0x4000; });
    if (edited && !cordon::git_reader::ForEachIndexEntry(
                      *edited + std::string(hash_size, '\0'), hash_size,
                      [](const auto&) {})) {
      std::abort();
    }
  }
  return 0;
}
