#include "relay/secrets/agents/ssh_agent.h"

#include <cstdint>
#include <utility>

#include "absl/strings/strip.h"
#include "core/base/byte_reader.h"
#include "core/base/encoding.h"
#include "core/policy/secrets/secret_policy.h"
#include "relay/secrets/stream.h"

namespace cordon::secrets {
namespace {

constexpr absl::string_view kAgentFailure = "\5";
constexpr absl::string_view kAgentSuccess = "\6";
constexpr uint32_t kRequestIdentities = 11;
constexpr uint32_t kSignRequest = 13;
constexpr uint32_t kExtension = 27;
constexpr uint32_t kUserAuthRequest = 50;

constexpr size_t kMaxAgentMessageBytes = 256 << 10;  // As in OpenSSH.

}  // namespace

bool SshAgentFilter::Admits(absl::string_view request) {
  ByteReader reader(request);
  const uint32_t type = reader.Number(1);
  if (type == kRequestIdentities) return true;
  if (type == kExtension) return AdmitsExtension(reader.rest());
  if (type != kSignRequest) {
    return Refuse("change", "a run may not add, remove or lock keys");
  }
  reader.Counted(4);  // The key.
  return AdmitsSignature(reader.Counted(4));
}

bool SshAgentFilter::AdmitsExtension(absl::string_view body) {
  ByteReader reader(body);
  // Clients try other extensions, and do without them.
  if (reader.Counted(4) != "session-bind@openssh.com") return false;
  Binding binding;
  binding.host_key = std::string(reader.Counted(4));
  binding.session = std::string(reader.Counted(4));
  reader.Counted(4);  // The server's signature.
  const bool is_forwarded = reader.Number(1) != 0;
  if (!reader.ok() || is_forwarded) return false;
  offered_ = std::move(binding);
  return true;
}

void SshAgentFilter::NoteReply(absl::string_view reply) {
  if (offered_ && reply == kAgentSuccess) binding_ = offered_;
  offered_.reset();
}

bool SshAgentFilter::AdmitsSignature(absl::string_view data) {
  if (absl::ConsumePrefix(&data, "SSHSIG")) {
    if (ByteReader(data).Counted(4) != "git") {
      return Refuse("sign", "the keys sign only for git");
    }
    return supervisor_.Ask(Kind::kSign, {}).kind == Kind::kYes;
  }
  // RFC 4252, section 7.
  ByteReader reader(data);
  const absl::string_view session = reader.Counted(4);
  const uint32_t type = reader.Number(1);
  const std::string user(reader.Counted(4));
  if (!reader.ok() || type != kUserAuthRequest) {
    return Refuse("sign", "it is neither a commit nor a login");
  }
  if (!binding_ || binding_->session != session) {
    return Refuse("login",
                  "the server is not identified, which takes OpenSSH 8.9 or "
                  "later as both client and agent");
  }
  return supervisor_.Ask(Kind::kLogin, {binding_->host_key, user}).kind ==
         Kind::kYes;
}

bool SshAgentFilter::Refuse(absl::string_view what, absl::string_view reason) {
  supervisor_.Ask(Kind::kRefused, {secret_rule::kScope, std::string(reason),
                                   std::string(what)});
  return false;
}

void ServeSshAgent(SupervisorLink& supervisor, UniqueFd client_socket) {
  UniqueFd agent_socket = supervisor.Ask(Kind::kDial, {}).TakeFd(0);
  if (!agent_socket.valid()) return;
  Stream client(std::move(client_socket));
  Stream agent(std::move(agent_socket));
  std::string from_client;
  std::string from_agent;
  SshAgentFilter filter(supervisor);
  while (const std::optional<std::string> request =
             AwaitCounted(client, from_client, kMaxAgentMessageBytes)) {
    std::optional<std::string> reply(kAgentFailure);
    if (filter.Admits(*request)) {
      agent.Write(EncodeStrings({*request}));
      reply = AwaitCounted(agent, from_agent, kMaxAgentMessageBytes);
      if (!reply) return;
      filter.NoteReply(*reply);
    }
    client.Write(EncodeStrings({*reply}));
    if (!client.Drain()) return;
  }
}

}  // namespace cordon::secrets
