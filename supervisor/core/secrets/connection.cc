#include "core/secrets/connection.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>

#include <optional>
#include <tuple>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "core/base/files.h"
#include "core/base/unix_socket.h"
#include "core/net/workers.h"
#include "core/policy/secrets/secret_policy.h"
#include "core/policy/secrets/ssh_policy.h"
#include "core/secrets/push_review.h"

namespace cordon::secrets {
namespace {

constexpr size_t kMaxLoggedPathBytes = 1024;

constexpr absl::Duration kRuleCheckInterval = absl::Milliseconds(500);

constexpr char kHostRevoked[] = "the host is no longer allowed";

// One carries the transfer; another asks for the default branch.
constexpr size_t kMaxSshProcesses = 2;

Record Yes(Fields fields = {}) { return {Kind::kYes, std::move(fields)}; }
Record No(absl::string_view reason) {
  return {Kind::kNo, {std::string(reason)}};
}

}  // namespace

QueryHandler::QueryHandler(Context& context, Connection connection, Waiter& run)
    : context_(context),
      connection_(std::move(connection)),
      run_(run),
      check_rules_at_(absl::Now() + kRuleCheckInterval) {}

void QueryHandler::Serve(int channel) {
  while (const std::optional<Record> query = AwaitQuery(channel)) {
    const Record answer = Answer(*query);
    std::vector<int> fds;
    fds.reserve(answer.fds.size());
    for (const UniqueFd& fd : answer.fds) fds.push_back(fd.get());
    if (!SendRecord(channel, answer.kind, answer.fields, fds).ok()) return;
  }
}

// A download, a WebSocket or a request without a secret causes no query, so the
// rules are also checked in between.
std::optional<Record> QueryHandler::AwaitQuery(int channel) {
  for (pollfd query[] = {{channel, POLLIN}};;) {
    if (absl::Now() >= check_rules_at_) {
      check_rules_at_ = absl::Now() + kRuleCheckInterval;
      if (!IsStillAllowed()) {
        check_rules_at_ = absl::InfiniteFuture();
        ssh_processes_.clear();
        // Resets it, though the helper holds the socket too.
        const sockaddr nowhere = {.sa_family = AF_UNSPEC};
        std::ignore =
            connect(connection_.client.get(), &nowhere, sizeof nowhere);
      }
    }
    if (net::PollUntil(absl::MakeSpan(query), check_rules_at_)) {
      return ReceiveRecord(channel);
    }
  }
}

bool QueryHandler::IsStillAllowed() {
  is_revoked_ = is_revoked_ || !connection_.is_still_allowed();
  return !is_revoked_;
}

Record QueryHandler::Answer(const Record& query) {
  switch (query.kind) {
    case Kind::kDial:
      return Dial();
    case Kind::kUse:
      return Use(query);
    case Kind::kChange:
      return Change(query);
    case Kind::kPush:
      return ReviewPush(query);
    case Kind::kRefused:
      return Refused(query);
    case Kind::kHungUp:
      context_.NoteHangUp(connection_.action.target);
      return Yes();
    case Kind::kSending:
      context_.NoteSending();
      return Yes();
    case Kind::kSign:
      return Decide(ActionFor("sign", ""), JudgeSigning(connection_.source));
    case Kind::kLogin:
      return Login(query);
    case Kind::kRunSsh:
      return RunSsh(query);
    case Kind::kAwaitSsh:
      return AwaitSsh();
    default:
      return No("unknown query");
  }
}

Record QueryHandler::Dial() {
  if (!connection_.dial) return No("unknown query");
  absl::StatusOr<UniqueFd> socket = connection_.dial(*this);
  if (!socket.ok()) {
    context_.approver().Notify(absl::StrCat("cannot reach ",
                                            connection_.action.target, ": ",
                                            socket.status().message()));
    return No(socket.status().message());
  }
  Record answer = Yes();
  answer.fds.push_back(*std::move(socket));
  return answer;
}

Record QueryHandler::Use(const Record& query) {
  context_.NoteRequest(connection_.action.target);
  if (!IsStillAllowed()) return No(kHostRevoked);
  Fields values;
  for (size_t i = 2; i < query.fields.size(); ++i) {
    size_t index = 0;
    if (!absl::SimpleAtoi(query[i], &index) ||
        !absl::c_linear_search(connection_.credentials, index)) {
      return No("the secret is not for this host");
    }
    const Credential& credential = context_.plan().credentials[index];
    connection_.action.secret = credential.name;
    Verdict verdict = JudgeSecretUse(credential, query[1]);
    if (verdict.outcome == Outcome::kAllow) {
      const absl::StatusOr<std::string> value = context_.ValueOf(index, *this);
      values.push_back(value.value_or(""));
      if (!value.ok()) {
        verdict =
            SecretUnavailableVerdict(credential, value.status().message());
      }
    }
    Record answer = Decide(ActionFor(query[0], query[1]), verdict);
    if (answer.kind != Kind::kYes) return answer;
  }
  return Yes(std::move(values));
}

Record QueryHandler::Change(const Record& query) {
  if (query.fields.size() < 2) return No("unknown query");
  const Fields mutations(query.fields.begin() + 2, query.fields.end());
  const bool is_github =
      absl::c_any_of(connection_.credentials, [this](size_t index) {
        return context_.plan().credentials[index].kind ==
               Credential::Kind::kGithubToken;
      });
  if (!WritesReference(query[0], query[1]) &&
      !(is_github && IsSensitiveGithubCall(query[0], query[1], mutations))) {
    return Yes();
  }
  // An answer for the rest of the run covers the same target.
  Action action = ActionFor(query[0], query[1]);
  action.op = Op::kPush;
  absl::StrAppend(&action.target, " ", action.method, " ", action.path);
  for (const std::string& name : mutations) {
    absl::StrAppend(&action.target, " ", name);
  }
  Record answer =
      Decide(action, JudgeSensitiveCall(context_.rules().secrets.push));
  return IsStillAllowed() ? std::move(answer) : No(kHostRevoked);
}

Record QueryHandler::ReviewPush(const Record& query) {
  Push push = {
      .action = connection_.action,
      .command_line = connection_.command_line,
      .directory = directory_,
      .remote = absl::StrCat(connection_.action.target,
                             absl::StartsWith(query[0], "/") ? "" : "/",
                             query[0].substr(0, kMaxLoggedPathBytes)),
      .default_branch = query[1]};
  if (push.directory.empty()) {
    const ErrnoOr<std::string> directory =
        ReadLink(AT_FDCWD, absl::StrCat("/proc/", push.action.pid, "/cwd"));
    if (directory.ok()) push.directory = *directory;
  }
  for (size_t i = 2; i < query.fields.size(); i += 3) {
    push.updates.push_back({query[i], query[i + 1], query[i + 2]});
  }
  Fields reasons = DecidePush(context_, push, *this);
  // The host may have been denied while a question was open.
  if (!IsStillAllowed()) reasons.assign(push.updates.size(), kHostRevoked);
  return reasons.empty() ? Yes() : Record{Kind::kNo, std::move(reasons)};
}

Record QueryHandler::Refused(const Record& query) {
  return Decide(ActionFor(query[2], query[3]),
                HelperRefusalVerdict(query[0], connection_.source, query[1]));
}

Record QueryHandler::Login(const Record& query) {
  const std::optional<SshPlan>& ssh = context_.plan().ssh;
  if (!ssh) return No("unknown query");
  Action action = ActionFor("login", "");
  const SshRemote* remote = FindSshLogin(*ssh, query[0], query[1]);
  if (remote == nullptr) return Decide(action, NotAnSshRemote(*ssh));
  action.target = remote->server.ToString();
  return Decide(action, JudgeSshLogin(context_.rules().secrets.push));
}

Record QueryHandler::RunSsh(const Record& query) {
  const std::optional<SshPlan>& ssh = context_.plan().ssh;
  if (!ssh || ssh_processes_.size() >= kMaxSshProcesses) {
    return No("unknown query");
  }
  const GitSshCall call = {query[0], query[1], query[2], query[3], query[4]};
  const SshRemote* remote = FindSshRemote(*ssh, call);
  connection_.action.target =
      remote != nullptr ? remote->server.ToString() : call.destination;
  directory_ = query[6];
  const auto judge = [this, &ssh, call] {
    return JudgeGitSshCall(*ssh, context_.network().rules(), call);
  };
  const Action action = ActionFor(call.command, call.path);
  auto judged_by = context_.network().Current();
  Record answer = Decide(action, judge());
  if (answer.kind != Kind::kYes) return answer;
  connection_.is_still_allowed = [this, judge, action, judged_by]() mutable {
    const auto policy = context_.network().Current();
    if (std::exchange(judged_by, policy) == policy) return true;
    const Verdict verdict = judge();
    return verdict.outcome == Outcome::kAllow ||
           Decide(action, verdict).kind == Kind::kYes;
  };

  UniqueFd theirs[2];
  for (UniqueFd& end : theirs) {
    auto ends = MakeSocketPair(SOCK_STREAM).ToStatusOr("socketpair");
    if (!ends.ok()) return No(ends.status().message());
    end = std::move(ends->front());
    answer.fds.push_back(std::move(ends->back()));
  }
  absl::StatusOr<std::unique_ptr<UserProcess>> process = UserProcess::Start(
      context_.Command(absl::StrCat("export GIT_PROTOCOL=",
                                    query[5] == "version=2" ? "version=2" : "",
                                    "\n", ssh->command, " \"$@\""),
                       SshArgumentsFor(call)),
      {theirs[0].get(), theirs[0].get(), theirs[1].get()});
  if (!process.ok()) return No(process.status().message());
  ssh_processes_.push_back(*std::move(process));
  return answer;
}

Record QueryHandler::AwaitSsh() {
  while (!ssh_processes_.empty() && run_.StillWaiting()) {
    if (const std::optional<int> status = ssh_processes_[0]->Poll()) {
      return Yes({absl::StrCat(*status)});
    }
  }
  return No("the run is ending");
}

Action QueryHandler::ActionFor(const std::string& method,
                               const std::string& path) const {
  Action action = connection_.action;
  action.op = Op::kSecret;
  action.method = method.substr(0, kMaxLoggedPathBytes);
  action.path = path.substr(0, kMaxLoggedPathBytes);
  return action;
}

Record QueryHandler::Decide(const Action& action, const Verdict& verdict) {
  const Request request = {.action = action, .verdict = verdict, .impact = [&] {
                             return Impact{connection_.command_line};
                           }};
  const Outcome outcome = context_.approver().DecideOrAsk(request, *this);
  return outcome == Outcome::kAllow ? Yes() : No(verdict.reason);
}

bool QueryHandler::StillWaiting() {
  pollfd client = {connection_.client.get(), POLLRDHUP};
  return run_.StillWaiting() && poll(&client, 1, 0) == 0;
}

}  // namespace cordon::secrets
