// Where a credential may go, and what may be done with it there.

#ifndef CORDON_CORE_POLICY_SECRETS_SECRET_POLICY_H_
#define CORDON_CORE_POLICY_SECRETS_SECRET_POLICY_H_

#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "core/policy/secrets/secret_plan.h"
#include "core/policy/secrets/secret_rules.h"
#include "core/policy/verdict.h"

namespace cordon {

// The values of Verdict::rule.
namespace secret_rule {
inline constexpr char kUse[] = "secret";
inline constexpr char kScope[] = "secret-scope";
inline constexpr char kUnavailable[] = "secret-unavailable";
inline constexpr char kUnverified[] = "secret-unverified";
inline constexpr char kForeignKey[] = "secret-foreign-key";
inline constexpr char kProtocol[] = "secret-protocol";
inline constexpr char kPush[] = "push";
inline constexpr char kDefaultBranch[] = "push-default-branch";
inline constexpr char kTag[] = "push-tag";
inline constexpr char kForce[] = "push-force";
inline constexpr char kDelete[] = "push-delete";
inline constexpr char kOtherReference[] = "push-other";
inline constexpr char kApi[] = "push-api";
inline constexpr char kLogin[] = "push-login";
}  // namespace secret_rule

// Whether `host`, a name or an address, is this machine.
bool IsLoopbackHost(absl::string_view host);

// `localhost`, 127.0.0.1 and ::1 are one host, as in the network's rules.
bool IsSecretHost(const Credential& credential, const Destination& destination);

// For a request to one of the credential's hosts. `path` has no query.
Verdict JudgeSecretUse(const Credential& credential, absl::string_view path);

// For a use that was allowed, if the credential's command gave no value.
Verdict SecretUnavailableVerdict(const Credential& credential,
                                 absl::string_view why);
// The agents' filters pass on only the signing of a commit or a tag as such.
Verdict JudgeSigning(const Source& source);
// For what cordon-secrets has refused by itself. It can report only refusals.
Verdict HelperRefusalVerdict(const std::string& rule, const Source& source,
                             const std::string& reason);

// What the first bytes on a connection to a secret's host look like.
enum class Opening { kTls, kHttp, kOther, kServerFirst };
enum class Carrier {
  kSecretsHelper,
  kRelay,  // No secret is used on the connection.
  kNone,   // It is refused, with UnencryptedApiVerdict.
};
// `kind` is kApiKey if any of the host's credentials is.
Carrier ChooseCarrier(Opening opening, absl::string_view host,
                      Credential::Kind kind);
Verdict UnencryptedApiVerdict(const Source& source);

struct RefUpdate {
  std::string old_id;  // Empty if the reference is new.
  std::string new_id;  // Empty if it is deleted.
  std::string name;    // "refs/heads/main"
};

// What a server said of its default branch, if it did not name one.
inline constexpr char kNoDefaultBranch[] = "";
inline constexpr char kUnknownDefaultBranch[] = "?";

enum class Ancestry { kFastForward, kRewrite, kUnknown };

// `ancestry` counts only if the reference exists before and after.
Verdict JudgeRefUpdate(const Setting<PushMode>& mode, const RefUpdate& update,
                       absl::string_view default_branch, Ancestry ancestry);

// A direct ssh login can push anything, and nobody sees what.
Verdict JudgeSshLogin(const Setting<PushMode>& mode);

// Whether a request with a GitHub token changes more than an issue or a pull
// request. For GraphQL, `mutations` names those that it makes.
bool IsSensitiveGithubCall(absl::string_view method, absl::string_view path,
                           const std::vector<std::string>& mutations);

// Whether a request to any host writes a reference without git's protocol, as
// WebDAV and the REST APIs of forges can.
bool WritesReference(absl::string_view method, absl::string_view path);

// For a request of which one of those two is true.
Verdict JudgeSensitiveCall(const Setting<PushMode>& mode);

}  // namespace cordon

#endif  // CORDON_CORE_POLICY_SECRETS_SECRET_POLICY_H_
