#include "core/policy/network/record_lookup.h"

#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/policy/builtin.h"

namespace cordon {
namespace {

// NAME for _SERVICE._tcp.NAME, if the service is well known.
std::string WithoutKnownService(const std::string& name) {
  std::vector<absl::string_view> parts =
      absl::StrSplit(name, absl::MaxSplits('.', 2));
  const bool is_service =
      parts.size() == 3 && (parts[1] == "_tcp" || parts[1] == "_udp") &&
      absl::ConsumePrefix(parts.data(), "_") &&
      BuiltinPolicies()["sockets"]["services"].Contains(parts[0]);
  return is_service ? std::string(parts[2]) : name;
}

}  // namespace

std::optional<RecordLookup> JudgeRecordLookup(const NetworkPolicy& policy,
                                              const std::string& name,
                                              DnsType type) {
  if (type != DnsType::kMx && type != DnsType::kSrv && type != DnsType::kTxt) {
    return std::nullopt;
  }
  std::string host = WithoutKnownService(name);
  const bool host_is_denied = policy.FindDeny({host}) != nullptr;
  if (policy.FindDeny({name}) != nullptr ||
      (!host_is_denied && !policy.Lists(host) && policy.Lists(name))) {
    host = name;
  }
  Verdict verdict = policy.Judge({host});
  // A rule for one port is enough.
  if (policy.FindDeny({host}) == nullptr && policy.Lists(host)) {
    verdict = {Outcome::kAllow, NetworkRuleId::kAllowed, verdict.source};
  }
  absl::StrAppend(&verdict.reason, verdict.reason.empty() ? "" : " ",
                  "(a lookup of ", name, ")");
  // A client that lacks an SRV record never gets as far as a connection that
  // could be refused. Libraries try TXT records unasked, and do without.
  if (type != DnsType::kSrv) verdict.reporting = Reporting::kLogOnly;
  return RecordLookup{host, verdict};
}

void DecideWithoutAsking(Verdict& verdict, bool has_grant) {
  if (verdict.outcome != Outcome::kAsk) return;
  verdict.outcome = has_grant ? Outcome::kAllow : Outcome::kDeny;
}

}  // namespace cordon
