#include "core/net/tcp/host_resolver.h"

#include <netdb.h>
#include <sys/eventfd.h>

#include <atomic>

#include "absl/time/clock.h"
#include "core/base/fd.h"
#include "core/net/socket/socket_address.h"

namespace cordon::net {
namespace {

constexpr absl::Duration kLookupLifetime = absl::Seconds(10);
constexpr size_t kMaxCachedLookups = 256;  // Each holds a descriptor.

absl::StatusOr<std::vector<IpAddress>> LookUpNow(const std::string& name) {
  const addrinfo hints = {.ai_socktype = SOCK_STREAM};
  addrinfo* list = nullptr;
  if (const int error = getaddrinfo(name.c_str(), nullptr, &hints, &list)) {
    return absl::NotFoundError(gai_strerror(error));
  }
  std::vector<IpAddress> addresses;
  for (const addrinfo* item = list; item != nullptr; item = item->ai_next) {
    if (const auto address = IpAddressIn(item->ai_addr)) {
      addresses.push_back(*address);
    }
  }
  freeaddrinfo(list);
  return addresses;
}

}  // namespace

struct HostResolver::Lookup {
  const absl::Time started = absl::Now();
  const UniqueFd finished{eventfd(0, EFD_CLOEXEC)};
  std::atomic<bool> has_result = false;
  absl::StatusOr<std::vector<IpAddress>> result;
};

void HostResolver::DropStale() {
  const absl::Time stale = absl::Now() - kLookupLifetime;
  while (!starts_.empty() && (starts_.front().first < stale ||
                              starts_.size() >= kMaxCachedLookups)) {
    lookups_.erase(starts_.front().second);
    starts_.pop_front();
  }
}

absl::StatusOr<std::shared_ptr<HostResolver::Lookup>> HostResolver::JoinLookup(
    const std::string& name) {
  const std::lock_guard lock(mutex_);
  DropStale();
  if (const auto found = lookups_.find(name); found != lookups_.end()) {
    const Lookup& earlier = *found->second;
    if (!earlier.has_result || earlier.result.ok()) return found->second;
  }
  auto lookup = std::make_shared<Lookup>();
  if (!lookup->finished.valid()) return ErrnoError("eventfd");
  const Errno started = StartDetached([lookup, name] {
    lookup->result = LookUpNow(name);
    lookup->has_result = true;
    eventfd_write(lookup->finished.get(), 1);
  });
  if (!started.ok()) return started.ToStatus("new thread");
  starts_.emplace_back(lookup->started, name);
  return lookups_[name] = lookup;
}

absl::StatusOr<std::vector<IpAddress>> HostResolver::Resolve(
    const std::string& name, absl::Duration timeout) {
  if (const auto address = IpAddress::Parse(name)) {
    return std::vector{*address};
  }
  ASSIGN_OR_RETURN(const std::shared_ptr<Lookup> lookup, JoinLookup(name));
  const Errno waited =
      workers_.Wait(lookup->finished.get(), POLLIN, lookup->started + timeout);
  if (lookup->has_result) return lookup->result;
  return waited.ToStatus("lookup");
}

}  // namespace cordon::net
