#include "core/run/supervisor_filter.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/confine/filter.h"

namespace cordon {
namespace {

constexpr uint32_t kRefusedToSupervisor[] = {
    // Other processes.
    SYS_ptrace, SYS_process_madvise, SYS_perf_event_open,
    // Namespaces and mounts.
    SYS_unshare, SYS_setns, SYS_chroot, SYS_pivot_root, SYS_mount, SYS_umount2,
    SYS_open_tree, SYS_move_mount, SYS_fsopen, SYS_fspick, SYS_mount_setattr,
    SYS_open_by_handle_at,
    // Identity and keys.
    SYS_setuid, SYS_setgid, SYS_setreuid, SYS_setregid, SYS_setresuid,
    SYS_setresgid, SYS_setfsuid, SYS_setfsgid, SYS_setgroups, SYS_add_key,
    SYS_request_key, SYS_keyctl,
    // Programming the kernel.
    SYS_bpf, SYS_io_uring_setup, SYS_userfaultfd, SYS_init_module,
    SYS_finit_module, SYS_delete_module, SYS_kexec_load, SYS_kexec_file_load,
    SYS_personality};

constexpr uint32_t kNewNamespaces = CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID |
                                    CLONE_NEWNET | CLONE_NEWIPC | CLONE_NEWUTS |
                                    CLONE_NEWCGROUP;

// Written out, because libseccomp would add half a millisecond to every start.
std::vector<sock_filter> SupervisorFilter() {
  std::vector<sock_filter> program;
  const auto load = [&program](uint32_t offset) {
    program.push_back(BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offset));
  };
  const auto answer = [&program](uint32_t action) {
    program.push_back(BPF_STMT(BPF_RET | BPF_K, action));
  };
  const auto skip_unless = [&program](int test, uint32_t value, uint8_t steps) {
    program.push_back(BPF_JUMP(BPF_JMP | test | BPF_K, value, 0, steps));
  };
  const auto refuse_if = [&](int test, uint32_t value, uint32_t error = EPERM) {
    skip_unless(test, value, 1);
    answer(SECCOMP_RET_ERRNO | error);
  };
  // Both architectures are little-endian, so this reads the lower half.
  const auto refuse_call_if = [&](uint32_t call, uint32_t argument, int test,
                                  uint32_t value) {
    skip_unless(BPF_JEQ, call, 4);
    load(offsetof(seccomp_data, args) + argument * sizeof(uint64_t));
    refuse_if(test, value);
    answer(SECCOMP_RET_ALLOW);
  };

  load(offsetof(seccomp_data, arch));
  program.push_back(
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, kOwnArchitecture, 1, 0));
  answer(SECCOMP_RET_KILL_PROCESS);
  load(offsetof(seccomp_data, nr));
  refuse_call_if(SYS_ioctl, 1, BPF_JEQ, TIOCSTI);
  refuse_call_if(SYS_clone, 0, BPF_JSET, kNewNamespaces);
  // A filter cannot read clone3's flags. On ENOSYS, glibc uses clone.
  refuse_if(BPF_JEQ, SYS_clone3, ENOSYS);
  refuse_if(BPF_JGE, kFirstX32Call);
  for (const uint32_t call : kRefusedToSupervisor) refuse_if(BPF_JEQ, call);
  answer(SECCOMP_RET_ALLOW);
  return program;
}

}  // namespace

absl::Status RestrictSupervisor() {
  std::vector<sock_filter> filter = SupervisorFilter();
  const sock_fprog program = {static_cast<uint16_t>(filter.size()),
                              filter.data()};
  // TSYNC gives the other threads no_new_privs as well.
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
      syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
              SECCOMP_FILTER_FLAG_TSYNC | SECCOMP_FILTER_FLAG_TSYNC_ESRCH |
                  SECCOMP_FILTER_FLAG_SPEC_ALLOW,
              &program) != 0) {
    return ErrnoError("restricting the supervisor");
  }
  return absl::OkStatus();
}

}  // namespace cordon
