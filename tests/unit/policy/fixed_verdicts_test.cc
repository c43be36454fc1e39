// The verdicts on limits, sockets, secrets and other calls that need no facts
// about files or hosts.

#include <linux/netlink.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <csignal>
#include <string>

#include "absl/strings/str_cat.h"
#include "core/policy/files/file_moves.h"
#include "core/policy/limit_verdicts.h"
#include "core/policy/network/record_lookup.h"
#include "core/policy/network/socket_verdicts.h"
#include "core/policy/secrets/secret_policy.h"
#include "core/policy/syscall_verdicts.h"
#include "gtest/gtest.h"

namespace cordon {
namespace {

TEST(FixedVerdicts, HaveTheirRuleRemedyAndReporting) {
  constexpr uint64_t kGibibyte = 1 << 30;
  const Source team = {Level::kTeam};
  const struct {
    Verdict verdict;
    const char* expected;
  } rows[] = {
      {RefuseForeignArchitecture(), "deny architecture"},
      {RefuseSyscall("why", Reporting::kLogOnly), "deny syscall quietly"},
      {RefuseOutsideProcess(SIGTERM), "deny process"},
      {RefuseOutsideProcess(0), "deny process quietly"},
      {RefuseUncheckedMove("/a", Unchecked::kTooLarge).verdict,
       "deny unchecked"},
      {TimeoutVerdict({60'000}), "deny timeout quietly --timeout 2m"},
      {TimeoutVerdict({60'000, team}), "deny timeout quietly"},
      {MemoryVerdict({kGibibyte}, 2 * kGibibyte),
       "deny memory quietly --max-memory 4G"},
      {KernelKillVerdict({kGibibyte}),
       "deny memory quietly --max-memory 2560M"},
      {KernelKillVerdict({0}), "deny memory quietly"},
      {ProcessVerdict({10}, 12), "deny processes quietly --max-processes 24"},
      {RefusedForkVerdict({10}), "deny processes quietly --max-processes 20"},
      {DiskVerdict("/a", "1 KiB"), "deny disk quietly"},
      {JudgeSigning({}), "allow secret"},
      {SecretUnavailableVerdict({}, "why"), "deny secret-unavailable"},
      {HelperRefusalVerdict("secret", {}, "why"), "deny secret"},
      {UnencryptedApiVerdict({}), "deny secret-protocol"},
  };
  for (const auto& [verdict, expected] : rows) {
    EXPECT_EQ(
        absl::StrCat(Name(verdict.outcome), " ", verdict.rule.name(),
                     verdict.reporting == Reporting::kLogOnly ? " quietly" : "",
                     verdict.remedy.empty() ? "" : " ", verdict.remedy),
        expected);
  }
}

TEST(FixedVerdicts, ASecretTravelsOnlyOverTlsOrLoopback) {
  using enum Credential::Kind;
  const struct {
    const char* host;
    Opening opening;
    Credential::Kind kind;
    Carrier carrier;
  } rows[] = {
      {"a.test", Opening::kTls, kToken, Carrier::kSecretsHelper},
      {"a.test", Opening::kTls, kApiKey, Carrier::kSecretsHelper},
      {"localhost", Opening::kHttp, kApiKey, Carrier::kSecretsHelper},
      {"a.test", Opening::kHttp, kToken, Carrier::kRelay},
      {"a.test", Opening::kHttp, kApiKey, Carrier::kNone},
      {"localhost", Opening::kOther, kApiKey, Carrier::kNone},
      {"a.test", Opening::kServerFirst, kApiKey, Carrier::kRelay},
  };
  for (const auto& row : rows) {
    EXPECT_EQ(ChooseCarrier(row.opening, row.host, row.kind), row.carrier)
        << "row " << &row - rows;
  }
}

TEST(FixedVerdicts, OnlySocketsThatCanBeLimitedAreMade) {
  const struct {
    int family;
    int type;
    int protocol;
    int error;
  } rows[] = {
      {AF_UNIX, SOCK_DGRAM, 0, 0},
      {AF_INET, SOCK_STREAM, IPPROTO_TCP, 0},
      {AF_INET6, SOCK_DGRAM, 0, 0},
      {AF_NETLINK, SOCK_RAW, NETLINK_ROUTE, 0},
      {AF_NETLINK, SOCK_RAW, NETLINK_AUDIT, EPROTONOSUPPORT},
      {AF_INET, SOCK_RAW, IPPROTO_ICMP, EPERM},
      {AF_INET, SOCK_STREAM, IPPROTO_SCTP, EPROTONOSUPPORT},
      {AF_PACKET, SOCK_RAW, 0, EPERM},
      {AF_VSOCK, SOCK_STREAM, 0, EAFNOSUPPORT},
  };
  for (const auto& row : rows) {
    EXPECT_EQ(CheckSocketKind(row.family, row.type, row.protocol).value(),
              row.error)
        << "row " << &row - rows;
  }
}

TEST(FixedVerdicts, AGrantAnswersALookupButLiftsNoRefusal) {
  using enum Outcome;
  const struct {
    Outcome before;
    bool has_grant;
    Outcome after;
  } rows[] = {{kAsk, true, kAllow},
              {kAsk, false, kDeny},
              {kDeny, true, kDeny},
              {kAllow, false, kAllow}};
  for (const auto& row : rows) {
    Verdict verdict = {row.before};
    DecideWithoutAsking(verdict, row.has_grant);
    EXPECT_EQ(verdict.outcome, row.after) << "row " << &row - rows;
  }
}

}  // namespace
}  // namespace cordon
