// What the supervisor and cordon-secrets say to each other. Each message is a
// kind and a list of strings, with descriptors attached.
//
// The supervisor sends jobs over the helper's channel. Each connection comes
// with a channel of its own, over which the helper reports what it has parsed
// and waits for the answer, so a held question delays no other connection.

#ifndef CORDON_CORE_SECRETS_PROTOCOL_H_
#define CORDON_CORE_SECRETS_PROTOCOL_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "absl/types/span.h"
#include "core/base/fd.h"
#include "core/base/status.h"

namespace cordon::secrets {

inline constexpr char kHelperProgram[] = "cordon-secrets";
inline constexpr char kGitSshFlag[] = "--git-ssh";

// After each kind: its fields; its descriptors -> the same of the answer.
enum class Kind : uint8_t {
  // Answers.
  kYes,
  kNo,  // reason

  // Jobs. A connection's descriptors start with its channel and its client.
  // System PEM, own PEM, then a placeholder and a value (or "") for each
  // credential -> all.pem, added.pem, all.jks
  kSetUp,
  // Host, port, whether it takes only the user's key, whether it is GitHub
  // (each "" for no), then the index of each credential; server
  kHttps,
  kHttp,
  kSshAgent,
  kGpgAgent,
  kGitSsh,

  // Queries.
  kDial,  // -> ; a new connection to the server or the agent
  // Method, path, then the index of each credential -> the value of each
  kUse,
  kChange,  // Method, path, then each GraphQL mutation
  // Repository, default branch, then the old id, new id and name of each
  // reference -> for each reference, why it is refused, or ""
  kPush,
  kRefused,  // Rule, reason, method, path
  kHungUp,   // The client left after the handshake, without a request.
  kSending,  // The client has gone, and its upload is still being delivered.
  kSign,
  kLogin,  // Host key, user
  // Destination, port, command, path, operation, GIT_PROTOCOL, the client's
  // directory -> ; ssh's input and output, its errors
  kRunSsh,
  kAwaitSsh,  // -> exit status
};

// How often kSending is repeated.
inline constexpr absl::Duration kSendingInterval = absl::Milliseconds(500);

using Fields = std::vector<std::string>;

struct Record {
  Kind kind = Kind::kNo;
  Fields fields;
  std::vector<UniqueFd> fds;

  // Empty past the end, so that a short record needs no check of its own.
  const std::string& operator[](size_t index) const;
  UniqueFd TakeFd(size_t index);
};

absl::Status SendRecord(int channel, Kind kind, const Fields& fields = {},
                        absl::Span<const int> fds = {});

// Nothing once the peer has gone, or has sent something else.
std::optional<Record> ReceiveRecord(int channel);

}  // namespace cordon::secrets

#endif  // CORDON_CORE_SECRETS_PROTOCOL_H_
