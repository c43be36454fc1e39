#include "core/net/relay/protocol.h"

#include <cstring>

#include "absl/strings/str_cat.h"
#include "core/base/encoding.h"

namespace cordon::net {
namespace {

// Both ends are one build on one machine, so this is copied as it lies in
// memory. The text and the detail follow it.
struct RelayHeader {
  uint64_t job;
  RelayMessage::Kind kind;
  uint32_t ticket;
  uint32_t number;
  uint32_t text_size;
};

}  // namespace

std::string Encode(const RelayMessage& message) {
  const RelayHeader header = {message.job, message.kind, message.ticket,
                              message.number,
                              static_cast<uint32_t>(message.text.size())};
  return absl::StrCat(RawBytes(&header), message.text, message.detail);
}

std::optional<RelayMessage> DecodeRelayMessage(absl::string_view bytes) {
  RelayHeader header;
  if (bytes.size() < sizeof header) return std::nullopt;
  memcpy(&header, bytes.data(), sizeof header);
  bytes.remove_prefix(sizeof header);
  if (header.kind >= RelayMessage::Kind::kLost ||
      header.text_size > bytes.size()) {
    return std::nullopt;
  }
  return RelayMessage{header.kind,
                      header.job,
                      header.ticket,
                      header.number,
                      std::string(bytes.substr(0, header.text_size)),
                      std::string(bytes.substr(header.text_size))};
}

}  // namespace cordon::net
