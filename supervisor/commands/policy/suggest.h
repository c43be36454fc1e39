// The narrowest configuration that would have let a past run through.

#ifndef CORDON_COMMANDS_POLICY_SUGGEST_H_
#define CORDON_COMMANDS_POLICY_SUGGEST_H_

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "commands/domains/domain_history.h"
#include "config/settings/keys.h"
#include "core/events/event.h"
#include "core/policy/network/network_rules.h"

namespace cordon::config {

struct Suggestion {
  Statement entry;             // A path in the workspace starts with "./".
  std::string value_for_user;  // Names the same thing from any project.
  std::string warning;         // What else it opens, if that is not plain.
  bool needs_person = false;   // Too wide to be saved without approval to it.
};

class Suggester {
 public:
  // No suggestion covers one of the paths in `secrets`. Hosts are judged by
  // `network`.
  Suggester(std::string workspace, std::string home,
            std::vector<std::string> secrets = {}, NetworkRules network = {})
      : workspace_(std::move(workspace)),
        home_(std::move(home)),
        secrets_(std::move(secrets)),
        network_(std::move(network)) {}

  // Takes note of a call that was refused or needed an approval. One that a
  // person refused was not meant to go through.
  void Consider(const Event& event);

  // Generated names, and several files in one folder, become that folder. An
  // entry that another one covers is left out.
  std::vector<Suggestion> Suggestions() const;
  Statements Entries() const;

  // Why no entry is proposed for the other calls.
  std::vector<std::string> Obstacles() const;

 private:
  using Wanted = std::set<std::pair<Key, std::string>>;

  void WantPath(const Event& event, Key key, const std::string& path);
  void AddObstacle(const Event& event, const std::string& why);
  bool IsTooWide(Key key, absl::string_view path) const;
  Wanted GroupedByFolder() const;

  std::string workspace_;
  std::string home_;
  std::vector<std::string> secrets_;
  NetworkRules network_;
  Wanted wanted_;
  net::DomainHistory hosts_;
  // The calls, by what stands in their way.
  std::map<std::string, std::set<std::string>> obstacles_;
};

}  // namespace cordon::config

#endif  // CORDON_COMMANDS_POLICY_SUGGEST_H_
