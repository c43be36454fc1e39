#include "commands/domains/domain_list.h"

#include <algorithm>
#include <map>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "commands/domains/private_address.h"
#include "config/syntax/public_suffix.h"
#include "core/base/text.h"
#include "nlohmann/json.hpp"

namespace cordon::net {
namespace {

using DomainState = ListedDomain::State;

const char* NameOfState(DomainState state) {
  if (state == DomainState::kOff) return "off";
  return state == DomainState::kAllow ? "allow" : "deny";
}

std::string DumpDomainJson(const nlohmann::ordered_json& json) {
  return json.dump(-1, ' ', /*ensure_ascii=*/true,
                   nlohmann::json::error_handler_t::replace) +
         "\n";
}

std::string DescribeOrigin(const ListedDomain& row) {
  if (!row.grant) return Describe(row.entry.source);
  return absl::StrCat("grant ", row.grant->id, " for the ",
                      row.grant->DescribeScope());
}

void CountHits(const HostRules& hosts, std::vector<ListedDomain>& domains) {
  const NetworkPolicy& policy = hosts.policy();
  std::map<std::pair<DomainState, std::string>, std::vector<ListedDomain*>>
      rows;
  for (ListedDomain& row : domains) {
    rows[{row.state, row.entry.pattern}].push_back(&row);
  }
  for (const auto& [target, visits] : hosts.history().visits()) {
    std::pair<DomainState, std::string> key;
    if (const DomainEntry* deny = policy.FindDeny(visits.destination)) {
      key = {DomainState::kDeny, deny->pattern};
    } else if (const DomainEntry* allow =
                   policy.FindAllow(visits.destination)) {
      key = {DomainState::kAllow, allow->pattern};
    } else if (const SavedGrant* grant =
                   hosts.FindGrantFor(visits.destination)) {
      key = {DomainState::kAllow, PatternOf(*grant)};
    }
    const bool denied = key.first == DomainState::kDeny;
    const size_t hits = denied ? visits.refused : visits.allowed;
    if (hits == 0) continue;
    const absl::Time last = denied ? visits.last : visits.last_allowed;
    for (ListedDomain* row : rows[key]) {
      row->hits += hits;
      row->last_use = std::max(row->last_use.value_or(last), last);
    }
  }
}

ListedDomain ListGrant(const NetworkPolicy& policy, const SavedGrant& grant) {
  const absl::StatusOr<Destination> asked =
      ParseDestination(grant.coverage.target);
  const bool counts =
      asked.ok() && policy.Judge(*asked).outcome != Outcome::kDeny;
  return {.entry = {PatternOf(grant), {Level::kUser}},
          .state = counts ? DomainState::kAllow : DomainState::kOff,
          .grant = grant};
}

std::string FormatUtc(absl::Time time) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", time, absl::UTCTimeZone());
}

}  // namespace

std::vector<ListedDomain> ListDomains(const HostRules& hosts,
                                      const std::vector<SavedGrant>& grants) {
  const NetworkRules& rules = hosts.rules();
  const NetworkPolicy& policy = hosts.policy();
  const std::vector<DomainGroup> groups = BuiltinDomainGroups();
  absl::flat_hash_map<std::string, bool> is_open;
  for (const DomainGroup& group : groups) {
    for (const DomainEntry& entry : group.entries) {
      is_open[entry.pattern] = entry.open;
    }
  }
  std::vector<ListedDomain> domains;
  domains.reserve(rules.deny.size() + rules.allow.size() + is_open.size());
  for (const Setting<std::string>& rule : rules.deny) {
    domains.push_back({{rule.value, rule.source}, DomainState::kDeny});
  }
  const auto add_allow = [&](const DomainEntry& entry) {
    domains.push_back({entry, policy.IsInForce(entry) ? DomainState::kAllow
                                                      : DomainState::kOff});
  };
  for (const Setting<std::string>& rule : rules.allow) {
    // Anyone can register a name below a suffix such as github.io.
    const absl::StatusOr<DomainPattern> pattern =
        DomainPattern::Parse(rule.value);
    const bool spans_owners = pattern.ok() &&
                              pattern->kind == DomainPattern::Kind::kSubtree &&
                              absl::StrContains(pattern->name, '.') &&
                              MayBePublicSuffix(pattern->name);
    add_allow({.pattern = rule.value,
               .source = rule.source,
               .open = spans_owners || is_open[rule.value]});
  }
  for (const SavedGrant& grant : grants)
    domains.push_back(ListGrant(policy, grant));
  for (const DomainGroup& group : groups) {
    std::for_each(group.entries.begin(), group.entries.end(), add_allow);
  }
  CountHits(hosts, domains);
  return domains;
}

