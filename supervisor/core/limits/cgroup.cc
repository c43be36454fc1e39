#include "core/limits/cgroup.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/base/fd.h"
#include "core/base/files.h"
#include "core/base/path.h"
#include "core/base/processes.h"
#include "core/limits/process_tree.h"

namespace cordon {
namespace {

constexpr char kCgroupMount[] = "/sys/fs/cgroup";
constexpr absl::string_view kRunCgroupPrefix = "cordon-run-";

std::string ReadControl(const std::string& cgroup, absl::string_view name) {
  return ReadFile(JoinPath(cgroup, name), 1 << 20).value_or("");
}

absl::Status WriteControl(const std::string& cgroup, absl::string_view name,
                          const absl::AlphaNum& value) {
  const std::string path = JoinPath(cgroup, name);
  const UniqueFd file(open(path.c_str(), O_WRONLY | O_CLOEXEC));
  if (!file.valid()) return ErrnoError(path);
  return Annotate(WriteAll(file.get(), value.Piece()), path);
}

// Empty unless the host uses version 2 alone.
std::string OwnCgroup() {
  struct statfs mount;
  const std::string text = ReadControl("/proc/self", "cgroup");
  absl::string_view path = absl::StripAsciiWhitespace(text);
  if (statfs(kCgroupMount, &mount) != 0 ||
      mount.f_type != CGROUP2_SUPER_MAGIC ||
      !absl::ConsumePrefix(&path, "0::")) {
    return "";
  }
  return NormalizePath(absl::StrCat(kCgroupMount, path));
}

// Root can write to every cgroup, so it relies on the mark that systemd sets.
bool IsDelegated(const std::string& cgroup) {
  if (struct stat info; geteuid() != 0) {
    return stat(cgroup.c_str(), &info) == 0 && info.st_uid == geteuid();
  }
  char mark = 0;
  return getxattr(cgroup.c_str(), "trusted.delegate", &mark, 1) == 1 &&
         mark == '1';
}

bool ListsControllers(const std::string& cgroup, absl::string_view name) {
  const std::string controllers = ReadControl(cgroup, name);
  return absl::StrContains(controllers, "memory") &&
         absl::StrContains(controllers, "pids");
}

bool HasOwnLimits(const std::string& cgroup) {
  for (const char* name : {"memory.max", "memory.high", "cpu.max"}) {
    const std::string value = ReadControl(cgroup, name);
    if (!value.empty() && !absl::StartsWith(value, "max")) return true;
  }
  return false;
}

std::vector<pid_t> MembersOf(const std::string& cgroup) {
  std::vector<pid_t> members;
  for (const absl::string_view line :
       absl::StrSplit(ReadControl(cgroup, "cgroup.procs"), '\n')) {
    if (pid_t pid; absl::SimpleAtoi(line, &pid)) members.push_back(pid);
  }
  return members;
}

bool HoldsOnlyCordon(const std::string& cgroup) {
  const std::vector<pid_t> members = MembersOf(cgroup);
  return std::all_of(members.begin(), members.end(), [](pid_t pid) {
    return pid == getpid() || IsDescendant(pid, getpid());
  });
}

// A cgroup can hand controllers down only while it holds no process itself.
absl::Status MoveToLeaf(const std::string& cgroup) {
  const std::string leaf = JoinPath(cgroup, "supervisor");
  RETURN_IF_ERROR(MakeDirectories(leaf));
  for (const pid_t pid : MembersOf(cgroup)) {
    RETURN_IF_ERROR(WriteControl(leaf, "cgroup.procs", pid));
  }
  return WriteControl(cgroup, "cgroup.subtree_control", "+memory +pids");
}

// Those of supervisors that were killed. rmdir spares a cgroup that is in use.
void RemoveAbandonedCgroups(const std::string& parent) {
  for (const std::string& name : NamesIn(AT_FDCWD, parent)) {
    absl::string_view rest = name;
    if (pid_t pid; absl::ConsumePrefix(&rest, kRunCgroupPrefix) &&
                   absl::SimpleAtoi(rest, &pid) &&
                   (pid == getpid() || kill(pid, 0) != 0)) {
      rmdir(JoinPath(parent, name).c_str());
    }
  }
}

}  // namespace

absl::StatusOr<std::string> FindDelegatedCgroup() {
  std::string own = OwnCgroup();
  if (own.empty()) {
    return absl::UnavailableError("this host does not use cgroup v2");
  }
  // As under `systemd-run --user --scope -p Delegate=yes`.
  if (IsDelegated(own) && ListsControllers(own, "cgroup.controllers") &&
      HoldsOnlyCordon(own)) {
    return own;
  }
  // Beside its own cgroup, the run would escape that cgroup's limits.
  std::string parent(Dirname(own));
  if (IsDelegated(parent) &&
      ListsControllers(parent, "cgroup.subtree_control") &&
      !HasOwnLimits(own)) {
    return parent;
  }
  return absl::UnavailableError(
      "no cgroup is delegated to this user (with systemd, start Cordon under "
      "`systemd-run --user --scope -p Delegate=yes`)");
}

absl::StatusOr<std::unique_ptr<Cgroup>> Cgroup::Create(
    pid_t init, const Ceilings& ceilings) {
  ASSIGN_OR_RETURN(const std::string parent, FindDelegatedCgroup());
  if (parent == OwnCgroup()) RETURN_IF_ERROR(MoveToLeaf(parent));
  RemoveAbandonedCgroups(parent);
  const std::string path =
      JoinPath(parent, absl::StrCat(kRunCgroupPrefix, getpid()));
  // Runtimes read their limits from these files.
  if (mkdir(path.c_str(), 0755) != 0) return ErrnoError(path);
  std::unique_ptr<Cgroup> cgroup(new Cgroup(path));
  if (ceilings.memory_max > 0) {
    RETURN_IF_ERROR(WriteControl(path, "memory.high", ceilings.memory_high));
    RETURN_IF_ERROR(WriteControl(path, "memory.max", ceilings.memory_max));
    // Absent where swap is not accounted for.
    WriteControl(path, "memory.swap.max", 0).IgnoreError();
  }
  if (ceilings.tasks > 0) {
    RETURN_IF_ERROR(WriteControl(path, "pids.max", ceilings.tasks));
  }
  RETURN_IF_ERROR(WriteControl(path, "cgroup.procs", init));
  return cgroup;
}

Cgroup::~Cgroup() {
  // If this gives up, the next run removes it.
  for (int tries = 0; rmdir(path_.c_str()) != 0 && errno == EBUSY && tries < 50;
       ++tries) {
    poll(nullptr, 0, 2);
  }
}

void Cgroup::Release(pid_t init) const {
  // If it has to stay, the worst outcome is that the whole run is killed.
  WriteControl(OwnCgroup(), "cgroup.procs", init).IgnoreError();
}

void Cgroup::WhileFrozen(absl::FunctionRef<void()> work) const {
  WriteControl(path_, "cgroup.freeze", 1).IgnoreError();
  work();
  WriteControl(path_, "cgroup.freeze", 0).IgnoreError();
}

Cgroup::Counters Cgroup::Read() const {
  const std::string stat = ReadControl(path_, "memory.stat");
  return {
      .unreclaimable_bytes =
          NumberAfter(stat, "anon ") + NumberAfter(stat, "shmem ") +
          NumberAfter(stat, "slab_unreclaimable ") +
          NumberAfter(stat, "kernel_stack ") + NumberAfter(stat, "pagetables "),
      .kernel_kills =
          NumberAfter(ReadControl(path_, "memory.events"), "oom_kill "),
      .refused_forks = NumberAfter(ReadControl(path_, "pids.events"), "max ")};
}

}  // namespace cordon
