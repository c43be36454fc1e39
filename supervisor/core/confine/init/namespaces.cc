#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "core/base/encoding.h"
#include "core/base/files.h"
#include "core/confine/init/backends.h"
#include "core/confine/init/init.h"
#include "core/confine/init/init_protocol.h"

namespace cordon {
namespace {

constexpr unsigned long kInert = MS_NOSUID | MS_NODEV | MS_NOEXEC;

absl::Status WriteProcessFile(pid_t pid, absl::string_view name,
                              absl::string_view text) {
  const std::string path = absl::StrCat("/proc/", pid, "/", name);
  const UniqueFd fd(open(path.c_str(), O_WRONLY | O_CLOEXEC));
  if (!fd.valid()) return ErrnoError(name);
  return Annotate(WriteAll(fd.get(), text), name);
}

// Every id stays what it is. A user can map only their own; root maps all that
// it has, so that it can still work on other users' files.
absl::Status MapIds(pid_t pid, absl::string_view name, unsigned own_id) {
  if (geteuid() == 0) {
    ASSIGN_OR_RETURN(const std::string ranges,
                     ReadFile(absl::StrCat("/proc/self/", name), 1 << 16));
    const std::vector<absl::string_view> numbers =
        absl::StrSplit(ranges, absl::ByAnyChar(" \n"), absl::SkipEmpty());
    std::string map;
    for (size_t i = 0; i + 2 < numbers.size(); i += 3) {
      absl::StrAppend(&map, numbers[i], " ", numbers[i], " ", numbers[i + 2],
                      "\n");
    }
    if (WriteProcessFile(pid, name, map).ok()) return absl::OkStatus();
  }
  return WriteProcessFile(pid, name, absl::StrCat(own_id, " ", own_id, " 1"));
}

// A scheduler that packs tasks, as on some virtual machines, would have `child`
// wait for this process's CPU while another idles. It is moved, but not bound.
void MigrateToAnotherCpu(pid_t child) {
  cpu_set_t allowed;
  const int here = sched_getcpu();
  if (here < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
  cpu_set_t others = allowed;
  CPU_CLR(here, &others);
  if (sched_setaffinity(child, sizeof others, &others) == 0) {
    sched_setaffinity(child, sizeof allowed, &allowed);
  }
}

// The supervisor sends the plan only after it has mapped the ids.
MountPlan ReceiveMountPlan(int init_end) {
  const ErrnoOr<ReceivedMessage> received = ReceiveInitMessage(init_end);
  if (!received.ok()) _exit(1);
  const absl::StatusOr<std::string> text =
      ReadAll(received->fd.get(), SIZE_MAX);
  if (!text.ok()) FailInit(init_end, "reading the mount plan");
  const std::vector<std::string> parts = DecodeStrings(*text).value();
  MountPlan plan = {.covered_files = DecodeStrings(parts[0]).value(),
                    .covered_directories = DecodeStrings(parts[1]).value(),
                    .private_tmp = parts[2]};
  for (size_t i = 3; i < parts.size(); i += 2) {
    plan.views.push_back({parts[i], parts[i + 1]});
  }
  return plan;
}

// Runs in init, which has every capability in the new user namespace and none
// outside. The command can undo none of this: it has no capability, and
// Landlock forbids mounting.
void SetUpMounts(const SpawnRequest& request, const MountPlan& plan) {
  const auto must_mount = [&](const char* source, const std::string& target,
                              const char* type, unsigned long flags,
                              const char* options = nullptr) {
    if (mount(source, target.c_str(), type, flags, options) != 0) {
      FailInit(request.init_end, absl::StrCat("mounting ", target));
    }
  };
  must_mount("proc", "/proc", "proc", kInert);
  if (request.backend == Backend::kShim) {
    // No broker will see libc open a pty, so the tree gets its own.
    must_mount("devpts", "/dev/pts", "devpts", MS_NOSUID | MS_NOEXEC,
               "newinstance,ptmxmode=0666,mode=0620");
  }
  if (!plan.views.empty()) {
    // Cordon's state is always covered, so there is such a directory. Its cover
    // goes on top of this mount.
    const std::string& store = plan.covered_directories.front();
    must_mount("cordon", store, "tmpfs", kInert);
    int number = 0;
    for (const MountPlan::View& view : plan.views) {
      const std::string copy = absl::StrCat(store, "/", number++);
      const UniqueFd fd(
          open(copy.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, kPrivateFileMode));
      if (!WriteAll(fd.get(), view.text).ok()) {
        FailInit(request.init_end, view.path);
      }
      must_mount(copy.c_str(), view.path, nullptr, MS_BIND);
    }
  }
  // Making a tmpfs takes time, so the first is bind-mounted over the others.
  const char* empty = nullptr;
  for (const std::string& directory : plan.covered_directories) {
    if (empty != nullptr) {
      must_mount(empty, directory, nullptr, MS_BIND);
    } else {
      must_mount("cordon", directory, "tmpfs", kInert | MS_RDONLY, "mode=0");
      empty = directory.c_str();
    }
  }
  // A device on a nodev mount cannot be opened, even by root.
  for (const std::string& file : plan.covered_files) {
    must_mount("/dev/null", file, nullptr, MS_BIND);
    must_mount(nullptr, file, nullptr, MS_BIND | MS_REMOUNT | kInert);
  }
  if (!plan.private_tmp.empty()) {
    must_mount(plan.private_tmp.c_str(), "/tmp", nullptr, MS_BIND);
  }
}

}  // namespace

absl::StatusOr<SpawnedInit> SpawnInNamespaces(const SpawnRequest& request) {
  // Like fork. Mounts in a namespace with a new owner never reach the host's.
  const pid_t pid =
      syscall(SYS_clone, CLONE_NEWUSER | CLONE_NEWPID | SIGCHLD, 0, 0, 0, 0);
  if (pid < 0) return ErrnoError("creating a user namespace");
  if (pid == 0) {
    CloseOtherDescriptors(request);
    // The slow ones are made here, while the supervisor gets on with its part.
    if (unshare(CLONE_NEWNS | CLONE_NEWNET | CLONE_NEWIPC) != 0) {
      FailInit(request.init_end, "creating namespaces");
    }
    const MountPlan plan = ReceiveMountPlan(request.init_end);
    SetUpMounts(request, plan);
    std::vector<std::string> views;
    views.reserve(plan.views.size());
    for (const MountPlan::View& view : plan.views) views.push_back(view.path);
    RunInit(request.init_end, std::move(views));
  }

  MigrateToAnotherCpu(pid);
  absl::Status status = WriteProcessFile(pid, "setgroups", "deny");
  if (status.ok()) status = MapIds(pid, "uid_map", geteuid());
  if (status.ok()) status = MapIds(pid, "gid_map", getegid());
  if (!status.ok()) {
    kill(pid, SIGKILL);
    waitpid(pid, nullptr, 0);
    return status;
  }
  return SpawnedInit{pid};
}

absl::Status SendMountPlan(int supervisor_end, const MountPlan& plan) {
  std::vector<std::string> parts = {EncodeStrings(plan.covered_files),
                                    EncodeStrings(plan.covered_directories),
                                    plan.private_tmp};
  for (const MountPlan::View& view : plan.views) {
    parts.insert(parts.end(), {view.path, view.text});
  }
  ASSIGN_OR_RETURN(const UniqueFd file, MakeMemoryFile(EncodeStrings(parts)));
  // If init has already failed, it has said why.
  static_cast<void>(SendInitMessage(
      supervisor_end, InitMessage::Kind::kMountPlan, 0, file.get()));
  return absl::OkStatus();
}

}  // namespace cordon
