#include "core/secrets/protocol.h"

#include <sys/stat.h>

#include <utility>

#include "core/base/encoding.h"
#include "core/base/files.h"
#include "core/base/packet.h"

namespace cordon::secrets {
namespace {

constexpr size_t kMaxRecordBytes = 64 << 20;

// The second byte of a message: where its fields are.
constexpr char kFieldsFollow = 'f';
constexpr char kFieldsInLastFd = 'm';

std::optional<Fields> ReadFieldsFrom(int fd) {
  // A pipe could keep the reader waiting.
  struct stat info = {};
  if (fstat(fd, &info) != 0 || !S_ISREG(info.st_mode)) return std::nullopt;
  const absl::StatusOr<std::string> bytes = ReadAll(fd, kMaxRecordBytes);
  return bytes.ok() ? DecodeStrings(*bytes) : std::nullopt;
}

}  // namespace

const std::string& Record::operator[](size_t index) const {
  static const std::string& none = *new std::string;
  return index < fields.size() ? fields[index] : none;
}

UniqueFd Record::TakeFd(size_t index) {
  return index < fds.size() ? std::move(fds[index]) : UniqueFd();
}

absl::Status SendRecord(int channel, Kind kind, const Fields& fields,
                        absl::Span<const int> fds) {
  const std::string bytes = EncodeStrings(fields);
  std::string message = {static_cast<char>(kind), kFieldsFollow};
  std::vector<int> attached(fds.begin(), fds.end());
  UniqueFd file;
  if (message.size() + bytes.size() <= kMaxMessageBytes) {
    message += bytes;
  } else {
    ASSIGN_OR_RETURN(file, MakeMemoryFile(bytes));
    message.back() = kFieldsInLastFd;
    attached.push_back(file.get());
  }
  return SendMessage(channel, message, attached).ToStatus(kHelperProgram);
}

std::optional<Record> ReceiveRecord(int channel) {
  ErrnoOr<Message> message = ReceiveMessage(channel);
  if (!message.ok() || message->bytes.size() < 2) return std::nullopt;
  const absl::string_view bytes = message->bytes;
  std::optional<Fields> fields;
  if (bytes[1] == kFieldsFollow) {
    fields = DecodeStrings(bytes.substr(2));
  } else if (!message->fds.empty()) {
    fields = ReadFieldsFrom(message->fds.back().get());
    message->fds.pop_back();
  }
  if (!fields) return std::nullopt;
  return Record{static_cast<Kind>(bytes[0]), *std::move(fields),
                std::move(message->fds)};
}

}  // namespace cordon::secrets