std::string DomainListText(const std::vector<ListedDomain>& domains) {
  absl::flat_hash_map<std::string, std::string> purposes;
  for (const DomainGroup& group : BuiltinDomainGroups()) {
    purposes[group.name] = group.purpose;
  }
  constexpr char kRow[] = "  %-40s %-5s %6s  %-10s  %s\n";
  std::string text =
      absl::StrFormat(kRow, "PATTERN", "STATE", "HITS", "LAST USE", "SOURCE");
  std::string group;
  for (const ListedDomain& row : domains) {
    if (std::exchange(group, row.entry.group) != row.entry.group) {
      absl::StrAppend(&text, "\n", group, ": ", purposes[group], "\n");
    }
    absl::StrAppendFormat(
        &text, kRow, row.entry.pattern + (row.entry.open ? " !" : ""),
        NameOfState(row.state), absl::StrCat(row.hits),
        row.last_use
            ? absl::FormatTime("%Y-%m-%d", *row.last_use, absl::LocalTimeZone())
            : "-",
        Printable(DescribeOrigin(row)));
  }
  return text + "\n! Anyone can host or upload content there.\n";
}

std::string DomainListJson(const std::vector<ListedDomain>& domains) {
  auto json = nlohmann::ordered_json::array();
  for (const ListedDomain& row : domains) {
    json.push_back({{"pattern", row.entry.pattern},
                    {"state", NameOfState(row.state)},
                    {"source", DescribeOrigin(row)},
                    {"group", row.entry.group},
                    {"open", row.entry.open},
                    {"hits", row.hits},
                    {"last_use", nullptr}});
    nlohmann::ordered_json& item = json.back();
    if (row.last_use) item["last_use"] = FormatUtc(*row.last_use);
    if (!row.grant) continue;
    item["grant"] = row.grant->id;
    item["scope"] = row.grant->task.empty() ? "project" : "task";
    item["task"] = row.grant->task;
    item["expires"] = nullptr;
    if (!row.grant->task.empty()) {
      item["expires"] = FormatUtc(row.grant->expires());
    }
  }
  return DumpDomainJson(json);
}

absl::StatusOr<DomainCheck> CheckDomain(const HostRules& hosts,
                                        absl::string_view text) {
  ASSIGN_OR_RETURN(Destination destination, ParseDestination(text));
  if (destination.port == kAnyPort) {
    const bool only_http =
        !absl::StrContains(text, "://") &&
        hosts.Judge({destination.host, kHttpsPort}).outcome == Outcome::kAsk &&
        hosts.Judge({destination.host, kHttpPort}).outcome == Outcome::kAllow;
    destination.port = only_http || absl::StartsWithIgnoreCase(text, "http://")
                           ? kHttpPort
                           : kHttpsPort;
  }
  return DomainCheck{destination, hosts.Judge(destination),
                     hosts.MissingAddress(destination)};
}

std::string DomainCheckText(const DomainCheck& check) {
  const std::string target = check.destination.ToString();
  if (check.verdict.outcome == Outcome::kAsk) {
    return absl::StrCat(target, " needs a yes: ", check.verdict.reason,
                        "\nTo allow it: cordon domains add ",
                        ShellQuote(target), "\n");
  }
  std::string text =
      absl::StrCat(target,
                   check.verdict.outcome == Outcome::kAllow ? " is allowed: "
                                                            : " is refused: ",
                   Printable(check.verdict.reason), " (",
                   Printable(Describe(check.verdict.source)), ")\n");
  if (check.missing_address) {
    absl::StrAppend(&text, "To allow it: cordon domains add ",
                    ShellQuote(check.missing_address->ToString()), "\n",
                    PrivateAddressWarning(*check.missing_address), "\n");
  }
  return text;
}

std::string DomainCheckJson(const DomainCheck& check) {
  return DumpDomainJson({{"target", check.destination.ToString()},
                         {"decision", std::string(Name(check.verdict.outcome))},
                         {"rule", check.verdict.rule.name()},
                         {"source", Describe(check.verdict.source)},
                         {"reason", check.verdict.reason}});
}

}  // namespace cordon::net
