#include "core/net/call_arguments.h"

#include <algorithm>
#include <climits>

namespace cordon::net {
namespace {

constexpr uint64_t kMaxDatagramBytes = 4 << 20;

ErrnoOr<std::string> ReadCallerBytes(const Call& call, uint64_t pointer,
                                     size_t size) {
  std::string bytes(size, '\0');
  if (size > 0)
    RETURN_IF_ERROR(call.caller().Read(pointer, bytes.data(), size));
  return bytes;
}

ErrnoOr<SocketAddress> ReadAddressAt(const Call& call, uint64_t pointer,
                                     socklen_t size) {
  if (size > sizeof(sockaddr_storage)) return Errno(EINVAL);
  ASSIGN_OR_RETURN(const std::string bytes,
                   ReadCallerBytes(call, pointer, size));
  return SocketAddress::FromBytes(bytes);
}

}  // namespace

ErrnoOr<SocketAddress> ReadAddress(const Call& call, int index) {
  return ReadAddressAt(call, call.argument(index),
                       static_cast<socklen_t>(call.argument(index + 1)));
}

ErrnoOr<Outgoing> Outgoing::OfSendTo(const Call& call) {
  ASSIGN_OR_RETURN(const SocketAddress to, ReadAddress(call, 4));
  return Outgoing{
      to, {{call.argument(1), call.argument(2)}}, call.int_argument(3)};
}

ErrnoOr<Outgoing> Outgoing::OfHeader(const Call& call, int flags) {
  msghdr header;
  RETURN_IF_ERROR(call.caller().Read(call.argument(1), &header, sizeof header));
  if (header.msg_name == nullptr || header.msg_controllen != 0 ||
      header.msg_iovlen > IOV_MAX) {
    return Errno(EINVAL);
  }
  Outgoing outgoing = {.pieces = std::vector<Piece>(header.msg_iovlen),
                       .flags = flags};
  ASSIGN_OR_RETURN(
      outgoing.to,
      ReadAddressAt(call, reinterpret_cast<uint64_t>(header.msg_name),
                    header.msg_namelen));
  RETURN_IF_ERROR(call.caller().Read(reinterpret_cast<uint64_t>(header.msg_iov),
                                     outgoing.pieces.data(),
                                     outgoing.pieces.size() * sizeof(Piece)));
  return outgoing;
}

ErrnoOr<std::string> Outgoing::ReadPayload(Call& call) const {
  std::string payload;
  for (const Piece& piece : pieces) {
    if (piece.size > kMaxDatagramBytes - payload.size()) return Errno(EMSGSIZE);
    ASSIGN_OR_RETURN(const std::string bytes,
                     ReadCallerBytes(call, piece.pointer, piece.size));
    payload += bytes;
  }
  // The thread id may have been reused while the call waited.
  if (!call.StillWaiting()) return Errno(EINTR);
  return payload;
}

Errno WriteAddress(Call& call, const SocketAddress& address, uint64_t pointer,
                   uint64_t size_pointer) {
  socklen_t room = 0;
  RETURN_IF_ERROR(call.caller().Read(size_pointer, &room, sizeof room));
  if (!call.StillWaiting()) return Errno(EINTR);
  const socklen_t size = address.size();
  RETURN_IF_ERROR(
      call.caller().Write(pointer, address.get(), std::min(room, size)));
  return call.caller().Write(size_pointer, &size, sizeof size);
}

}  // namespace cordon::net
