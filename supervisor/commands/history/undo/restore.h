#ifndef CORDON_COMMANDS_HISTORY_UNDO_RESTORE_H_
#define CORDON_COMMANDS_HISTORY_UNDO_RESTORE_H_

#include <cstddef>

#include "commands/history/undo/plan.h"
#include "commands/history/undo/undo.h"
#include "core/journal/journal.h"

namespace cordon::journal {

// Carries out the steps that act, outside the sandbox and with the user's full
// rights. Each change goes into `journal` first, as a run's would. A step that
// does not work becomes StepAction::kFailed. So does one that `journal` cannot
// record, unless the disk is full or later edits may be overwritten. Returns
// how many changes went ahead unrecorded.
size_t Restore(Plan& plan, Journal& journal,
               UndoRequest::LaterEdits later_edits, const Progress& progress);

}  // namespace cordon::journal

#endif  // CORDON_COMMANDS_HISTORY_UNDO_RESTORE_H_
