// `cordon domains suggest`. Nothing here changes a file.

#ifndef CORDON_COMMANDS_DOMAINS_DOMAIN_SUGGEST_H_
#define CORDON_COMMANDS_DOMAINS_DOMAIN_SUGGEST_H_

#include <cstddef>
#include <string>
#include <vector>

#include "commands/domains/host_rules.h"

namespace cordon::net {

struct DomainSuggestion {
  std::string pattern;
  size_t connections = 0;
  std::string warning;  // What else the entry opens, if that is not plain.
};

// The entries that a run needs in order to reach `destination`: its name, its
// private address, or both. None if no entry would help, or should be offered.
std::vector<DomainSuggestion> EntriesToReach(const HostRules& hosts,
                                             const Destination& destination);

// The entries for each destination that was refused or needed an approval, and
// still would, unless the user's last answer was no. Generated names, and many
// names of one site, become a wildcard. The busiest come first.
std::vector<DomainSuggestion> SuggestForRefusals(const HostRules& hosts);

// A short list that covers every connection that was let through and is not
// denied now. Many names with one parent become a wildcard, unless the parent
// is a public suffix.
std::vector<DomainSuggestion> SuggestMinimalList(const HostRules& hosts);

// An array of {pattern, connections}, with a `warning` where there is one.
std::string SuggestionsJson(const std::vector<DomainSuggestion>& suggestions);

}  // namespace cordon::net

#endif  // CORDON_COMMANDS_DOMAINS_DOMAIN_SUGGEST_H_
