// The part of a plan that concerns regular files' bytes: whether they are
// already as wanted, and if not, where they can be had.

#ifndef CORDON_COMMANDS_HISTORY_UNDO_PLAN_SOURCES_H_
#define CORDON_COMMANDS_HISTORY_UNDO_PLAN_SOURCES_H_

#include "commands/history/read/contents.h"
#include "commands/history/read/history.h"
#include "commands/history/undo/plan.h"
#include "core/journal/tree.h"

namespace cordon::journal {

bool IsAsWanted(const Step& step, const Entry& now, Contents& contents,
                Tree& tree);

// Whether `now` looks like the wanted file, has its bytes, and has no name that
// the wanted file did not have.
bool IsCopyOfWanted(const Step& step, const Entry& now, Contents& contents,
                    Tree& tree);

// Sets the source of each file that a step is to restore, and leaves the steps
// whose file has none.
void ChooseSources(Plan& plan, History& history, Contents& contents,
                   UndoRequest::LaterEdits later_edits);

}  // namespace cordon::journal

#endif  // CORDON_COMMANDS_HISTORY_UNDO_PLAN_SOURCES_H_
