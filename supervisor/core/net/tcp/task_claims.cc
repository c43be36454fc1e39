#include "core/net/tcp/task_claims.h"

#include <unistd.h>

#include <functional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/net/tcp/claim.h"

namespace cordon::net {
namespace {

constexpr size_t kMaxTaskClaims = 1024;

std::string TaskClaimPrefix(const UserDirs& dirs, const std::string& task) {
  if (task.empty()) return "";
  return absl::StrCat(dirs.state, "/task-servers/",
                      absl::Hex(std::hash<std::string>()(task)), "-");
}

}  // namespace

TaskClaims::TaskClaims(const UserDirs& dirs, const std::string& task,
                       Approver& approver)
    : prefix_(TaskClaimPrefix(dirs, task)), approver_(approver) {}

TaskClaims::~TaskClaims() {
  while (!held_.empty()) Release(std::string(held_.begin()->first));
}

// Without the claim a server still works; later runs are only asked about it.
void TaskClaims::Hold(const std::string& name) {
  const std::lock_guard lock(mutex_);
  if (prefix_.empty()) return;
  if (held_.size() == kMaxTaskClaims) {
    return approver_.Notify(absl::StrCat(
        "the run has reached its limit of ", kMaxTaskClaims,
        " servers that it shares with its task; other runs need a rule for the "
        "rest"));
  }
  if (absl::StatusOr<UniqueFd> claim = HoldClaim(prefix_ + name); claim.ok()) {
    held_[name] = *std::move(claim);
  }
}

void TaskClaims::Release(const std::string& name) {
  const std::lock_guard lock(mutex_);
  if (held_.erase(name) > 0 && !IsHeld(name)) unlink((prefix_ + name).c_str());
}

bool TaskClaims::IsHeld(const std::string& name) const {
  if (prefix_.empty()) return false;
  const ErrnoOr<bool> claimed = IsClaimed(prefix_ + name);
  return claimed.ok() && *claimed;
}

}  // namespace cordon::net
