// Whatever decodes must survive being written and read again. So must what a
// journal of version 1 is converted to.

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>

#include "commands/history/read/journal_v1.h"
#include "core/journal/format/record.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  namespace journal = cordon::journal;
  const absl::string_view input(reinterpret_cast<const char*>(data), size);
  const auto recode = [](absl::string_view bytes) {
    std::string out;
    for (journal::JournalRecord record; DecodeRecord(bytes, record);) {
      EncodeRecord(record, out);
    }
    return out;
  };
  const std::string once = recode(input);
  if (recode(once) != once) std::abort();

  const std::string converted =
      journal::ConvertJournalV1({.directory = "/dev/null"}, input,
                                journal::StageV1::kSealed)
          .records;
  if (recode(converted) != converted) std::abort();
  return 0;
}
