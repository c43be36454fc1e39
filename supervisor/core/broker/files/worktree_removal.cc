#include "core/broker/files/worktree_removal.h"

#include <fcntl.h>

#include <optional>
#include <string>
#include <vector>

#include "core/base/files.h"
#include "core/base/path.h"
#include "core/base/processes.h"
#include "core/broker/files/file_call.h"
#include "core/policy/git/content_rules.h"

namespace cordon {
namespace {

// The worktree that git is emptying when it first removes `path`. That may lie
// in a repository inside the worktree, so the operands count first.
std::optional<std::string> FindWorktree(FileCall& file_call,
                                        const std::string& path) {
  const auto is_worktree = [](absl::string_view directory) {
    const ErrnoOr<FileInfo> pointer =
        StatAt(AT_FDCWD, JoinPath(directory, ".git"));
    return pointer.ok() && pointer->is_regular();
  };
  const std::string named = file_call.RemovalRoot(path, "/");
  if (is_worktree(named)) return named;
  for (absl::string_view above = Dirname(path); above != "/";
       above = Dirname(above)) {
    if (Basename(above) == ".git") break;
    if (is_worktree(above)) return std::string(above);
  }
  return std::nullopt;
}

// Permits the removal of every file below `top` that would not simply pass.
Errno PermitContents(FileCall& file_call, const std::string& top,
                     const Node& node) {
  std::vector<std::string> left = {top};
  while (!left.empty()) {
    const std::string directory = std::move(left.back());
    left.pop_back();
    ASSIGN_OR_RETURN(const auto names, ListDirectory(AT_FDCWD, directory));
    for (const std::string& name : names) {
      const std::string path = JoinPath(directory, name);
      const ErrnoOr<FileInfo> info = StatAt(AT_FDCWD, path);
      if (!info.ok()) continue;
      if (info->is_directory()) left.push_back(path);
      Judgement judgement = file_call.Judge(
          FileOp::kDelete,
          ExistingObject(
              path, info->mode,
              file_call.context().provenance.OriginOfName(*info, path)));
      PassIfInRemovedWorktree(file_call.context().policy.rules(), top,
                              judgement);
      if (!judgement.allowed()) {
        RETURN_IF_ERROR(file_call.Permit(judgement, node));
      }
    }
  }
  return Errno();
}

}  // namespace

ErrnoOr<std::string> WorktreeRemovals::Permit(FileCall& file_call,
                                              const Node& node) {
  if (!file_call.IsRemovingWorktree()) return std::string();
  const pid_t pid = file_call.call().caller().pid();
  const Process process = {
      pid, DescribeProcess(pid).value_or(ProcessInfo()).start_ticks};
  {
    const std::lock_guard lock(mutex_);
    if (const auto known = decided_.find(process); known != decided_.end()) {
      return known->second;
    }
  }
  const std::optional<std::string> top = FindWorktree(file_call, node.path);
  if (!top) return std::string();
  file_call.call().WillBlock();
  const Errno error = PermitContents(file_call, *top, node);
  ErrnoOr<std::string> result = error.ok() ? ErrnoOr<std::string>(*top) : error;
  if (error.value() != FileCall::kStartOver.value()) {
    const std::lock_guard lock(mutex_);
    decided_.emplace(process, result);
  }
  return result;
}

}  // namespace cordon
