// Control messages, as a run and as a client read them.

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "commands/watch/control_messages.h"
#include "core/approval/control_protocol.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const absl::string_view input(reinterpret_cast<const char*>(data), size);
  if (const auto request = cordon::DecodeControlRequest(input); request.ok()) {
    const auto again =
        cordon::DecodeControlRequest(cordon::EncodeControlRequest(*request));
    if (!again.ok() || again->id != request->id ||
        again->answer != request->answer) {
      std::abort();
    }
  }
  if (const auto reply = cordon::DecodeControlReply(input); reply.ok()) {
    for (const cordon::Question& question : *reply) {
      const std::string shown =
          Headline(question) + absl::StrJoin(DetailLines(question), "");
      if (absl::StrContains(shown, '\x1b')) std::abort();
    }
  }
  return 0;
}
