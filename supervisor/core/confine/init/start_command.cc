#include "core/confine/init/start_command.h"

#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <utility>
#include <vector>

#include "core/base/encoding.h"
#include "core/base/files.h"
#include "core/base/spawn.h"
#include "core/base/vfork_child.h"
#include "core/confine/capabilities.h"
#include "core/confine/init/init_protocol.h"
#include "core/confine/landlock.h"

namespace cordon {
namespace {

struct ChildState {
  const CommandImage& image;
  int ruleset;
  int terminal;
  int control;
  char** arguments;
  std::vector<std::string> environment;
  std::vector<char*> variables;  // Into `environment`.
  StartedCommand result;
};

long InstallFilter(const CommandImage& image) {
  const sock_fprog program = {static_cast<uint16_t>(image.filter.size()),
                              const_cast<sock_filter*>(image.filter.data())};
  const auto install = [&program](unsigned flags) {
    // SPEC_ALLOW: before Linux 5.16 a filter also turned on slow mitigations.
    return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                   flags | SECCOMP_FILTER_FLAG_SPEC_ALLOW, &program);
  };
  if (!image.confinement.has_listener()) return install(0);
  // From Linux 5.19, a signal cannot restart a call that the broker is making.
  constexpr unsigned kWaitKillableRecv = 1 << 5;
  // From Linux 7.4, nor can it fail one that the broker has not yet received.
  constexpr unsigned kRestartBeforeRecv = 1 << 6;
  long listener = -1;
  for (const unsigned extras :
       {kWaitKillableRecv | kRestartBeforeRecv, kWaitKillableRecv, 0U}) {
    listener = install(SECCOMP_FILTER_FLAG_NEW_LISTENER | extras);
    if (listener >= 0 || errno != EINVAL) break;
  }
  return listener;
}

// Returns the step that failed, or null.
const char* ConfineSelf(ChildState& state) {
  const Confinement& confinement = state.image.confinement;
  if (setpgid(0, 0) != 0) return "setpgid";
  if (state.terminal >= 0 && tcsetpgrp(state.terminal, getpgrp()) != 0) {
    return "tcsetpgrp";
  }
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0) return "PR_SET_NO_NEW_PRIVS";
  if (!DropCommandCapabilities().ok()) return "dropping capabilities";
  if (confinement.landlock_abi > 0 && !RestrictSelf(state.ruleset).ok()) {
    return "applying Landlock";
  }
  const long listener = InstallFilter(state.image);
  if (listener < 0) return kInstallFilterStep;
  if (confinement.has_listener()) state.result.listener.Reset(listener);
  return nullptr;
}

// Nobody serves the listener yet, so this must make no call that is trapped.
// The filter lets recvmsg through because it has MSG_CMSG_CLOEXEC.
const char* AwaitEnvironment(ChildState& state) {
  const ErrnoOr<ReceivedMessage> received = ReceiveInitMessage(state.control);
  if (!received.ok() || received->message.kind != InitMessage::Kind::kExec) {
    return "waiting for the supervisor";
  }
  const absl::StatusOr<std::string> bytes =
      ReadAll(received->fd.get(), SIZE_MAX);
  if (!bytes.ok()) return "reading the environment";
  state.environment = DecodeStrings(*bytes).value();
  state.variables = NullTerminated(state.environment);
  environ = state.variables.data();
  return nullptr;
}

// Runs in the command's process before exec, sharing init's memory while init
// waits. It also shares init's descriptor table, so the listener appears there
// without a call that the new filter might trap. Returns its exit status.
int ConfineAndExec(void* argument) {
  ChildState& state = *static_cast<ChildState*>(argument);
  const char*& failed_step = state.result.failed_step;
  failed_step = ConfineSelf(state);
  if (failed_step == nullptr) failed_step = AwaitEnvironment(state);
  if (failed_step == nullptr) {
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    execvp(state.arguments[0], state.arguments);
  }
  state.result.error = errno;
  return errno == ENOENT ? 127 : 126;
}

}  // namespace

StartedCommand StartCommand(const CommandImage& image, int ruleset,
                            int terminal, int control) {
  std::vector<char*> arguments = NullTerminated(image.arguments);
  ChildState state = {image, ruleset, terminal, control, arguments.data()};

  // execvp copies the argument pointers to the stack to run a script.
  const size_t stack_size = (128 << 10) + 16 * arguments.size();
  char** const own_environment = environ;
  state.result.pid = RunVforkChild(ConfineAndExec, &state, stack_size, SIGCHLD);
  environ = own_environment;
  if (state.result.pid < 0) {
    state.result.failed_step = "clone";
    state.result.error = errno;
  }
  return std::move(state.result);
}

}  // namespace cordon
