// What the supervisor and the run's init process say to each other. Both are
// the same build, and the confined tree holds neither end.

#ifndef CORDON_CORE_CONFINE_INIT_INIT_PROTOCOL_H_
#define CORDON_CORE_CONFINE_INIT_INIT_PROTOCOL_H_

#include <cstdint>

#include "absl/strings/string_view.h"
#include "core/base/fd.h"
#include "core/base/status.h"

namespace cordon {

struct InitMessage {
  enum class Kind : int32_t {
    // To init.
    kMountPlan,  // With a file that holds the MountPlan.
    kStdio,      // With a descriptor, to become number `value`.
    kTerminal,   // With the command's controlling terminal.
    kRuleset,    // With the Landlock ruleset, of ABI `value`.
    kConfine,    // With a file that holds the CommandImage.
    kExec,       // With a file that holds the environment. It follows kConfine.
    kSignal,     // Signal `value`, for the command.
    kSignalGroup,  // Likewise, for its process group.
    kAwaitAll,     // The command's exit no longer ends the tree.
    kEndTree,
    // From init.
    kReady,       // With the socket for SocketRequests.
    kFailed,      // `text` says what, and `value` is the errno.
    kStarted,     // With the seccomp listener, if any.
    kExecFailed,  // `value` is the errno.
    kStopped,
    // In both, `value` is the command's exit status.
    kExited,     // Background jobs go on.
    kTreeEnded,  // No process is left.
  };

  Kind kind;
  int32_t value = 0;
  char text[120] = {};
};

struct ReceivedMessage {
  InitMessage message;
  UniqueFd fd;
};

Errno SendInitMessage(int socket, InitMessage::Kind kind, int value = 0,
                      int fd = -1);
// EPIPE once the other side has gone.
ErrnoOr<ReceivedMessage> ReceiveInitMessage(int socket);

// For init: reports the current errno, and exits.
[[noreturn]] void FailInit(int socket, absl::string_view what);

// Answered with an errno, and the socket if that is 0.
struct SocketRequest {
  int32_t domain;
  int32_t type;
  int32_t protocol;
};

}  // namespace cordon

#endif  // CORDON_CORE_CONFINE_INIT_INIT_PROTOCOL_H_
