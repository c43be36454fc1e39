// What the many system calls come down to. Each holds the broker's own copy of
// the arguments, which the caller can no longer change.

#ifndef CORDON_CORE_BROKER_DECODE_OPERATIONS_H_
#define CORDON_CORE_BROKER_DECODE_OPERATIONS_H_

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>
#include <variant>

#include "absl/strings/string_view.h"
#include "core/base/status.h"
#include "core/broker/resolve/resolver.h"
#include "core/policy/verdict.h"

namespace cordon {

struct OpenOperation {
  PathArgument where;
  int flags;
  mode_t mode;
};

struct TruncateOperation {
  PathArgument where;
  off_t length;
};

// mkdir, mknod and symlink.
struct MakeOperation {
  PathArgument where;
  mode_t mode;  // With the type.
  std::string link_text;
};

struct RemoveOperation {
  enum class Kind { kUnlink, kRmdir };

  PathArgument where;
  Kind kind;
};

struct RenameOperation {
  PathArgument from;
  PathArgument to;
  unsigned flags;
};

struct LinkOperation {
  PathArgument from;
  PathArgument to;
};

struct MetadataOperation {
  PathArgument where;
  std::function<Errno(const Node& pinned)> apply;
  std::optional<mode_t> mode;  // If it is a chmod.
};

struct AccessOperation {
  PathArgument where;
  int mode;
};

// A signal, or a change to another process's limits or scheduling.
struct ProcessOperation {
  pid_t target;  // As kill takes it: 0 or less is a group.
};

enum class IpcFamily { kMemory, kSemaphores, kMessages };

struct IpcGetOperation {
  IpcFamily family;
  key_t key;
  size_t size;
  int flags;
};

struct IpcUseOperation {
  IpcFamily family;
  int id;
};

// From a Cordon inside the run; see core/base/nesting.h.
struct NestingOperation {
  std::string message;
};

// A call that the supervisor only takes note of. The kernel then runs it.
enum class ObservedOperation {
  kHint,   // Programs such as sudo make it just before they give up.
  kUmask,  // For UmaskCache.
};

struct ForbiddenOperation {
  absl::string_view reason;
  Reporting reporting = Reporting::kNotify;
};

using Operation =
    std::variant<OpenOperation, TruncateOperation, MakeOperation,
                 RemoveOperation, RenameOperation, LinkOperation,
                 MetadataOperation, AccessOperation, ProcessOperation,
                 IpcGetOperation, IpcUseOperation, NestingOperation,
                 ObservedOperation, ForbiddenOperation>;

}  // namespace cordon

#endif  // CORDON_CORE_BROKER_DECODE_OPERATIONS_H_
