#ifndef CORDON_CORE_TERMINAL_DIALOG_LOOP_H_
#define CORDON_CORE_TERMINAL_DIALOG_LOOP_H_

#include <atomic>

#include "core/terminal/dialog.h"
#include "core/terminal/user_terminal.h"

namespace cordon {

enum class DialogEnd { kOver, kInterrupted /* by Ctrl-C */ };

// Holds `dialog` on a raw terminal that nobody else is using, until it ends or
// `stop` is set. No key typed before or during it is left for anyone to read.
DialogEnd RunDialog(UserTerminal& terminal, Dialog& dialog,
                    const std::atomic<bool>& stop);

}  // namespace cordon

#endif  // CORDON_CORE_TERMINAL_DIALOG_LOOP_H_
