#ifndef CORDON_COMMANDS_HISTORY_AFTER_RUN_H_
#define CORDON_COMMANDS_HISTORY_AFTER_RUN_H_

#include <string>

#include "core/base/user_dirs.h"
#include "core/events/run_store.h"

namespace cordon::journal {

// What a terminal's user is told when `run` ends: "" unless it changed files
// that were there before it.
std::string SummaryLine(const UserDirs& dirs, const RunInfo& run);

// Runs in the supervisor's process once the confined tree is gone. Prints the
// summary on a terminal, and applies the default retention when it is due.
void AfterRun(const UserDirs& dirs, const RunInfo& run);

}  // namespace cordon::journal

#endif  // CORDON_COMMANDS_HISTORY_AFTER_RUN_H_
