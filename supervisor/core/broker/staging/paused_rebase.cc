#include "core/broker/staging/paused_rebase.h"

#include "absl/strings/str_cat.h"
#include "core/base/path.h"
#include "core/broker/files/file_context.h"
#include "core/broker/staging/file_versions.h"
#include "core/policy/git/git_dir.h"
#include "core/policy/git/scripts.h"

namespace cordon {

void DisableRebaseCommands(FileContext& context, const std::string& directory) {
  if (!IsOwn(context.facts.OriginOf(directory))) return;
  const Judgement judgement = {.target = JoinPath(directory, kRebaseTodo),
                               .backup = BackupKind::kKeep};
  const auto todo = ReadVersion(judgement.target);
  if (todo.ok() && (!*todo || !git::AddsRebaseCommand("", (*todo)->bytes))) {
    return;
  }
  ContentChange change = {judgement};
  if (todo.ok()) {
    change.after = change.before = *todo;
    change.after->bytes = git::WithoutRebaseCommands(change.before->bytes);
  }
  context.approver.Notify(
      absl::StrCat("the run left a rebase paused, and continuing it outside "
                   "Cordon could run its `exec` lines; ",
                   todo.ok() && InstallVersion(context, change).ok()
                       ? "they are now comments in "
                       : "check them first in ",
                   judgement.target));
}

}  // namespace cordon
