// The smaller formats around secrets: each parser gets the same bytes.

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>

#include "absl/strings/str_split.h"
#include "config/secrets/npmrc.h"
#include "config/secrets/placeholder.h"
#include "config/secrets/remotes.h"
#include "config/secrets/rule_syntax.h"
#include "core/base/encoding.h"
#include "core/policy/secrets/secret_value.h"
#include "relay/secrets/agents/gpg_agent.h"
#include "relay/secrets/agents/ssh_agent.h"
#include "relay/secrets/certificates.h"
#include "relay/secrets/git/push.h"
#include "relay/secrets/git/ssh_transport.h"
#include "relay/secrets/http/graphql.h"
#include "tests/unit/secrets/fake_supervisor.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace cordon::secrets;  // NOLINT(google-build-using-namespace)
  const absl::string_view input(reinterpret_cast<const char*>(data), size);
  FakeSupervisor supervisor;
  SshAgentFilter agent(supervisor);
  if (const std::optional<Fields> messages = cordon::DecodeStrings(input)) {
    if (cordon::EncodeStrings(*messages) != input) abort();
    for (const std::string& message : *messages) {
      if (!agent.Admits(message)) continue;
      if (message[0] != 11 && message[0] != 13 && message[0] != 27) abort();
      agent.NoteReply("\6");
    }
  }
  AdmitsGpgCommand(supervisor, input);
  if (PushReader push; push.Read(input).value_or(false)) {
    push.Rejection(Fields(push.updates().size()));
  }
  DefaultBranchIn(input);
  ParseSshArguments(Fields(absl::StrSplit(input, '\n')));
  MutationsIn(input);
  const Fields certificates = CertificatesIn(input);
  if (CertificatesIn(ToPem(certificates)) != certificates) abort();

  cordon::config::ParseNpmLogins(input);
  if (const auto remote = cordon::config::ParseRemote(input)) {
    if (remote->host[0] == '-' || remote->user[0] == '-') abort();
  }
  cordon::ParseSecretRule(input).IgnoreError();
  if (cordon::MakePlaceholder("T", input).size() != size) abort();
  return 0;
}
