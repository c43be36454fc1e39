#include "core/broker/decode/syscall_table.h"

#include <asm/sockios.h>
#include <linux/btrfs.h>
#include <linux/fs.h>
#include <linux/fsverity.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "core/base/nesting.h"

namespace cordon {
namespace {

using At = Decoder::At;
using Unit = Decoder::TimeUnit;
constexpr At kPath0 = {.path = 0};
constexpr At kPath1 = {.path = 1};
constexpr At kLink0 = {.path = 0, .follow = Follow::kNo};
constexpr At kFile0 = {.directory = 0};

Decoded Forbid(absl::string_view reason,
               Reporting reporting = Reporting::kNotify) {
  return Operation(ForbiddenOperation{reason, reporting});
}

Decoded Mounts(const Decoder&) {
  return Forbid("a confined command cannot mount or change its root");
}
Decoded Namespaces(const Decoder&) {
  return Forbid("a confined command cannot make or enter namespaces");
}
Decoded TerminalInput(const Decoder&) {
  return Forbid("it would type into a terminal");
}
Decoded Listener(const Decoder&) {
  return Forbid("a second seccomp listener could answer in Cordon's place");
}
Decoded BypassesLandlock(const Decoder&) {
  return Forbid("it changes files in a way that Cordon cannot judge");
}
// Programs probe for these, and do without.
Decoded KernelInterface(const Decoder&) {
  return Forbid("it reaches beyond the sandbox", Reporting::kLogOnly);
}

Decoded Observed(const Decoder&) { return Operation(ObservedOperation::kHint); }
Decoded ObservedUmask(const Decoder&) {
  return Operation(ObservedOperation::kUmask);
}

Decoded OnProcess(pid_t target) { return Operation(ProcessOperation{target}); }
Decoded OnProcess0(const Decoder& d) { return OnProcess(d.Int(0)); }
// For calls that take a kind of target first. Only `one_process` is judged.
Decoded OnKindOfTarget(const Decoder& d, int one_process) {
  return OnProcess(d.Int(0) == one_process ? d.Int(1) : -1);
}

template <IpcFamily kFamily>
Decoded GetIpc(const Decoder& d) {
  if (kFamily == IpcFamily::kMessages) {
    return Operation(IpcGetOperation{kFamily, d.Int(0), 0, d.Int(1)});
  }
  return Operation(IpcGetOperation{kFamily, d.Int(0), d.Size(1), d.Int(2)});
}
template <IpcFamily kFamily>
Decoded UseIpc(const Decoder& d) {
  return Operation(IpcUseOperation{kFamily, d.Int(0)});
}

constexpr ArgumentTest IfCommand(unsigned long request) {
  return ArgumentTest::IntIs(1, request);
}
constexpr ArgumentTest HasBits(unsigned index, uint64_t bits) {
  return ArgumentTest::Masked(index, bits, bits);
}
constexpr unsigned long kExt4SetVersion = _IOW('f', 4, long);
constexpr ArgumentTest kNotSelf = ArgumentTest::IsNot(0, 0);

#define CALL(name) SYS_##name, #name
#define DECODE(expression) [](const Decoder& d) { return expression; }

// clang-format off
constexpr Syscall kSyscalls[] = {
  {CALL(openat),    Trap::kOpenAt, DECODE(d.Open({0, 1}, d.Int(2), d.Int(3)))},
  {CALL(openat2),   Trap::kOpenHow, DECODE(d.OpenHow())},
  {CALL(unlinkat),  Trap::kEntry, DECODE(d.Remove({0, 1}, d.Int(2)))},
  {CALL(mkdirat),   Trap::kEntry, DECODE(d.Mkdir({0, 1}, d.Int(2)))},
  {CALL(mknodat),   Trap::kEntry, DECODE(d.Mknod({0, 1}, d.Int(2)))},
  {CALL(symlinkat), Trap::kEntry, DECODE(d.Symlink({1, 2}))},
  {CALL(linkat),    Trap::kEntry, DECODE(d.Link({0, 1}, {2, 3}, d.Int(4)))},
  {CALL(renameat),  Trap::kEntry, DECODE(d.Rename({0, 1}, {2, 3}, 0))},
  {CALL(renameat2), Trap::kEntry, DECODE(d.Rename({0, 1}, {2, 3}, d.Int(4)))},
  {CALL(truncate),  Trap::kTruncation, DECODE(d.Truncate())},

  {CALL(fchmod),    Trap::kAlways, DECODE(d.Chmod(kFile0, d.Int(1)))},
  {CALL(fchmodat),  Trap::kAlways, DECODE(d.Chmod({0, 1}, d.Int(2)))},
  {kSysFchmodat2, "fchmodat2", Trap::kAlways,
   DECODE(d.Chmod({0, 1, 3}, d.Int(2)))},
  {CALL(fchown),    Trap::kAlways, DECODE(d.Chown(kFile0, d.Int(1), d.Int(2)))},
  {CALL(fchownat),  Trap::kAlways,
   DECODE(d.Chown({0, 1, 4}, d.Int(2), d.Int(3)))},
  {CALL(utimensat), Trap::kAlways,
   DECODE(d.SetTimes({0, 1, 3}, 2, Unit::kNanoseconds))},
  {CALL(setxattr),     Trap::kAlways, DECODE(d.SetXattr(kPath0))},
  {CALL(lsetxattr),    Trap::kAlways, DECODE(d.SetXattr(kLink0))},
  {CALL(fsetxattr),    Trap::kAlways, DECODE(d.SetXattr(kFile0))},
  {kSysSetxattrat, "setxattrat", Trap::kAlways, DECODE(d.SetXattrAt())},
  {CALL(removexattr),  Trap::kAlways, DECODE(d.RemoveXattr(kPath0, 1))},
  {CALL(lremovexattr), Trap::kAlways, DECODE(d.RemoveXattr(kLink0, 1))},
  {CALL(fremovexattr), Trap::kAlways, DECODE(d.RemoveXattr(kFile0, 1))},
  {kSysRemovexattrat, "removexattrat", Trap::kAlways,
   DECODE(d.RemoveXattr({0, 1, 2}, 3))},
  {kSysFileSetattr, "file_setattr", Trap::kAlways, DECODE(d.FileSetattr())},
  {CALL(ioctl), Trap::kAlways, DECODE(d.SetInodeFlags(sizeof(int))),
   IfCommand(FS_IOC_SETFLAGS)},
  {CALL(ioctl), Trap::kAlways, DECODE(d.SetInodeFlags(sizeof(fsxattr))),
   IfCommand(FS_IOC_FSSETXATTR)},

  {CALL(faccessat),  Trap::kReadOnlyMounts, DECODE(d.Access({0, 1}, d.Int(2))),
   HasBits(2, W_OK)},
  {CALL(faccessat2), Trap::kReadOnlyMounts, DECODE(d.Access({0, 1}, d.Int(2))),
   HasBits(2, W_OK)},

#ifdef SYS_open  // Newer architectures have only the calls above.
  {CALL(open),    Trap::kOpen, DECODE(d.Open(kPath0, d.Int(1), d.Int(2)))},
  {CALL(creat),   Trap::kEntry,
   DECODE(d.Open(kPath0, O_WRONLY | O_CREAT | O_TRUNC, d.Int(1)))},
  {CALL(unlink),  Trap::kEntry, DECODE(d.Remove(kPath0, 0))},
  {CALL(rmdir),   Trap::kEntry, DECODE(d.Remove(kPath0, AT_REMOVEDIR))},
  {CALL(mkdir),   Trap::kEntry, DECODE(d.Mkdir(kPath0, d.Int(1)))},
  {CALL(mknod),   Trap::kEntry, DECODE(d.Mknod(kPath0, d.Int(1)))},
  {CALL(symlink), Trap::kEntry, DECODE(d.Symlink(kPath1))},
  {CALL(link),    Trap::kEntry, DECODE(d.Link(kPath0, kPath1, 0))},
  {CALL(rename),  Trap::kEntry, DECODE(d.Rename(kPath0, kPath1, 0))},
  {CALL(chmod),   Trap::kAlways, DECODE(d.Chmod(kPath0, d.Int(1)))},
  {CALL(chown),   Trap::kAlways, DECODE(d.Chown(kPath0, d.Int(1), d.Int(2)))},
  {CALL(lchown),  Trap::kAlways, DECODE(d.Chown(kLink0, d.Int(1), d.Int(2)))},
  {CALL(utime),   Trap::kAlways, DECODE(d.SetTimes(kPath0, 1, Unit::kSeconds))},
  {CALL(utimes),  Trap::kAlways,
   DECODE(d.SetTimes(kPath0, 1, Unit::kMicroseconds))},
  {CALL(futimesat), Trap::kAlways,
   DECODE(d.SetTimes({0, 1}, 2, Unit::kMicroseconds))},
  {CALL(access),  Trap::kReadOnlyMounts, DECODE(d.Access(kPath0, d.Int(1))),
   HasBits(1, W_OK)},
  {CALL(uselib),  Trap::kAbsent},
#endif

  // Targets are in registers, so the kernel may carry these out once judged.
  {CALL(kill),              Trap::kUnscopedSignals, OnProcess0},
  {CALL(tkill),             Trap::kUnscopedSignals, OnProcess0},
  {CALL(tgkill),            Trap::kUnscopedSignals, OnProcess0},
  {CALL(rt_sigqueueinfo),   Trap::kUnscopedSignals, OnProcess0},
  {CALL(rt_tgsigqueueinfo), Trap::kUnscopedSignals, OnProcess0},
  {CALL(fcntl), Trap::kUnscopedSignals, DECODE(OnProcess(d.Int(2))),
   IfCommand(F_SETOWN)},
  {CALL(fcntl), Trap::kUnscopedSignals, KernelInterface, IfCommand(F_SETOWN_EX)},
  {CALL(ioctl), Trap::kUnscopedSignals, KernelInterface, IfCommand(FIOSETOWN)},
  {CALL(ioctl), Trap::kUnscopedSignals, KernelInterface, IfCommand(SIOCSPGRP)},
  {CALL(pidfd_send_signal),  Trap::kAbsentWhereUnscoped},
  {CALL(prlimit64),          Trap::kNoNamespaces, OnProcess0, kNotSelf},
  {CALL(sched_setaffinity),  Trap::kNoNamespaces, OnProcess0, kNotSelf},
  {CALL(sched_setscheduler), Trap::kNoNamespaces, OnProcess0, kNotSelf},
  {CALL(sched_setparam),     Trap::kNoNamespaces, OnProcess0, kNotSelf},
  {CALL(sched_setattr),      Trap::kNoNamespaces, OnProcess0, kNotSelf},
  {CALL(setpriority),        Trap::kNoNamespaces, DECODE(OnKindOfTarget(d, 0))},
  {CALL(ioprio_set),         Trap::kNoNamespaces, DECODE(OnKindOfTarget(d, 1))},
  {CALL(shmget),     Trap::kNoNamespaces, GetIpc<IpcFamily::kMemory>},
  {CALL(shmat),      Trap::kNoNamespaces, UseIpc<IpcFamily::kMemory>},
  {CALL(shmctl),     Trap::kNoNamespaces, UseIpc<IpcFamily::kMemory>},
  {CALL(semget),     Trap::kNoNamespaces, GetIpc<IpcFamily::kSemaphores>},
  {CALL(semop),      Trap::kNoNamespaces, UseIpc<IpcFamily::kSemaphores>},
  {CALL(semtimedop), Trap::kNoNamespaces, UseIpc<IpcFamily::kSemaphores>},
  {CALL(semctl),     Trap::kNoNamespaces, UseIpc<IpcFamily::kSemaphores>},
  {CALL(msgget),     Trap::kNoNamespaces, GetIpc<IpcFamily::kMessages>},
  {CALL(msgsnd),     Trap::kNoNamespaces, UseIpc<IpcFamily::kMessages>},
  {CALL(msgrcv),     Trap::kNoNamespaces, UseIpc<IpcFamily::kMessages>},
  {CALL(msgctl),     Trap::kNoNamespaces, UseIpc<IpcFamily::kMessages>},
  {CALL(mq_open),    Trap::kAbsentWithoutNamespaces},
  {CALL(mq_unlink),  Trap::kAbsentWithoutNamespaces},
  // Without a user namespace to own, the supervisor could not read the paths of
  // a process that is not dumpable.
  {CALL(prctl), Trap::kNoOpWithoutNamespaces, nullptr,
   ArgumentTest::IntIs(0, PR_SET_DUMPABLE)},

  {CALL(prctl), Trap::kAlways, DECODE(d.Nesting()),
   ArgumentTest::IntIs(0, kNestingOption)},
  {CALL(prctl), Trap::kObserved, Observed,
   ArgumentTest::IntIs(0, PR_GET_NO_NEW_PRIVS)},
  {CALL(setgroups), Trap::kObserved, Observed},
    {CALL(umask),     Trap::kObserved, ObservedUmask},
  {CALL(seccomp), Trap::kAlways, Listener,
   HasBits(1, SECCOMP_FILTER_FLAG_NEW_LISTENER)},
  {CALL(ioctl), Trap::kAlways, TerminalInput, IfCommand(TIOCSTI)},
  {CALL(ioctl), Trap::kAlways, TerminalInput, IfCommand(TIOCLINUX)},

  // These need no more than a descriptor that is open for reading.
  {CALL(ioctl), Trap::kAlways, BypassesLandlock, IfCommand(FS_IOC_SETVERSION)},
  {CALL(ioctl), Trap::kAlways, BypassesLandlock, IfCommand(kExt4SetVersion)},
  {CALL(ioctl), Trap::kAlways, BypassesLandlock, IfCommand(FS_IOC_ENABLE_VERITY)},
  {CALL(ioctl), Trap::kAlways, BypassesLandlock,
   IfCommand(FS_IOC_SET_ENCRYPTION_POLICY)},
  {CALL(ioctl), Trap::kAlways, BypassesLandlock, IfCommand(BTRFS_IOC_SNAP_CREATE)},
  {CALL(ioctl), Trap::kAlways, BypassesLandlock, IfCommand(BTRFS_IOC_SNAP_CREATE_V2)},
  {CALL(ioctl), Trap::kAlways, BypassesLandlock, IfCommand(BTRFS_IOC_SUBVOL_CREATE)},
  {CALL(ioctl), Trap::kAlways, BypassesLandlock,
   IfCommand(BTRFS_IOC_SUBVOL_CREATE_V2)},
  {CALL(ioctl), Trap::kAlways, BypassesLandlock,
   IfCommand(BTRFS_IOC_SUBVOL_SETFLAGS)},
  {CALL(ioctl), Trap::kAlways, BypassesLandlock, IfCommand(BTRFS_IOC_SNAP_DESTROY)},
  {CALL(ioctl), Trap::kAlways, BypassesLandlock,
   IfCommand(BTRFS_IOC_SNAP_DESTROY_V2)},
  {CALL(open_by_handle_at), Trap::kAlways, BypassesLandlock},

  {CALL(clone),   Trap::kAlways, Namespaces, HasBits(0, CLONE_NEWUSER)},
  {CALL(unshare), Trap::kAlways, Namespaces, HasBits(0, CLONE_NEWUSER)},
  {CALL(setns),   Trap::kAlways, Namespaces},
  {CALL(clone3),  Trap::kAbsent},  // Its flags are out of the filter's sight.

  {CALL(mount),         Trap::kAlways, Mounts},
  {CALL(umount2),       Trap::kAlways, Mounts},
  {CALL(pivot_root),    Trap::kAlways, Mounts},
  {CALL(chroot),        Trap::kAlways, Mounts},
  {CALL(open_tree),     Trap::kAbsent},
  {kSysOpenTreeAttr, "open_tree_attr", Trap::kAbsent},
  {CALL(move_mount),    Trap::kAbsent},
  {CALL(fsopen),        Trap::kAbsent},
  {CALL(fspick),        Trap::kAbsent},
  {CALL(fsconfig),      Trap::kAbsent},
  {CALL(fsmount),       Trap::kAbsent},
  {CALL(mount_setattr), Trap::kAbsent},

  // What a ring does never passes the filter.
  {CALL(io_uring_setup),    Trap::kAbsent},
  {CALL(io_uring_enter),    Trap::kAbsent},
  {CALL(io_uring_register), Trap::kAbsent},

  {CALL(add_key),         Trap::kAlways, KernelInterface},
  {CALL(request_key),     Trap::kAlways, KernelInterface},
  {CALL(keyctl),          Trap::kAlways, KernelInterface},
  {CALL(bpf),             Trap::kAlways, KernelInterface},
  {CALL(perf_event_open), Trap::kAlways, KernelInterface},
  {CALL(fanotify_init),   Trap::kAlways, KernelInterface},
  // It could stall the broker in the middle of reading a path.
  {CALL(userfaultfd),     Trap::kAlways, KernelInterface},
  {kSysLsmSetSelfAttr, "lsm_set_self_attr", Trap::kAbsent},
};
// clang-format on

#undef CALL
#undef DECODE

}  // namespace

absl::Span<const Syscall> SyscallTable() { return kSyscalls; }

const Syscall* FindSyscall(const Call& call) {
  for (const Syscall& row : kSyscalls) {
    if (row.number == call.number() && row.decode != nullptr &&
        (!row.when || row.when->Holds(call.argument(row.when->index)))) {
      return &row;
    }
  }
  return nullptr;
}

}  // namespace cordon
