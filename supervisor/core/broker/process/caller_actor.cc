#include "core/broker/process/caller_actor.h"

#include <fcntl.h>

#include <optional>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "core/base/files.h"
#include "core/base/path.h"
#include "core/base/processes.h"

namespace cordon {
namespace {

// For questions that come with every call of a long command line.
constexpr size_t kLeadingArgumentBytes = 4096;

}  // namespace

std::string CallerActor::Directory() const {
  const ErrnoOr<std::string> directory = caller_.DescribeFd(AT_FDCWD);
  return directory.ok() ? *directory : "";
}

bool CallerActor::IsStashing() const {
  const std::optional<ProcessInfo> self = DescribeProcess(caller_.pid());
  if (!self) return false;
  const ErrnoOr<Caller> parent = Caller::Open(self->parent);
  return parent.ok() &&
         Basename(parent->Executable()) == Basename(Executable()) &&
         absl::c_linear_search(parent->Arguments(), "stash");
}

bool CallerActor::IsRemovingWorktree() const {
  constexpr absl::string_view kCommand[] = {"worktree", "remove"};
  std::optional<bool>& known = caller_.memo().is_removing_worktree;
  if (!known) {
    const std::vector<std::string> words =
        ArgumentsOf(caller_.tid(), kLeadingArgumentBytes);
    known = absl::c_search(words, kCommand) != words.end();
  }
  return *known;
}

bool CallerActor::HasOpen(const std::string& path) const {
  return absl::c_linear_search(OpenPaths(), path);
}

std::string CallerActor::RemovalRoot(const std::string& path,
                                     absl::string_view top) const {
  constexpr size_t kMostListed = 8;
  std::string& root = caller_.memo().removal_root;
  if (IsWithin(path, root) && IsWithin(root, top)) return root;
  const std::vector<std::string> words =
      ArgumentsOf(caller_.tid(), kLeadingArgumentBytes);
  if (words.size() <= kMostListed) {
    return root = EnclosingOperand(path, top, Operands(words));
  }
  // As after `rm *.log`, where one flag for each file would be no help.
  root = EnclosingOperand(path, top, {});
  if (Dirname(root) != "/" && IsWithin(Dirname(root), top)) {
    root.resize(Dirname(root).size());
  }
  return root;
}

std::string CallerActor::EnclosingOperand(
    const std::string& path, absl::string_view top,
    const std::vector<std::string>& operands) const {
  std::string root = path;
  const auto consider = [&](const std::string& directory) {
    if (IsWithin(root, directory) && IsWithin(directory, top) &&
        directory != "/") {
      root = directory;
    }
  };
  absl::c_for_each(operands, consider);
  if (root != path) return root;
  // Programs hold their working directory open for other reasons.
  const std::string working_directory = Directory();
  for (const std::string& held : OpenPaths()) {
    if (!IsWithin(working_directory, held)) consider(held);
  }
  return root;
}

std::vector<std::string> CallerActor::Operands(
    const std::vector<std::string>& arguments) const {
  const std::string directory = Directory();
  std::vector<std::string> operands;
  bool after_options = false;
  for (size_t i = 1; !directory.empty() && i < arguments.size(); ++i) {
    const std::string& word = arguments[i];
    if (word.empty()) continue;
    if (!after_options && absl::StartsWith(word, "-")) {
      after_options = word == "--";
      continue;
    }
    const std::string named = NormalizePath(JoinPath(directory, word));
    operands.push_back(
        absl::EndsWith(word, "/")
            ? CanonicalPath(named)
            : JoinPath(CanonicalPath(std::string(Dirname(named))),
                       Basename(named)));
  }
  return operands;
}

std::vector<std::string> CallerActor::OpenPaths() const {
  std::vector<std::string> paths;
  for (const std::string& fd : NamesIn(caller_.proc_fd(), "fd")) {
    ErrnoOr<std::string> held = ReadLink(caller_.proc_fd(), "fd/" + fd);
    if (held.ok()) paths.push_back(*std::move(held));
  }
  return paths;
}

}  // namespace cordon
