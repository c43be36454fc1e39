#include <fcntl.h>
#include <unistd.h>

#include "absl/strings/str_cat.h"
#include "core/base/files.h"
#include "core/base/installation.h"
#include "core/base/spawn.h"
#include "core/confine/init/backends.h"
#include "core/confine/init/command_image.h"
#include "core/confine/init/init.h"
#include "core/confine/init/init_protocol.h"

namespace cordon {
namespace {

std::vector<std::string> BubblewrapArguments(const SpawnRequest& request,
                                             const MountPlan& plan,
                                             const std::vector<UniqueFd>& views,
                                             const std::string& directory,
                                             const std::string& cordon) {
  std::vector<std::string> words = {"bwrap"};
  const auto add = [&words](std::initializer_list<std::string> more) {
    words.insert(words.end(), more);
  };
  add({"--unshare-user", "--unshare-pid", "--unshare-net", "--unshare-ipc"});
  add({"--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"});
  for (const std::string& path : plan.writable) add({"--bind-try", path, path});
  for (const std::string& path : plan.devices) {
    add({"--dev-bind-try", path, path});
  }
  for (const std::string& path : plan.covered_directories) {
    add({"--perms", "0000", "--tmpfs", path, "--remount-ro", path});
  }
  // bwrap's binds are nodev, so these cannot be opened.
  for (const std::string& path : plan.covered_files) {
    add({"--ro-bind", "/dev/null", path});
  }
  for (size_t i = 0; i < views.size(); ++i) {
    add({"--ro-bind-data", absl::StrCat(views[i].get()), plan.views[i].path});
  }
  if (!plan.private_tmp.empty()) add({"--bind", plan.private_tmp, "/tmp"});
  add({"--as-pid-1", "--chdir", directory, "--", cordon,
       std::string(kInitCommand), absl::StrCat(request.init_end)});
  return words;
}

}  // namespace

std::string FindBubblewrap() {
  for (const char* path : {"/usr/bin/bwrap", "/usr/local/bin/bwrap",
                           "/bin/bwrap", "/run/current-system/sw/bin/bwrap"}) {
    if (access(path, X_OK) == 0) return path;
  }
  return "";
}

absl::StatusOr<SpawnedInit> SpawnInBubblewrap(const SpawnRequest& request,
                                              const MountPlan& plan) {
  const std::string bwrap = FindBubblewrap();
  if (bwrap.empty()) return absl::NotFoundError("bwrap is not installed");
  ASSIGN_OR_RETURN(const std::string directory, CurrentDirectory());
  ASSIGN_OR_RETURN(const std::string cordon, FindInstalledFile("cordon"));
  // bwrap reads each view from a descriptor, and closes it.
  std::vector<UniqueFd> views;
  SpawnRequest with_views = request;
  for (const MountPlan::View& view : plan.views) {
    ASSIGN_OR_RETURN(views.emplace_back(), MakeMemoryFile(view.text));
    with_views.inherited_fds.push_back(views.back().get());
  }
  const std::vector<std::string> words =
      BubblewrapArguments(request, plan, views, directory, cordon);
  ASSIGN_OR_RETURN(UniqueFd diagnostics, MakeMemoryFile(""));

  const pid_t pid = fork();
  if (pid < 0) return ErrnoError("fork");
  if (pid > 0) return SpawnedInit{pid, std::move(diagnostics)};
  // bwrap stays as init's parent, and must hold none of the command's stdio.
  DetachStdio();
  dup2(diagnostics.get(), STDERR_FILENO);
  CloseOtherDescriptors(with_views);
  for (const UniqueFd& view : views) fcntl(view.get(), F_SETFD, 0);
  fcntl(request.init_end, F_SETFD, 0);
  setsid();
  char* no_variables[] = {nullptr};
  execve(bwrap.c_str(), NullTerminated(words).data(), no_variables);
  FailInit(request.init_end, bwrap);
}

}  // namespace cordon
