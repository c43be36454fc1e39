// Which part of a project a changed path belongs to.

#ifndef CORDON_COMMANDS_HISTORY_READ_AREAS_H_
#define CORDON_COMMANDS_HISTORY_READ_AREAS_H_

#include <string>

#include "absl/strings/string_view.h"
#include "commands/history/read/history.h"

namespace cordon::journal {

enum class Area {
  kWork,
  kGit,     // Inside a `.git` directory.
  kOutput,  // Inside a disposable directory.
  kAgentState,
};

Area AreaOf(const NameHistory& name);

// The disposable directory that a path of Area::kOutput lies in.
absl::string_view OutputDirectoryOf(absl::string_view path,
                                    absl::string_view workspace);

// `path` as the user would write it: relative, if it is in `workspace`.
std::string ShownPath(absl::string_view path, absl::string_view workspace);

}  // namespace cordon::journal

#endif  // CORDON_COMMANDS_HISTORY_READ_AREAS_H_
