#ifndef CORDON_COMMANDS_DOMAINS_DOMAIN_HISTORY_H_
#define CORDON_COMMANDS_DOMAINS_DOMAIN_HISTORY_H_

#include <cstddef>
#include <map>
#include <optional>
#include <string>

#include "absl/time/time.h"
#include "core/base/status.h"
#include "core/base/user_dirs.h"
#include "core/events/event.h"
#include "core/policy/network/domain_pattern.h"

namespace cordon::net {

// The connections that past runs tried to one destination.
struct Visits {
  Destination destination;
  size_t allowed = 0;
  size_t refused = 0;
  size_t unlisted =
      0;  // Of both: those that were refused or needed an approval.
  // The user's last answer, and when it was given.
  bool last_refused_by_user = false;
  absl::Time answered = absl::InfinitePast();
  absl::Time last_allowed = absl::InfinitePast();
  absl::Time last = absl::InfinitePast();
  // The private address that the name last resolved to, and when.
  std::optional<IpAddress> private_address;
  absl::Time resolved = absl::InfinitePast();
  bool was_address_allowed = false;
};

class DomainHistory {
 public:
  // From the logs of a workspace's runs, or with "" of all the user's.
  static absl::StatusOr<DomainHistory> Read(const UserDirs& dirs,
                                            const std::string& workspace);

  // Passes over whatever is not a connection that a domain rule could decide.
  void Add(const Event& event);

  // By destination.
  const std::map<std::string, Visits>& visits() const { return visits_; }

 private:
  // Adds the runs that the text of a cache lacks.
  static absl::StatusOr<DomainHistory> Continue(const UserDirs& dirs,
                                                const std::string& workspace,
                                                absl::string_view cached);

  std::map<std::string, Visits> visits_;
};

}  // namespace cordon::net

#endif  // CORDON_COMMANDS_DOMAINS_DOMAIN_HISTORY_H_
