#include "core/confine/init/init_protocol.h"

#include <unistd.h>

#include "core/base/packet.h"

namespace cordon {

Errno SendInitMessage(int socket, InitMessage::Kind kind, int value, int fd) {
  const InitMessage message = {kind, value};
  return SendPacket(socket, &message, sizeof message, fd);
}

ErrnoOr<ReceivedMessage> ReceiveInitMessage(int socket) {
  InitMessage message;
  ErrnoOr<Packet> packet = ReceivePacket(socket, &message, sizeof message);
  // If the peer closed with messages unread, ECONNRESET comes once, ahead of
  // what it had sent.
  if (packet.status().value() == ECONNRESET) {
    packet = ReceivePacket(socket, &message, sizeof message);
  }
  if (!packet.ok()) return packet.status();
  if (packet->size != sizeof message) return Errno(EPIPE);
  return ReceivedMessage{message, std::move(packet->fd)};
}

void FailInit(int socket, absl::string_view what) {
  InitMessage message = {InitMessage::Kind::kFailed, errno};
  what.copy(message.text, sizeof message.text - 1);
  static_cast<void>(SendPacket(socket, &message, sizeof message));
  _exit(1);
}

}  // namespace cordon
