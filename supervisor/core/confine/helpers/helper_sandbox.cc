#include "core/confine/helpers/helper_sandbox.h"

#include <fcntl.h>
#include <linux/sockios.h>
#include <netinet/in.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <cstdint>
#include <memory>

#include "core/base/packet.h"
#include "core/confine/capabilities.h"
#include "core/confine/helpers/helper_process.h"
#include "core/confine/landlock.h"

namespace cordon {
namespace {

// Calls that act only on the process itself and on descriptors that it holds.
// libseccomp skips those that an architecture lacks.
constexpr int kHelperCalls[] = {
    // Memory, threads and signals.
    SCMP_SYS(brk), SCMP_SYS(mmap), SCMP_SYS(mremap), SCMP_SYS(munmap),
    SCMP_SYS(mprotect), SCMP_SYS(madvise), SCMP_SYS(mlock), SCMP_SYS(munlock),
    SCMP_SYS(futex), SCMP_SYS(set_robust_list), SCMP_SYS(rseq),
    SCMP_SYS(sched_yield), SCMP_SYS(sched_getaffinity), SCMP_SYS(rt_sigaction),
    SCMP_SYS(rt_sigprocmask), SCMP_SYS(rt_sigreturn), SCMP_SYS(sigaltstack),
    SCMP_SYS(restart_syscall), SCMP_SYS(exit), SCMP_SYS(exit_group),
    // Time, identity and randomness.
    SCMP_SYS(clock_gettime), SCMP_SYS(clock_nanosleep), SCMP_SYS(gettimeofday),
    SCMP_SYS(nanosleep), SCMP_SYS(getpid), SCMP_SYS(gettid), SCMP_SYS(getuid),
    SCMP_SYS(geteuid), SCMP_SYS(getgid), SCMP_SYS(getegid), SCMP_SYS(getrandom),
    // Descriptors. glibc's fstat is newfstatat.
    SCMP_SYS(read), SCMP_SYS(readv), SCMP_SYS(pread64), SCMP_SYS(write),
    SCMP_SYS(writev), SCMP_SYS(lseek), SCMP_SYS(close), SCMP_SYS(dup),
    SCMP_SYS(fstat), SCMP_SYS(newfstatat), SCMP_SYS(pipe2), SCMP_SYS(eventfd2),
    SCMP_SYS(memfd_create), SCMP_SYS(poll), SCMP_SYS(ppoll), SCMP_SYS(pselect6),
    SCMP_SYS(epoll_create1), SCMP_SYS(epoll_ctl), SCMP_SYS(epoll_wait),
    SCMP_SYS(epoll_pwait), SCMP_SYS(recvfrom), SCMP_SYS(recvmsg),
    SCMP_SYS(shutdown), SCMP_SYS(getsockopt), SCMP_SYS(getsockname),
    SCMP_SYS(getpeername), SCMP_SYS(splice)};

// Calls that a helper with readable paths needs besides openat.
constexpr int kHelperReadingCalls[] = {
    SCMP_SYS(getdents64), SCMP_SYS(statx),      SCMP_SYS(access),
    SCMP_SYS(faccessat),  SCMP_SYS(faccessat2), SCMP_SYS(readlink),
    SCMP_SYS(readlinkat), SCMP_SYS(getcwd)};

// A call that is allowed if its argument `index`, under `mask`, equals `value`.
struct ConditionalCall {
  int number;
  unsigned index;
  uint32_t value;
  uint32_t mask = UINT32_MAX;
};

constexpr ConditionalCall kHelperConditionalCalls[] = {
    {SCMP_SYS(clone), 0, CLONE_THREAD, CLONE_THREAD},
    // With MSG_FASTOPEN, a send connects the socket.
    {SCMP_SYS(sendto), 3, 0, MSG_FASTOPEN},
    {SCMP_SYS(sendmsg), 2, 0, MSG_FASTOPEN},
    // A datagram pair could send to any named socket.
    {SCMP_SYS(socketpair), 1, SOCK_STREAM,
     ~uint32_t{SOCK_CLOEXEC | SOCK_NONBLOCK}},
    // Options at the IP level can route packets through other hosts.
    {SCMP_SYS(setsockopt), 1, SOL_SOCKET},
    {SCMP_SYS(setsockopt), 1, IPPROTO_TCP},
    // Not F_SETOWN, which has signals sent to another process.
    {SCMP_SYS(fcntl), 1, F_GETFD},
    {SCMP_SYS(fcntl), 1, F_SETFD},
    {SCMP_SYS(fcntl), 1, F_GETFL},
    {SCMP_SYS(fcntl), 1, F_SETFL},
    {SCMP_SYS(fcntl), 1, F_DUPFD_CLOEXEC},
    {SCMP_SYS(ioctl), 1, FIONBIO},
    {SCMP_SYS(ioctl), 1, FIONREAD},
    {SCMP_SYS(ioctl), 1, TIOCOUTQ},
    {SCMP_SYS(ioctl), 1, SIOCOUTQNSD},
};

enum class HelperOpens { kNothing, kForReading };

absl::Status InstallHelperFilter(HelperOpens opens) {
  const std::unique_ptr<void, decltype(&seccomp_release)> filter(
      seccomp_init(SCMP_ACT_ERRNO(EPERM)), seccomp_release);
  if (filter == nullptr) return absl::ErrnoToStatus(ENOMEM, "seccomp filter");
  // A rule that cannot be added leaves its call refused.
  const auto allow = [&](int number) {
    seccomp_rule_add(filter.get(), SCMP_ACT_ALLOW, number, 0);
  };
  const auto allow_if = [&](const ConditionalCall& call) {
    const scmp_arg_cmp test = {call.index, SCMP_CMP_MASKED_EQ, call.mask,
                               call.value};
    seccomp_rule_add_array(filter.get(), SCMP_ACT_ALLOW, call.number, 1, &test);
  };
  for (const int number : kHelperCalls) allow(number);
  for (const ConditionalCall& call : kHelperConditionalCalls) allow_if(call);
  allow_if({SCMP_SYS(tgkill), 0, static_cast<uint32_t>(getpid())});  // abort()
  // A filter cannot read clone3's flags. On ENOSYS, glibc uses clone.
  seccomp_rule_add(filter.get(), SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(clone3), 0);
  if (opens == HelperOpens::kForReading) {
    for (const int number : kHelperReadingCalls) allow(number);
    allow_if({SCMP_SYS(openat), 2, O_RDONLY, O_ACCMODE | O_CREAT | O_TRUNC});
  }
  return absl::ErrnoToStatus(-seccomp_load(filter.get()), "seccomp filter");
}

}  // namespace

absl::Status ConfineHelper(const std::vector<std::string>& readable,
                           int landlock_abi) {
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0) {
    return ErrnoError("no_new_privs");
  }
  // Not dumpable: no core file, and the user's other processes cannot read its
  // memory or take its descriptors.
  if (prctl(PR_SET_DUMPABLE, 0) != 0) return ErrnoError("PR_SET_DUMPABLE");

  const Confinement kernel = {.landlock_abi = landlock_abi};
  if (kernel.covers_writes()) {
    ASSIGN_OR_RETURN(Ruleset ruleset, Ruleset::Create(kernel));
    for (const std::string& path : readable) {
      RETURN_IF_ERROR(ruleset.Allow(path, Grant::kRead));
    }
    if (!RestrictSelf(ruleset.fd()).ok()) return ErrnoError("Landlock");
  }
  RETURN_IF_ERROR(DropAllCapabilities().ToStatus("capset"));
  return InstallHelperFilter(kernel.covers_writes() && !readable.empty()
                                 ? HelperOpens::kForReading
                                 : HelperOpens::kNothing);
}

UniqueFd EnterHelperSandbox(const std::vector<std::string>& readable) {
  UniqueFd channel(kHelperChannelFd);
  std::signal(SIGPIPE, SIG_IGN);
  // If the supervisor has died already, the message below cannot be sent.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const absl::Status confined = ConfineHelper(readable, LandlockAbi());
  const Errno sent = SendMessage(
      channel.get(), confined.ok() ? kHelperConfined : confined.message());
  if (!confined.ok() || !sent.ok()) _exit(1);
  return channel;
}

}  // namespace cordon
