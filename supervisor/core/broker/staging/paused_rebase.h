// A rebase that the run started may run commands while it is confined. If it is
// left paused, the user might continue it outside.

#ifndef CORDON_CORE_BROKER_STAGING_PAUSED_REBASE_H_
#define CORDON_CORE_BROKER_STAGING_PAUSED_REBASE_H_

#include <string>

namespace cordon {

struct FileContext;

// Once the tree has ended: turns the `exec` steps of the rebase whose state
// lies in `directory` into comments, if the run started it, and tells the user.
void DisableRebaseCommands(FileContext& context, const std::string& directory);

}  // namespace cordon

#endif  // CORDON_CORE_BROKER_STAGING_PAUSED_REBASE_H_
