#include "core/approval/control_protocol.h"

#include "absl/strings/str_cat.h"
#include "core/base/path.h"

namespace cordon {

absl::StatusOr<Record> ParseControlLine(absl::string_view line) {
  std::optional<Record> record = Record::Parse(line);
  if (!record) return absl::InvalidArgumentError("malformed control message");
  if (record->version() != kControlVersion) {
    return absl::FailedPreconditionError(absl::StrCat(
        "control protocol version ", record->version(), " met version ",
        kControlVersion, "; use the Cordon that started the run"));
  }
  return *std::move(record);
}

std::string ControlDirectory(const UserDirs& dirs) {
  return JoinPath(dirs.state, "control");
}

std::string WatchersPath(const UserDirs& dirs) {
  return JoinPath(dirs.state, "watchers");
}

absl::StatusOr<ControlRequest> DecodeControlRequest(absl::string_view line) {
  ASSIGN_OR_RETURN(const Record record, ParseControlLine(line));
  const std::string request = record.Text("request");
  if (request == "pending") return ControlRequest();
  const std::optional<Answer> answer = AnswerNamed(record.Text("answer"));
  if (request != "answer" || !answer) {
    return absl::InvalidArgumentError("unknown control request");
  }
  return ControlRequest{record.Text("id"), answer};
}

std::string EncodeControlReply(const ControlReply& reply) {
  std::string lines;
  RecordWriter(lines, kControlVersion)
      .Text("status", reply.ok()                         ? "ok"
                      : absl::IsNotFound(reply.status()) ? "gone"
                                                         : "refused")
      .TextIfAny("error", reply.status().message())
      .End();
  if (!reply.ok()) return lines;
  for (const Question& question : *reply) AppendJsonLine(lines, question);
  return lines;
}

}  // namespace cordon
