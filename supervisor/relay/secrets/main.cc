// cordon-secrets. The supervisor starts it for a run that has secrets, and it
// confines itself before it is sent anything. It then holds the values and the
// key of the run's CA, and serves each connection on a thread of its own.
//
// With --git-ssh SOCKET it is instead the ssh of git inside the run.

#include <openssl/ssl.h>
#include <unistd.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "core/confine/helpers/helper_sandbox.h"
#include "core/secrets/protocol.h"
#include "relay/secrets/agents/gpg_agent.h"
#include "relay/secrets/agents/ssh_agent.h"
#include "relay/secrets/certificates.h"
#include "relay/secrets/git/ssh_transport.h"
#include "relay/secrets/http/connection.h"

namespace cordon::secrets {
namespace {

struct Keys {
  std::optional<Vault> vault;
  std::optional<Tls> tls;
};

// Returns the trust stores for the run.
absl::StatusOr<Fields> SetUp(const Record& job, Keys& keys) {
  std::vector<std::string> placeholders;
  for (size_t i = 2; i < job.fields.size(); i += 2) {
    placeholders.push_back(job[i]);
  }
  keys.vault.emplace(placeholders);
  for (size_t i = 0; i < placeholders.size(); ++i) {
    keys.vault->SetValue(i, job[3 + 2 * i]);
  }

  ASSIGN_OR_RETURN(std::unique_ptr<Authority> authority, Authority::Create());
  std::vector<std::string> all = CertificatesIn(job[0] + job[1]);
  std::vector<std::string> added = CertificatesIn(job[1]);
  added.push_back(authority->CertificateDer());
  keys.tls.emplace(std::move(authority), all);
  all.push_back(added.back());
  return Fields{ToPem(all), ToPem(added), ToJavaKeyStore(all)};
}

void ServeHttpJob(Record& job, SupervisorLink& supervisor, Keys& keys) {
  const auto number = [&job](size_t index) {
    size_t value = 0;
    return absl::SimpleAtoi(job[index], &value) ? value : 0;
  };
  Origin origin = {.destination = {job[0], static_cast<uint16_t>(number(1))},
                   .takes_only_own_key = !job[2].empty(),
                   .is_github = !job[3].empty(),
                   .vault = *keys.vault,
                   .supervisor = supervisor};
  for (size_t i = 4; i < job.fields.size(); ++i) {
    origin.credentials.push_back(number(i));
  }
  ServeHttp(std::move(origin), job.kind == Kind::kHttps ? &*keys.tls : nullptr,
            job.TakeFd(1), job.TakeFd(2));
}

void ServeJob(Record job, Keys& keys) {
  ChannelLink supervisor(job.TakeFd(0));
  switch (job.kind) {
    case Kind::kHttps:
    case Kind::kHttp:
      return ServeHttpJob(job, supervisor, keys);
    case Kind::kSshAgent:
      return ServeSshAgent(supervisor, job.TakeFd(1));
    case Kind::kGpgAgent:
      return ServeGpgAgent(supervisor, job.TakeFd(1));
    case Kind::kGitSsh:
      return ServeGitSsh(supervisor, job.TakeFd(1));
    default:
      return;
  }
}

[[noreturn]] void RunHelper() {
  // Its configuration cannot be opened afterwards.
  OPENSSL_init_ssl(OPENSSL_INIT_LOAD_CONFIG | OPENSSL_INIT_LOAD_SSL_STRINGS,
                   nullptr);
  const UniqueFd channel = EnterHelperSandbox();
  Keys keys;
  while (std::optional<Record> job = ReceiveRecord(channel.get())) {
    if (job->kind == Kind::kSetUp) {
      const absl::StatusOr<Fields> stores = SetUp(*job, keys);
      SendRecord(
          channel.get(), stores.ok() ? Kind::kYes : Kind::kNo,
          stores.value_or(Fields{std::string(stores.status().message())}))
          .IgnoreError();
      continue;
    }
    try {
      std::thread(ServeJob, *std::move(job), std::ref(keys)).detach();
    } catch (const std::system_error&) {
      continue;  // Out of threads: this connection closes, and the rest go on.
    }
  }
  _exit(0);
}

}  // namespace
}  // namespace cordon::secrets

int main(int count, char** arguments) {
  if (count > 2 && arguments[1] == std::string(cordon::secrets::kGitSshFlag)) {
    _exit(cordon::secrets::RunGitSshClient(arguments[2],
                                           {arguments + 3, arguments + count}));
  }
  cordon::secrets::RunHelper();
}
