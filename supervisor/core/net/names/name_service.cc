#include "core/net/names/name_service.h"

#include <ifaddrs.h>
#include <netdb.h>
#include <resolv.h>

#include <tuple>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "core/net/socket/socket_address.h"

namespace cordon::net {
namespace {

constexpr int kMaxForwardedLookups = 256;
constexpr int kMaxForwardedReplyBytes = 60 << 10;
constexpr absl::Duration kRelayRestartPause = absl::Milliseconds(20);

RelayMessage LookupResult(const RelayMessage& lookup, DnsCode code) {
  return {.kind = RelayMessage::Kind::kLookupResult,
          .ticket = lookup.ticket,
          .number = static_cast<uint32_t>(code)};
}

// The C library checks only that the reply is to its question. The relay reads
// the rest.
RelayMessage AskMachinesNameServer(const RelayMessage& lookup) {
  std::string reply(kMaxForwardedReplyBytes, '\0');
  const int size = res_query(
      lookup.text.c_str(), ns_c_in, static_cast<int>(lookup.number),
      reinterpret_cast<unsigned char*>(reply.data()), kMaxForwardedReplyBytes);
  if (size < 0) {
    return LookupResult(lookup, h_errno == HOST_NOT_FOUND ? DnsCode::kNoSuchName
                                : h_errno == NO_DATA      ? DnsCode::kOk
                                                     : DnsCode::kServerFailure);
  }
  RelayMessage result = LookupResult(lookup, DnsCode::kOk);
  result.detail = reply.substr(0, size);
  return result;
}

// There, getaddrinfo() with AI_ADDRCONFIG asks only for IPv6 addresses.
bool MachineHasOnlyIpv6() {
  ifaddrs* list = nullptr;
  if (getifaddrs(&list) != 0) return false;
  bool has_v4 = false;
  bool has_v6 = false;
  for (const ifaddrs* item = list; item != nullptr; item = item->ifa_next) {
    const std::optional<IpAddress> address = IpAddressIn(item->ifa_addr);
    if (address && address != IpAddress::LoopbackV4() &&
        address != IpAddress::LoopbackV6()) {
      (address->is_v4() ? has_v4 : has_v6) = true;
    }
  }
  freeifaddrs(list);
  return has_v6 && !has_v4;
}

}  // namespace

Errno NameService::ServeClient(int socket,
                               const std::function<void()>& on_end) {
  const auto listener = [this, on_end](const RelayJob& job,
                                       const RelayMessage& message) {
    OnMessage(job, message);
    if (message.ends_job()) on_end();
  };
  return services_.relay
      .Start({RelayMessage::Kind::kServeDns}, {socket}, listener)
      .status();
}

// The relay may be given this datagram socket: it is in the run's network
// namespace, so it reaches nothing outside.
void NameService::ServeDatagrams(int socket) {
  const Workers& workers = services_.workers;
  while (workers.Wait(socket, POLLIN).ok()) {
    const ErrnoOr<RelayMessage> ended = services_.relay.Run(
        {RelayMessage::Kind::kServeDns}, socket, absl::InfiniteFuture(),
        std::bind_front(&NameService::OnMessage, this));
    // Without a relay, the query is dropped.
    if (!ended.ok()) recv(socket, nullptr, 0, MSG_DONTWAIT);
    std::ignore = workers.Wait({}, absl::Now() + kRelayRestartPause);
  }
}

void NameService::OnMessage(const RelayJob& job, const RelayMessage& message) {
  if (message.kind == RelayMessage::Kind::kNotice) {
    services_.authorizer.Notify("cannot look up a name: " + message.text);
  }
  if (message.kind != RelayMessage::Kind::kLookup) return;
  const auto answer = [&](DnsCode code, std::optional<IpAddress> address = {}) {
    RelayMessage result = LookupResult(message, code);
    if (address) {
      result.text.assign(address->bytes().begin(), address->bytes().end());
    }
    std::ignore = job.Send(result);
  };
  const std::string& name = message.text;
  const auto type = static_cast<DnsType>(message.number);
  if (NormalizeHostName(name) != name || absl::EndsWith(name, "-addr.arpa") ||
      absl::EndsWith(name, ".ip6.arpa")) {
    return answer(DnsCode::kNoSuchName);
  }
  const auto policy = services_.policy.Current();
  std::optional<RecordLookup> lookup = JudgeRecordLookup(*policy, name, type);
  if (lookup) {
    DecideWithoutAsking(
        lookup->verdict,
        services_.authorizer.HasGrant({}, {lookup->host}, lookup->verdict));
  }
  if (lookup && lookup->verdict.outcome == Outcome::kAllow) {
    Log(*lookup);
    if (!Forward(job, message).ok()) answer(DnsCode::kServerFailure);
    return;
  }
  if (guesses_.IsGuess(name, *policy)) return answer(DnsCode::kNoSuchName);
  if (lookup && lookup->verdict.reporting == Reporting::kNotify) Log(*lookup);
  answer(DnsCode::kOk, AddressFor(name, type));
}

std::optional<IpAddress> NameService::AddressFor(const std::string& name,
                                                 DnsType type) {
  // Given both kinds, clients would probe each address to choose between them.
  const bool v6 = type == DnsType::kAaaa && !services_.has_namespaces() &&
                  MachineHasOnlyIpv6();
  if (!v6 && type != DnsType::kA) return std::nullopt;
  if (name == "localhost" || absl::EndsWith(name, ".localhost") ||
      name == services_.resolver_files.own_name) {
    return v6 ? IpAddress::LoopbackV6() : IpAddress::LoopbackV4();
  }
  const IpAddress address = services_.synthetic_addresses.AddressOf(name);
  return v6 ? SyntheticAddresses::AsV6(address) : address;
}

// On a thread that nobody waits for, since a lookup cannot be cancelled.
Errno NameService::Forward(const RelayJob& job, const RelayMessage& lookup) {
  if (*forwarding_ >= kMaxForwardedLookups) {
    services_.authorizer.Notify(
        absl::StrCat("cannot look up a name: the run has reached its limit of ",
                     kMaxForwardedLookups, " MX, SRV and TXT lookups at once"));
    return Errno(EAGAIN);
  }
  RETURN_IF_ERROR(StartDetached([job, lookup, count = forwarding_] {
    std::ignore = job.Send(AskMachinesNameServer(lookup));
    --*count;
  }));
  ++*forwarding_;
  return Errno();
}

// Once for each name. A query does not say which process sent it.
void NameService::Log(const RecordLookup& lookup) {
  const auto key = [&](absl::string_view host) {
    return absl::StrCat(Name(lookup.verdict.outcome), " ", host);
  };
  // After a refusal, the resolver tries the same name in each search domain.
  for (const std::string& domain : services_.resolver_files.search) {
    const absl::string_view stem = absl::StripSuffix(lookup.host, "." + domain);
    if (lookup.verdict.outcome == Outcome::kDeny &&
        logged_.Contains(key(stem))) {
      return;
    }
  }
  if (logged_.Add(key(lookup.host))) {
    services_.authorizer.Record({}, Op::kConnect, lookup.host, lookup.verdict);
  }
}

}  // namespace cordon::net
