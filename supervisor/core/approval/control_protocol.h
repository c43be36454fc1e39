// What passes over a run's control socket. A client connects, sends one JSON
// line, and reads JSON lines until the run hangs up: a status, then any
// questions. The client's half is in commands/watch/control_messages.h.

#ifndef CORDON_CORE_APPROVAL_CONTROL_PROTOCOL_H_
#define CORDON_CORE_APPROVAL_CONTROL_PROTOCOL_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "core/approval/question.h"
#include "core/base/status.h"
#include "core/base/user_dirs.h"
#include "core/events/json_record.h"

namespace cordon {

inline constexpr int kControlVersion = 1;
inline constexpr size_t kMaxControlRequestBytes = 4096;

// STATE/control. It holds a socket, named by its id, for each run that has
// asked anything.
std::string ControlDirectory(const UserDirs& dirs);

// STATE/watchers. Whoever shows questions to a person holds its presence lock.
std::string WatchersPath(const UserDirs& dirs);

struct ControlRequest {
  // The question to answer, and the answer; or neither, to list the questions.
  std::string id;
  std::optional<Answer> answer;
};

// An error for a line that is malformed, or of another version.
absl::StatusOr<Record> ParseControlLine(absl::string_view line);

absl::StatusOr<ControlRequest> DecodeControlRequest(absl::string_view line);

using ControlReply = absl::StatusOr<std::vector<Question>>;

std::string EncodeControlReply(const ControlReply& reply);

}  // namespace cordon

#endif  // CORDON_CORE_APPROVAL_CONTROL_PROTOCOL_H_
