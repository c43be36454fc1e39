#include "commands/doctor/host_report.h"

#include <sys/utsname.h>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "core/base/files.h"
#include "core/base/nesting.h"
#include "core/base/text.h"
#include "core/base/user_dirs.h"
#include "core/confine/host_probes.h"
#include "core/confine/init/backends.h"
#include "core/confine/landlock.h"
#include "core/limits/cgroup.h"
#include "core/limits/limit_enforcer.h"

namespace cordon {
namespace {

std::optional<int> ReadSysctl(const char* path) {
  int value;
  if (!absl::SimpleAtoi(ReadFile(path, 64).value_or(""), &value)) {
    return std::nullopt;
  }
  return value;
}

}  // namespace

HostFacts ExamineHost() {
  utsname system = {};
  uname(&system);
  HostFacts host = {
      .kernel = system.release,
      .landlock_abi = LandlockAbi(),
      .has_bubblewrap = !FindBubblewrap().empty(),
      .yama_scope = ReadSysctl("/proc/sys/kernel/yama/ptrace_scope"),
      .in_container = PathExists("/.dockerenv") ||
                      PathExists("/run/.containerenv") ||
                      !GetEnv("KUBERNETES_SERVICE_HOST").empty(),
      .on_wsl =
          absl::StrContains(absl::AsciiStrToLower(system.release), "microsoft"),
      .apparmor_restricts_namespaces =
          ReadSysctl(
              "/proc/sys/kernel/apparmor_restrict_unprivileged_userns") == 1,
      .inside_run = IsInsideRun(),
      .cgroup = FindDelegatedCgroup()};
  // Inside a run these probes would only be refused.
  if (!host.inside_run) {
    host.namespaces = ProbeNamespaces();
    host.listener_is_held = IsListenerHeld();
  }
  return host;
}

std::vector<std::string> HowLimitsAreEnforced(const HostFacts& host) {
  const std::string interval = absl::FormatDuration(kMeasuringInterval);
  if (host.cgroup.ok()) {
    return {absl::StrCat("Enforced with a cgroup below ", *host.cgroup, "."),
            absl::StrCat("The supervisor ends a command within ", interval,
                         " to 1s of its passing a limit."),
            "The kernel never lets memory pass the limit by more than a "
            "quarter."};
  }
  return {absl::StrCat("Measured by the supervisor, since ",
                       host.cgroup.status().message(), "."),
          absl::StrCat("A run can be above a limit for ", interval,
                       " to 1s before a command is ended."),
          "Files in tmpfs and the kernel's own memory are not counted."};
}

std::string WhyChosen(const HostFacts& host, Backend backend) {
  const bool has_landlock = host.landlock_abi >= 2;
  if (backend == Backend::kNative) return "Landlock and user namespaces work";
  if (backend == Backend::kPortable && !host.namespaces.ok()) {
    return absl::StrCat("Landlock works, but namespaces do not (",
                        host.namespaces.message(), ")");
  }
  if (backend == Backend::kBubblewrap && !has_landlock) {
    return "there is no Landlock of ABI 2 or later, and bwrap works";
  }
  return "it was chosen by a flag, a variable or a setting";
}

std::vector<std::string> NotEnforced(const HostFacts& host, Backend backend) {
  std::vector<std::string> gaps = {
      "What is sent to an allowed host is not inspected."};
  if (backend == Backend::kPortable) {
    gaps.insert(
        gaps.end(),
        {"Other processes' command lines are visible.",
         "POSIX message queues are not available.",
         "Programs cannot make themselves non-dumpable, so ssh-agent can be "
         "traced by others in the same run."});
    if (host.yama_scope >= 2) {
      gaps.emplace_back(
          "Yama keeps Cordon from reading calls, so every brokered call "
          "fails.");
    }
  } else if (backend == Backend::kBubblewrap) {
    gaps.emplace_back(
        "A credential file that first appears, or is replaced, during a run is "
        "readable in that run.");
  } else {
    gaps.emplace_back(
        "A credential file that appears during a run in a place where the run "
        "may write is readable in that run.");
  }
  if (backend == Backend::kShim) {
    gaps.insert(gaps.end(),
                {"Static programs, and Go programs, cannot change the project "
                 "or reach the network.",
                 "Projects with hide rules are refused."});
    if (host.landlock_abi < 9) {
      gaps.emplace_back(
          "A program that avoids the shim can reach unix sockets outside.");
    }
  }
  return gaps;
}

std::vector<std::string> Improvements(const HostFacts& host,
                                      const std::string& apparmor_profile) {
  std::vector<std::string> steps;
  if (host.listener_is_held) {
    steps.emplace_back(
        host.on_wsl ? "Set networkingMode=nat in %UserProfile%\\.wslconfig and "
                      "run: wsl --shutdown"
                    : "Start Cordon outside the sandbox that holds the seccomp "
                      "listener.");
    steps.emplace_back("Or accept less: export CORDON_BACKEND=shim");
  }
  if (host.landlock_abi < 2) {
    steps.emplace_back(
        host.on_wsl
            ? "For Landlock, run: wsl --update"
            : "For Landlock, boot Linux 5.19 or later with `landlock` in "
              "the lsm= list (see /sys/kernel/security/lsm).");
    if (!host.has_bubblewrap) {
      steps.emplace_back("Or run: sudo apt-get install bubblewrap");
    }
  }
  if (!host.namespaces.ok()) {
    if (host.in_container) {
      steps.emplace_back(
          "The container forbids namespaces. Leave it so: allowing them would "
          "weaken the container more than it helps Cordon.");
    } else if (host.apparmor_restricts_namespaces) {
      steps.push_back(
          absl::StrCat("For the native back end, run: sudo install -m 644 ",
                       ShellQuote(apparmor_profile),
                       " /etc/apparmor.d/cordon && sudo apparmor_parser -r "
                       "/etc/apparmor.d/cordon"));
    } else {
      steps.emplace_back(
          "For namespaces, run: sudo sysctl user.max_user_namespaces=16384 "
          "kernel.unprivileged_userns_clone=1");
    }
  }
  if (host.yama_scope >= 3 || (host.yama_scope == 2 && !host.namespaces.ok())) {
    steps.emplace_back(
        "So that Cordon can read calls, run: sudo sysctl "
        "kernel.yama.ptrace_scope=1 (from 3 it takes a reboot)");
  }
  return steps;
}

}  // namespace cordon
