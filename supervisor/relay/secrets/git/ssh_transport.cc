#include "relay/secrets/git/ssh_transport.h"

#include <poll.h>

#include <iterator>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/base/encoding.h"
#include "core/policy/secrets/secret_policy.h"
#include "relay/secrets/git/push.h"
#include "relay/secrets/stream.h"

namespace cordon::secrets {
namespace {

constexpr size_t kMaxSshRequestBytes = 64 << 10;
constexpr absl::Duration kSecondLoginTime = absl::Seconds(60);
constexpr char kSshFailed[] = "255";

class GitSshConnection {
 public:
  GitSshConnection(SupervisorLink& supervisor, UniqueFd client)
      : supervisor_(supervisor), client_(std::move(client)) {}

  void Serve() {
    Send(SshChannel::kStatus, Run());
    client_.Close();
  }

 private:
  void Send(SshChannel channel, absl::string_view bytes) {
    const char tag = static_cast<char>(channel);
    client_.Write(
        EncodeStrings({absl::StrCat(absl::string_view(&tag, 1), bytes)}));
  }

  std::string Fail(absl::string_view reason) {
    Send(SshChannel::kErrors,
         absl::StrCat("Cordon stopped this connection: ", reason, "\n"));
    return kSshFailed;
  }

  std::string Refuse(absl::string_view reason) {
    supervisor_.Ask(Kind::kRefused,
                    {secret_rule::kProtocol, std::string(reason)});
    return Fail(reason);
  }

  Record StartSsh(const std::string& command, const std::string& protocol) {
    return supervisor_.Ask(Kind::kRunSsh,
                           {call_.destination, call_.port, command, call_.path,
                            call_.operation, protocol, directory_});
  }

  // Returns the exit status.
  std::string Run() {
    const std::optional<std::string> message =
        AwaitCounted(client_, from_client_, kMaxSshRequestBytes);
    const Fields request =
        DecodeStrings(message.value_or("")).value_or(Fields());
    std::optional<GitSshCall> call;
    if (request.size() > 2) {
      call = ParseSshArguments(absl::MakeSpan(request).subspan(2));
    }
    if (!call) return Refuse("it is not a command that git sends over ssh");
    call_ = *std::move(call);
    directory_ = request[0];
    if (call_.command == "git-receive-pack") push_.emplace();

    Record ssh = StartSsh(call_.command, push_ ? "" : request[1]);
    if (ssh.kind != Kind::kYes) return Fail(ssh[0]);
    Stream server(ssh.TakeFd(0));
    Stream errors(ssh.TakeFd(1));
    if (std::optional<std::string> status = Carry(server, errors)) {
      return *status;
    }
    std::string status = supervisor_.Ask(Kind::kAwaitSsh, {})[0];
    PassOn(errors, SshChannel::kErrors);
    return status;
  }

  bool PassOn(Stream& from, SshChannel channel) {
    std::string bytes;
    const bool moved = from.Read(bytes);
    if (!bytes.empty()) Send(channel, bytes);
    return moved;
  }

  // Until ssh's output ends. Returns an exit status if the push was stopped.
  std::optional<std::string> Carry(Stream& server, Stream& errors) {
    using Wants = Stream::Wants;
    bool input_is_open = true;
    while (!server.has_ended()) {
      if (client_.is_broken()) return kSshFailed;
      bool moved = client_.Flush();
      moved |= server.Flush();
      const bool upward = server.unsent() < kBatchBytes;
      const bool downward = client_.unsent() < kBatchBytes;
      if (upward) moved |= client_.Read(from_client_);
      if (std::optional<std::string> status = ReviewOnceListed(server)) {
        return status;
      }
      if (!push_) server.Write(std::exchange(from_client_, {}));
      if (client_.has_ended() && server.unsent() == 0 &&
          std::exchange(input_is_open, false)) {
        server.EndOutput();
      }
      if (downward) {
        moved |= PassOn(errors, SshChannel::kErrors);
        moved |= PassOn(server, SshChannel::kOutput);
      }
      const Wants output = downward ? Wants::kInput : Wants::kNoInput;
      pollfd ends[] = {
          client_.PollFor(upward ? Wants::kInput : Wants::kNoInput),
          server.PollFor(output), errors.PollFor(output)};
      if (!moved) poll(ends, std::size(ends), -1);
    }
    return std::nullopt;
  }

  // Resets `push_` once it may go on.
  std::optional<std::string> ReviewOnceListed(Stream& server) {
    if (!push_) return std::nullopt;
    const absl::StatusOr<bool> is_listed = push_->Read(from_client_);
    if (!is_listed.ok()) return Refuse(is_listed.status().message());
    if (!*is_listed) return std::nullopt;
    const std::optional<std::string> rejection =
        ReviewPush(supervisor_, call_.path, *push_,
                   [this] { return FetchDefaultBranch(); });
    push_.reset();
    if (!rejection) return std::nullopt;
    server.Write("0000");  // An empty push.
    Send(SshChannel::kOutput, *rejection);
    // Git reads the answer only after it has sent its pack.
    while (client_.AwaitInput(from_client_)) from_client_.clear();
    return "0";
  }

  std::string FetchDefaultBranch() {
    Record ssh = StartSsh("git-upload-pack", "");
    if (ssh.kind != Kind::kYes) return kUnknownDefaultBranch;
    Stream server(ssh.TakeFd(0));
    std::string advertisement;
    std::optional<std::string> branch;
    while (!branch && advertisement.size() < kBatchBytes &&
           server.AwaitInput(advertisement, kSecondLoginTime)) {
      branch = DefaultBranchIn(advertisement);
    }
    server.Write("0000");
    return branch.value_or(kUnknownDefaultBranch);
  }

  SupervisorLink& supervisor_;
  Stream client_;
  std::string from_client_;
  GitSshCall call_;
  std::string directory_;
  std::optional<PushReader> push_;  // While a push has not been judged.
};

}  // namespace

std::optional<GitSshCall> ParseSshArguments(
    absl::Span<const std::string> arguments) {
  GitSshCall call;
  while (arguments.size() > 2 && absl::StartsWith(arguments[0], "-")) {
    const bool has_value = arguments[0] == "-p" || arguments[0] == "-o";
    if (arguments[0] == "-p") call.port = arguments[1];
    arguments.remove_prefix(has_value ? 2 : 1);
  }
  if (arguments.size() != 2) return std::nullopt;
  call.destination = arguments[0];
  const std::pair<absl::string_view, absl::string_view> words =
      absl::StrSplit(arguments[1], absl::MaxSplits(' ', 1));
  call.command = std::string(words.first);
  absl::string_view path = words.second;
  if (absl::StartsWith(call.command, "git-lfs-")) {
    const size_t space = path.rfind(' ');
    if (space == path.npos) return std::nullopt;
    call.operation = std::string(path.substr(space + 1));
    path = path.substr(0, space);
  }
  if (absl::ConsumePrefix(&path, "'") && !absl::ConsumeSuffix(&path, "'")) {
    return std::nullopt;
  }
  call.path = std::string(path);
  return call;
}

void ServeGitSsh(SupervisorLink& supervisor, UniqueFd client) {
  GitSshConnection(supervisor, std::move(client)).Serve();
}

}  // namespace cordon::secrets
