// The ssh agent protocol (OpenSSH's PROTOCOL.agent), cut down to listing keys,
// signing commits, and logging in to a server whose key is known.

#ifndef CORDON_RELAY_SECRETS_AGENTS_SSH_AGENT_H_
#define CORDON_RELAY_SECRETS_AGENTS_SSH_AGENT_H_

#include <optional>
#include <string>

#include "absl/strings/string_view.h"
#include "core/base/fd.h"
#include "relay/secrets/supervisor_link.h"

namespace cordon::secrets {

// Judges the messages of one connection, each without its length. Apart from
// asking, it does no I/O.
class SshAgentFilter {
 public:
  explicit SshAgentFilter(SupervisorLink& supervisor)
      : supervisor_(supervisor) {}

  bool Admits(absl::string_view request);

  // The agent's reply to the request that was last admitted.
  void NoteReply(absl::string_view reply);

 private:
  // ssh names its server and session first, and the server signs both. The
  // user's agent checks that signature, so a binding counts only if it accepts.
  struct Binding {
    std::string host_key;
    std::string session;
  };

  bool AdmitsSignature(absl::string_view data);
  bool AdmitsExtension(absl::string_view body);
  bool Refuse(absl::string_view what, absl::string_view reason);

  SupervisorLink& supervisor_;
  std::optional<Binding> offered_;
  std::optional<Binding> binding_;
};

void ServeSshAgent(SupervisorLink& supervisor, UniqueFd client);

}  // namespace cordon::secrets

#endif  // CORDON_RELAY_SECRETS_AGENTS_SSH_AGENT_H_
