// Opens that need less than the whole way through the broker.

#ifndef CORDON_CORE_BROKER_FILES_OPEN_SHORTCUTS_H_
#define CORDON_CORE_BROKER_FILES_OPEN_SHORTCUTS_H_

#include <optional>

#include "core/broker/decode/operations.h"
#include "core/broker/files/file_call.h"

namespace cordon {

// Whether the arguments alone show that "continue" is the right reply.
bool CanLeaveToLandlock(FileCall& file_call, const OpenOperation& operation);

// Whether Landlock lets the caller open `node` in any way.
bool LandlockGrants(const FileContext& context, const Node& node);

// Serves the commonest brokered call under hide rules: an allowed read of a
// regular file, by a path with no link. Absent for anything else.
std::optional<ErrnoOr<UniqueFd>> TryPlainRead(FileCall& file_call,
                                              const PathArgument& where,
                                              int flags);

}  // namespace cordon

#endif  // CORDON_CORE_BROKER_FILES_OPEN_SHORTCUTS_H_
