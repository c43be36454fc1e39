#include "core/run/session.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <csignal>
#include <cstring>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "core/base/exit_status.h"
#include "core/base/files.h"
#include "core/base/installation.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/confine/capabilities.h"
#include "core/run/environment/build_cache.h"
#include "core/run/environment/environment.h"
#include "core/run/supervisor_filter.h"

namespace cordon {
namespace {

using Kind = InitMessage::Kind;

// Init has been spawned, so the command keeps the user's settings.
absl::Status BecomeBroker() {
  umask(0);  // The broker applies each caller's own.
  if (rlimit files; getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
  // Once there are threads, each doubling of the descriptor table waits
  // milliseconds for the kernel's RCU.
  constexpr int kTableSize = 2048;
  const UniqueFd high_fd(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, kTableSize - 1));
  return DropSupervisorCapabilities().ToStatus("dropping capabilities");
}

// The supervisor blocks these signals, and reads none after the run has ended.
bool IsAskedToExit() {
  sigset_t pending;
  sigpending(&pending);
  return sigismember(&pending, SIGINT) == 1 ||
         sigismember(&pending, SIGTERM) == 1;
}

}  // namespace

Session::Session(const Rules& rules, const Launch& launch)
    : rules_(rules), launch_(launch) {}

// Ends the record of a run that failed to start, which would otherwise be
// listed as killed.
Session::~Session() {
  if (run_ && !exit_status_) run_->Finish(kExitCordonFailed).IgnoreError();
}

absl::Status Session::Start() {
  BackendChoice choice(rules_, launch_);
  policy_.emplace(rules_.files, SurveyFiles(rules_.files));
  RETURN_IF_ERROR(MakeOwnDirectories());
  ASSIGN_OR_RETURN(terminal_, Terminal::Open());
  ASSIGN_OR_RETURN(const std::string shim,
                   FindInstalledFile("libcordon-shim.so"));
  std::vector<std::string> environment;
  const auto while_init_mounts = [&](const PreparedSandbox& sandbox) {
    FillBuildCache(rules_);
    environment = CommandEnvironment(
        environ, rules_, {sandbox.confinement, shim, TempDir(sandbox)});
  };
  ASSIGN_OR_RETURN(prepared_,
                   std::move(choice).Finish(
                       *policy_, terminal_ ? terminal_->command_fd() : -1,
                       while_init_mounts));
  RETURN_IF_ERROR(BecomeBroker());
  SetUpLimits();
  // The kernel takes half a millisecond to install the filter, so the services
  // are opened meanwhile. Without a listener they need a socket from init,
  // which would be blocked by then.
  const bool confines_early = prepared_.confinement.has_listener();
  if (confines_early) RETURN_IF_ERROR(ConfineCommand());
  RETURN_IF_ERROR(OpenServices());
  if (!confines_early) RETURN_IF_ERROR(ConfineCommand());
  RETURN_IF_ERROR(StartCommand(std::move(environment)));
  limits_->OnCommandStarted();
  return absl::OkStatus();
}

// They must exist before the Landlock ruleset and the mounts are made, which
// hide the state directory and grant the cache.
absl::Status Session::MakeOwnDirectories() {
  ASSIGN_OR_RETURN(const std::string directory, CurrentDirectory());
  const Place here = policy_->zones().LocateByPrefix(directory);
  if (here.zone == Zone::kHidden) {
    return absl::FailedPreconditionError(
        absl::StrCat("cannot start in ", directory, ", which is hidden"));
  }
  const UserDirs& dirs = rules_.files.dirs;
  RETURN_IF_ERROR(Annotate(MakeDirectories(dirs.state),
                           "cannot keep Cordon's state; set XDG_STATE_HOME"));
  MakeToolDirectories(rules_.files, policy_->survey());
  const std::string& private_temp = policy_->survey().private_temp_dir;
  if (private_temp.empty()) return absl::OkStatus();
  // It lies in the cache, where an earlier run could have left a link.
  if (ReadLink(AT_FDCWD, private_temp).ok()) unlink(private_temp.c_str());
  return MakeDirectories(private_temp);
}

absl::Status Session::OpenServices() {
  const Confinement& confinement = prepared_.confinement;
  ASSIGN_OR_RETURN(
      run_,
      LiveRun::Create(rules_.files.dirs,
                      {.workspace = rules_.files.workspace,
                       .command = launch_.command,
                       .label = launch_.label,
                       .task = launch_.task,
                       .agent = launch_.agent,
                       .task_title = launch_.task_title,
                       .backend = std::string(Name(confinement.backend))}));
  const RunInfo& run = run_->info();
  ASSIGN_OR_RETURN(
      std::unique_ptr<Approver> service,
      OpenApprovalService(run, rules_, launch_.approval, terminal_.get()));
  if (launch_.wrap_approver) {
    service = launch_.wrap_approver(std::move(service), run);
  }
  approver_ = std::make_unique<NestedRuns>(std::move(service), rules_.files);
  if (launch_.preamble) approver_->TryDecide(*launch_.preamble);

  journal_ = journal::Journal::Open(
      run, {.dirs = rules_.files.dirs,
            .tracking = journal::Tracking::kLive,
            .restore_record = [this] { return run_->Recreate(); }});
  checkpoints_.emplace(rules_.files.dirs, run);
  files_.reset(new FileContext{*policy_, confinement, prepared_.view,
                               *approver_, *journal_});
  if (terminal_) {
    files_->terminals.Add(terminal_->command_fd());
    terminal_->OnSubmit([this] {
      checkpoints_->Add("", journal::Checkpoint::Source::kTerminal)
          .IgnoreError();
    });
  }
  broker_.emplace(
      *files_,
      Broker::Delegates{
          .sockets = [this](Call& call) { return network_->Handle(call); },
          .nesting =
              [this](const Caller& caller, absl::string_view message) {
                return OnMessage(caller, message);
              }});

  network_policy_.emplace(rules_.network, *approver_);
  must_exit_ = [is_out_of_time = OutOfTimeCheck(LimitsInForce(rules_))] {
    return IsAskedToExit() || is_out_of_time();
  };
  net::NetworkContext network = {rules_,     run,      confinement,
                                 *approver_, *broker_, *network_policy_,
                                 must_exit_};
  ASSIGN_OR_RETURN(
      secrets_, secrets::Service::Start(rules_, *approver_, *network_policy_));
  network.interceptor = secrets_.get();
  if (confinement.has_namespaces()) {
    network.make_inner_socket = [this](int domain, int type, int protocol) {
      return prepared_.sandbox->MakeSocket(domain, type, protocol);
    };
  }
  ASSIGN_OR_RETURN(network_, net::Network::Create(std::move(network)));

  if (confinement.has_listener()) return absl::OkStatus();

  ErrnoOr<UniqueFd> transport =
      prepared_.sandbox->MakeSocket(AF_UNIX, SOCK_SEQPACKET, 0);
  Errno error = transport.status();
  if (error.ok()) {
    transport_ = *std::move(transport);
    error = ListenForShim(transport_.get());
  }
  return error.ToStatus("the shim's socket");
}

void Session::SetUpLimits() {
  const Backend backend = prepared_.confinement.backend;
  limits_.emplace(
      LimitsInForce(rules_),
      ProcessTree(prepared_.sandbox->root_pid(),
                  backend == Backend::kBubblewrap
                      ? ProcessTree::Root::kParentOfInit
                      : ProcessTree::Root::kInit),
      LimitEnforcer::Owner{
          .report =
              [this](const LimitReport& report) {
                approver_->TryDecide({report.action, report.verdict});
                approver_->Notify(report.Message());
              },
          .await_all = [this] { prepared_.sandbox->Send(Kind::kAwaitAll, 0); },
          .kill_tree = [this] { prepared_.sandbox->Send(Kind::kEndTree, 0); }});
  // These two need Landlock ABI 2, and so have a kernel of 5.19 or later.
  limits_->SetKernelCeilings(backend == Backend::kNative ||
                                     backend == Backend::kShim
                                 ? LimitEnforcer::UserNamespace::kOwn
                                 : LimitEnforcer::UserNamespace::kShared);
  limits_->ReserveDisk(rules_.files.dirs.state, rules_.files.workspace);
}

// Where the command should put temporary files, if not where it would anyway.
std::string Session::TempDir(const PreparedSandbox& sandbox) const {
  if (!sandbox.view.private_tmp.empty()) return "/tmp";
  if (!policy_->survey().private_temp_dir.empty()) {
    return policy_->survey().private_temp_dir;
  }
  // With the home under /tmp, Landlock grants only the entries of /tmp that
  // existed at the start, so a new program there could not be executed.
  const UserDirs& dirs = rules_.files.dirs;
  const bool is_ungranted =
      sandbox.confinement.read_trap != ReadTrap::kNone &&
      GetEnv("TMPDIR").empty() &&
      (IsWithin(dirs.home, "/tmp") || IsWithin(dirs.state, "/tmp"));
  return is_ungranted ? dirs.cache : "";
}

absl::Status Session::ConfineCommand() {
  return prepared_.sandbox->Confine(
      {prepared_.confinement, launch_.lifetime, std::move(prepared_.filter),
       launch_.command},
      prepared_.ruleset ? &*prepared_.ruleset : nullptr,
      terminal_ ? terminal_->CommandStdio() : std::array{0, 1, 2},
      terminal_ ? terminal_->command_fd() : -1);
}

absl::Status Session::StartCommand(std::vector<std::string> environment) {
  environment.push_back(absl::StrCat(kRunVariable, "=", run_->info().id));
  if (secrets_) secrets_->AddTo(environment);
  RETURN_IF_ERROR(prepared_.sandbox->Exec(environment));
  // This takes 0.4 ms, so it overlaps the exec. No call is served before it.
  RETURN_IF_ERROR(RestrictSupervisor());
  absl::StatusOr<Sandbox::Started> started = prepared_.sandbox->AwaitStarted();
  if (absl::IsAlreadyExists(started.status())) return ListenerHeldError();
  RETURN_IF_ERROR(started.status());
  prepared_.ruleset.reset();  // Frees its rules now, and not on the way out.
  for (const int fd : launch_.inherited_fds) close(fd);
  if (started->listener.valid()) transport_ = std::move(started->listener);
  if (started->exec_error != 0) {
    Say(absl::StrCat(launch_.command[0], ": ",
                     std::strerror(started->exec_error)));
  }
  if (terminal_) {
    if (const absl::Status relay = terminal_->Start(); !relay.ok()) {
      Say(relay.message());
    }
  }
  return absl::OkStatus();
}

// Many commands make no brokered call at all, so this waits for the first.
void Session::StartWorkers() {
  const auto open =
      prepared_.confinement.has_listener() ? SeccompTransport : SocketTransport;
  workers_.emplace(open(transport_.get(), *broker_));
}

int Session::Serve(Until until) {
  bool transport_is_watched = !workers_;
  while (!tree_has_ended_ && (until == Until::kTreeEnds || !exit_status_ ||
                              limits_->is_stopping())) {
    pollfd sources[] = {{prepared_.sandbox->events_fd(), POLLIN},
                        {signals_.fd(), POLLIN},
                        {transport_is_watched ? transport_.get() : -1, POLLIN}};
    if (poll(sources, std::size(sources), limits_->wait_ms()) < 0) continue;
    if (sources[2].revents != 0) transport_is_watched = false;
    if ((sources[2].revents & POLLIN) != 0) StartWorkers();
    if (sources[1].revents != 0) {
      while (const auto signal = signals_.Take()) HandleSignal(*signal);
    }
    if (sources[0].revents != 0) HandleInitMessage();
    if (!tree_has_ended_) limits_->Check();
  }
  return *exit_status_;
}

void Session::HandleSignal(const signalfd_siginfo& signal) {
  const int number = static_cast<int>(signal.ssi_signo);
  Sandbox& sandbox = *prepared_.sandbox;
  if (exit_status_) {
    // Only background jobs are left, and only this ends them.
    if (number == SIGTERM) sandbox.Send(Kind::kEndTree, 0);
    return;
  }
  stop_requested_ |= number == SIGTSTP;
  const bool is_from_keyboard =
      signal.ssi_code == SI_KERNEL && number != SIGHUP;
  if (number == SIGWINCH) {
    if (terminal_) terminal_->Resize();
  } else if (number == SIGCONT) {
    if (terminal_) terminal_->Resume();
    sandbox.Send(Kind::kSignalGroup, number);
  } else if (terminal_ && is_from_keyboard) {
    terminal_->Forward(number);
  } else if (number == SIGTERM || number == SIGUSR1 || number == SIGUSR2) {
    sandbox.Send(Kind::kSignal, number);
  } else {
    sandbox.Send(Kind::kSignalGroup, number);
  }
}

void Session::HandleInitMessage() {
  const ErrnoOr<ReceivedMessage> received = prepared_.sandbox->Receive();
  const Kind kind = received.ok() ? received->message.kind : Kind::kTreeEnded;
  if (kind == Kind::kExited || kind == Kind::kTreeEnded) {
    if (!exit_status_) {
      exit_status_ = limits_->timed_out() ? kExitTimedOut
                     : received.ok()      ? received->message.value
                                          : 128 + SIGKILL;
    }
    tree_has_ended_ = kind == Kind::kTreeEnded;
  }
  // The user's shell sees the job stop as it would without Cordon.
  if (kind == Kind::kStopped &&
      (std::exchange(stop_requested_, false) || terminal_)) {
    if (terminal_) terminal_->Suspend();
    StopSelf();
    if (terminal_) terminal_->Resume();
    prepared_.sandbox->Send(Kind::kSignalGroup, SIGCONT);
  }
}

void Session::Detach() {
  approver_->Flush();
  if (terminal_) terminal_->Detach();
  DetachStdio();
  setsid();
}

Errno Session::OnMessage(const Caller& caller, absl::string_view message) {
  if (!absl::ConsumePrefix(&message, journal::kCheckpointMessage)) {
    return approver_->Register(caller, message);
  }
  const absl::Status added =
      checkpoints_->Add(message, journal::Checkpoint::Source::kInside);
  return Errno(added.ok() ? 0 : EAGAIN);
}

void Session::Finish() {
  workers_.reset();
  limits_->Finish();
  files_->staging.Finish();
  if (terminal_) terminal_->Release();
  if (secrets_) secrets_->Finish(*exit_status_, must_exit_);
  network_.reset();
  secrets_.reset();
  prepared_.sandbox.reset();
  const absl::Status finished = journal_->Finish();
  approver_.reset();
  terminal_.reset();
  if (!finished.ok()) Say(finished.message());
  if (const absl::Status ended = run_->Finish(*exit_status_); !ended.ok()) {
    Say(ended.message());
  }
  if (launch_.after_run) launch_.after_run(run_->info());
}

}  // namespace cordon
