#include "core/secrets/secret_service.h"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <iterator>
#include <mutex>
#include <optional>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "core/base/text.h"
#include "core/base/unix_socket.h"
#include "core/confine/helpers/helper_process.h"
#include "core/net/workers.h"
#include "core/policy/secrets/secret_policy.h"
#include "core/secrets/connection.h"
#include "core/secrets/context.h"
#include "core/secrets/environment.h"
#include "core/secrets/protocol.h"
#include "core/secrets/run_directory.h"

namespace cordon::secrets {
namespace {

// Once the run has ended, a connection has this long to close, or to report
// that it is still sending.
constexpr absl::Duration kSecretDrainTime = absl::Seconds(3);

// Waits until either end speaks, and leaves the bytes unread.
Opening PeekAtOpening(int client, int server) {
  constexpr char kTlsHandshake = 0x16;
  pollfd ends[] = {{client, POLLIN}, {server, POLLIN}};
  TEMP_FAILURE_RETRY(poll(ends, std::size(ends), -1));
  char bytes[16];
  const ssize_t count = recv(client, bytes, sizeof bytes, MSG_PEEK);
  if (count <= 0) return Opening::kServerFirst;
  if (bytes[0] == kTlsHandshake) return Opening::kTls;
  const absl::string_view start(bytes, count);
  const size_t end = start.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ");
  return end == start.npos || start[end] == ' ' ? Opening::kHttp
                                                : Opening::kOther;
}

class SecretService final : public Service {
 public:
  SecretService(const Rules& rules, Approver& approver,
                net::LivePolicy& network)
      : context_(rules, approver, network) {}

  ~SecretService() override { Stop(); }

  absl::Status Open() {
    const SecretPlan& plan = context_.plan();
    ASSIGN_OR_RETURN(directory_, RunDirectory::Create(plan.directory));
    for (const auto& [name, bytes] : plan.files) {
      RETURN_IF_ERROR(directory_->Put(name, bytes));
    }
    ASSIGN_OR_RETURN(helper_, HelperProcess::Start({kHelperProgram}));
    if (!plan.credentials.empty()) RETURN_IF_ERROR(SetUpHelper());
    if (plan.ssh) {
      RETURN_IF_ERROR(Listen(secret_file::kGitSsh, Kind::kGitSsh));
    }
    if (plan.ssh && !plan.ssh->agent.empty()) {
      RETURN_IF_ERROR(Listen(secret_file::kSshAgent, Kind::kSshAgent));
    }
    if (plan.gpg) {
      RETURN_IF_ERROR(Listen(secret_file::kGpgAgent, Kind::kGpgAgent));
    }
    return absl::OkStatus();
  }

  bool Wants(const Destination& destination) const override {
    return !CredentialsFor(destination).empty();
  }

  bool Take(net::InterceptedConnection& taken) override {
    const Destination& destination = taken.destination;
    Connection connection = {.action = taken.action,
                             .command_line = taken.command_line,
                             .credentials = CredentialsFor(destination),
                             .dial = [redial = taken.redial](Waiter&) {
                               return redial().ToStatusOr("connect");
                             }};
    connection.is_still_allowed = taken.is_still_allowed;
    const std::vector<Credential>& all = context_.plan().credentials;
    const auto has = [&](Credential::Kind kind) {
      return absl::c_any_of(connection.credentials,
                            [&](size_t i) { return all[i].kind == kind; });
    };
    const Credential& first = all[connection.credentials.front()];
    connection.action.op = Op::kSecret;
    connection.action.target = destination.ToString();
    connection.action.secret = first.name;
    connection.source = first.source;

    const Opening opening =
        PeekAtOpening(taken.client.get(), taken.server.get());
    const bool takes_only_own_key = has(Credential::Kind::kApiKey);
    const Carrier carrier =
        ChooseCarrier(opening, destination.host,
                      takes_only_own_key ? Credential::Kind::kApiKey
                                         : Credential::Kind::kToken);
    if (carrier == Carrier::kRelay) return false;
    if (carrier == Carrier::kNone) {
      context_.approver().TryDecide(
          {connection.action, UnencryptedApiVerdict(first.source)});
      taken.client.Reset();
      taken.server.Reset();
      return true;
    }
    Fields fields = {destination.host, absl::StrCat(destination.port),
                     takes_only_own_key ? "yes" : "",
                     has(Credential::Kind::kGithubToken) ? "yes" : ""};
    for (const size_t index : connection.credentials) {
      fields.push_back(absl::StrCat(index));
    }
    connection.client = std::move(taken.client);
    HandOver(opening == Opening::kTls ? Kind::kHttps : Kind::kHttp, fields,
             std::move(connection), std::move(taken.server));
    return true;
  }

  void AddTo(std::vector<std::string>& environment) const override {
    ApplyToEnvironment(context_.plan(), environment);
  }

  void Finish(int exit_status,
              const std::function<bool()>& must_exit) override {
    AwaitUploads(must_exit);
    Stop();
    if (exit_status != 0) context_.ExplainHangUps();
  }

 private:
  std::vector<size_t> CredentialsFor(const Destination& destination) const {
    const std::vector<Credential>& all = context_.plan().credentials;
    std::vector<size_t> found;
    for (size_t i = 0; i < all.size(); ++i) {
      if (IsSecretHost(all[i], destination)) found.push_back(i);
    }
    return found;
  }

