#ifndef CORDON_COMMANDS_HISTORY_UNDO_MAKE_ROOM_H_
#define CORDON_COMMANDS_HISTORY_UNDO_MAKE_ROOM_H_

#include <cstddef>
#include <string>

#include "commands/history/undo/plan.h"

namespace cordon::journal {

// If the disk that holds `workspace` is too full for the plan, removes files
// that the span made and the plan would remove anyway, largest first, without
// keeping them. Returns how many.
size_t MakeRoom(Plan& plan, const std::string& workspace);

}  // namespace cordon::journal

#endif  // CORDON_COMMANDS_HISTORY_UNDO_MAKE_ROOM_H_
