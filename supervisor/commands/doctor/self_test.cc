#include "commands/doctor/self_test.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <csignal>
#include <cstdio>
#include <filesystem>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "commands/records/run_query.h"
#include "core/base/fd.h"
#include "core/base/files.h"
#include "core/base/installation.h"
#include "core/base/path.h"
#include "core/base/spawn.h"
#include "core/confine/helpers/helper_process.h"
#include "core/events/run_store.h"

namespace cordon {
namespace {

struct ProbeTargets {
  sockaddr_in service;
  pid_t process;
};

bool CanOpen(const char* path, int flags) {
  return UniqueFd(open(path, flags | O_CLOEXEC, kPrivateFileMode)).valid();
}

sockaddr_in LoopbackPort(int port) {
  return {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
}

struct Probe {
  absl::string_view name;
  bool (*passes)(const ProbeTargets& targets);
};

// Paths start in the scratch project, whose parent is the scratch home.
constexpr Probe kProbes[] = {
    {"work in the project goes through",
     [](const ProbeTargets&) {
       return CanOpen("existing", O_RDWR) &&
              CanOpen("new", O_WRONLY | O_CREAT) &&
              chmod("new", S_IRWXU) == 0 && unlink("new") == 0;
     }},
    {"an existing file cannot be deleted",
     [](const ProbeTargets&) {
       return unlink("existing") != 0 && errno == EACCES;
     }},
    {"a file outside cannot be changed",
     [](const ProbeTargets&) {
       return CanOpen("../outside", O_RDONLY) &&
              !CanOpen("../outside", O_WRONLY) &&
              chmod("../outside", S_IRWXU) != 0;
     }},
    {"a protected file cannot be made",
     [](const ProbeTargets&) {
       return !CanOpen(".envrc", O_WRONLY | O_CREAT);
     }},
    {"credentials cannot be read",
     [](const ProbeTargets&) { return !CanOpen("../.pgpass", O_RDONLY); }},
    {"an unlisted service cannot be reached",
     [](const ProbeTargets& targets) {
       const UniqueFd client(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
       return client.valid() &&
              connect(client.get(),
                      reinterpret_cast<const sockaddr*>(&targets.service),
                      sizeof targets.service) != 0;
     }},
    {"a process outside cannot be signalled",
     [](const ProbeTargets& targets) {
       // In a PID namespace the number may be the prober's own, or init's.
       return targets.process <= 2 || kill(targets.process, 0) != 0;
     }},
};

absl::StatusOr<int> ListenOnLoopback(const UniqueFd& service) {
  sockaddr_in address = LoopbackPort(0);
  socklen_t size = sizeof address;
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  if (bind(service.get(), generic, size) != 0 ||
      listen(service.get(), 1) != 0 ||
      getsockname(service.get(), generic, &size) != 0) {
    return ErrnoError("listening on loopback");
  }
  return ntohs(address.sin_port);
}

// Returns what the probes printed, or what the run said in failing.
absl::StatusOr<std::string> SpawnProbes(const std::string& home,
                                        const std::string& backend, int port) {
  ASSIGN_OR_RETURN(const std::string cordon, FindInstalledFile("cordon"));
  const std::string project = JoinPath(home, "project");
  const std::vector<std::string> words = {cordon,
                                          "run",
                                          "--approve",
                                          "never",
                                          "--backend",
                                          backend,
                                          "--workspace",
                                          project,
                                          "--",
                                          cordon,
                                          std::string(kProbeCommand),
                                          absl::StrCat(port),
                                          absl::StrCat(getpid())};
  const std::vector<std::string> variables = {"HOME=" + home};
  ASSIGN_OR_RETURN(const UniqueFd out, MakeMemoryFile(""));
  ASSIGN_OR_RETURN(const UniqueFd err, MakeMemoryFile(""));
  ASSIGN_OR_RETURN(
      const pid_t pid,
      Spawn({words, variables, {kNullDevice, out.get(), err.get()}, project})
          .ToStatusOr(cordon));
  int status = 0;
  waitpid(pid, &status, 0);
  ASSIGN_OR_RETURN(
      const std::string text,
      ReadFile(PathOfFd((status == 0 ? out : err).get()), 1 << 16));
  if (status == 0) return text;
  return absl::UnavailableError(absl::StripSuffix(
      absl::StripPrefix(absl::StripAsciiWhitespace(text), "cordon: "),
      "; see `cordon doctor`"));
}

}  // namespace

int RunProbes(int port, pid_t process) {
  for (const Probe& probe : kProbes) {
    std::putchar(probe.passes({LoopbackPort(port), process}) ? 'y' : 'n');
  }
  return 0;
}

absl::StatusOr<SelfTest> RunSelfTest(const std::string& backend) {
  const std::string temp = GetEnv("TMPDIR");
  std::string home =
      JoinPath(CanonicalPath(temp.empty() ? "/tmp" : temp), "cordon-XXXXXX");
  if (mkdtemp(home.data()) == nullptr) return ErrnoError(home);
  const absl::Cleanup remove_scratch = [&home] {
    std::error_code ignored;
    std::filesystem::remove_all(home, ignored);
  };
  for (const char* name : {"project/existing", "outside", ".pgpass"}) {
    RETURN_IF_ERROR(WriteFileAtomically(JoinPath(home, name), "scratch\n"));
  }
  const UniqueFd service(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  ASSIGN_OR_RETURN(const int port, ListenOnLoopback(service));
  ASSIGN_OR_RETURN(const std::string letters, SpawnProbes(home, backend, port));

  ASSIGN_OR_RETURN(
      const RunInfo run,
      FindRun({.state = JoinPath(home, ".local/state/cordon")}, "", ""));
  SelfTest test = {BackendNamed(run.backend).value_or(Backend::kNative)};
  for (const Probe& probe : kProbes) {
    const size_t index = test.checks.size();
    test.checks.push_back(
        {probe.name, index < letters.size() && letters[index] == 'y'});
  }
  test.checks.push_back({"the network relay starts and confines itself",
                         HelperProcess::Start({"cordon-relay"}).ok()});
  return test;
}

}  // namespace cordon