  absl::Status SetUpHelper() {
    const SecretPlan& plan = context_.plan();
    Fields fields = {plan.trusted.system, plan.trusted.own};
    for (const Credential& credential : plan.credentials) {
      fields.insert(fields.end(), {credential.placeholder, credential.value});
    }
    RETURN_IF_ERROR(SendRecord(helper_->channel(), Kind::kSetUp, fields));
    const Record stores = ReceiveRecord(helper_->channel())
                              .value_or(Record{Kind::kNo, {"it ended"}});
    if (stores.kind != Kind::kYes) {
      return absl::InternalError(absl::StrCat(kHelperProgram, ": ", stores[0]));
    }
    RETURN_IF_ERROR(directory_->Put(secret_file::kAllCertificates, stores[0]));
    RETURN_IF_ERROR(
        directory_->Put(secret_file::kAddedCertificates, stores[1]));
    return directory_->Put(secret_file::kJavaKeyStore, stores[2]);
  }

  absl::Status Listen(const char* name, Kind kind) {
    ASSIGN_OR_RETURN(UniqueFd listener, directory_->Listen(name));
    const int fd = listeners_.emplace_back(std::move(listener)).get();
    const Errno started = workers_.Start([this, fd, kind] {
      while (workers_.Wait(fd, POLLIN).ok()) {
        UniqueFd client(accept4(fd, nullptr, nullptr, SOCK_CLOEXEC));
        if (!client.valid()) continue;
        HandOver(kind, {}, AgentConnection(kind, std::move(client)), {});
      }
    });
    return started.ToStatus("a thread");
  }

  // The supervisor makes these connections for the run, so the kernel cannot
  // say which process is behind one.
  Connection AgentConnection(Kind kind, UniqueFd client) const {
    const SecretPlan& plan = context_.plan();
    Connection connection = {.client = std::move(client)};
    if (kind == Kind::kGpgAgent) {
      connection.action = {
          .exe = "gpg", .target = "gpg-agent", .secret = "gpg"};
      connection.source = plan.gpg->source;
      connection.dial = [this, &plan](Waiter& waiter) {
        RunUserCommand(context_.Command("gpgconf --launch gpg-agent"), "",
                       waiter)
            .IgnoreError();
        return ConnectUnixSocket(plan.gpg->agent);
      };
      return connection;
    }
    connection.action = {.exe = "ssh", .target = "ssh-agent", .secret = "ssh"};
    connection.source = plan.ssh->source;
    connection.dial = [&plan](Waiter&) {
      return ConnectUnixSocket(plan.ssh->agent);
    };
    return connection;
  }

  void HandOver(Kind kind, const Fields& fields, Connection connection,
                UniqueFd server) {
    const std::string target = connection.action.target;
    const absl::Status status =
        StartServing(kind, fields, std::move(connection), server.get());
    if (status.ok()) return;
    if (helper_->has_ended()) return ReportLostHelper();
    context_.approver().Notify(absl::StrCat("cannot serve a connection to ",
                                            target, ": ", status.message()));
  }

  absl::Status StartServing(Kind kind, const Fields& fields,
                            Connection connection, int server) {
    ASSIGN_OR_RETURN(FdPair ends, MakeSocketPair().ToStatusOr("socketpair"));
    const auto channel = std::make_shared<UniqueFd>(std::move(ends[0]));
    std::vector<int> fds = {ends[1].get(), connection.client.get()};
    if (server >= 0) fds.push_back(server);
    RETURN_IF_ERROR(SendRecord(helper_->channel(), kind, fields, fds));

    const auto handler = std::make_shared<QueryHandler>(
        context_, std::move(connection), workers_);
    const std::lock_guard lock(mutex_);
    const Errno started = workers_.Start([this, channel, handler] {
      handler->Serve(channel->get());
      if (helper_->has_ended() && !is_stopping_) ReportLostHelper();
      const std::lock_guard ended(mutex_);
      if (--serving_ == 0) idle_.notify_all();
    });
    if (started.ok()) ++serving_;
    return started.ToStatus("a thread");
  }

  void AwaitUploads(const std::function<bool()>& must_exit) {
    const absl::Time start = absl::Now();
    std::unique_lock lock(mutex_);
    while (serving_ > 0 && !must_exit() &&
           absl::Now() <
               std::max(start, context_.last_sending()) + kSecretDrainTime) {
      idle_.wait_for(lock, absl::ToChronoMilliseconds(kSendingInterval));
    }
    if (serving_ > 0) {
      context_.approver().Notify(
          absl::StrCat("cut ", Counted(serving_, "unfinished connection"),
                       " that had a secret"));
    }
  }

  // Running tools have read the CA's certificate, so a new one would not do.
  void ReportLostHelper() {
    context_.approver().NotifyOnce(
        absl::StrCat(kHelperProgram,
                     " has ended, and the run's CA with it; secrets cannot be "
                     "used again before the next run"));
  }

  void Stop() {
    is_stopping_ = true;
    if (helper_) helper_->Kill();
    workers_.Stop();
    directory_.reset();
  }

  Context context_;
  std::unique_ptr<RunDirectory> directory_;
  std::unique_ptr<HelperProcess> helper_;
  std::vector<UniqueFd> listeners_;
  std::mutex mutex_;
  std::condition_variable idle_;
  size_t serving_ = 0;
  std::atomic<bool> is_stopping_ = false;
  net::Workers workers_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Service>> Service::Start(
    const Rules& rules, Approver& approver, net::LivePolicy& network) {
  if (rules.secrets.plan == nullptr) return nullptr;
  // No core file, and no other process of the user's can read its memory.
  if (prctl(PR_SET_DUMPABLE, 0) != 0) return ErrnoError("PR_SET_DUMPABLE");
  auto service = std::make_unique<SecretService>(rules, approver, network);
  RETURN_IF_ERROR(Annotate(service->Open(), "cannot set up the run's secrets"));
  return service;
}

}  // namespace cordon::secrets
