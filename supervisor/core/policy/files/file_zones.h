#ifndef CORDON_CORE_POLICY_FILES_FILE_ZONES_H_
#define CORDON_CORE_POLICY_FILES_FILE_ZONES_H_

#include <sys/stat.h>

#include <optional>
#include <string>
#include <vector>

#include "absl/container/node_hash_map.h"
#include "absl/strings/string_view.h"
#include "core/policy/files/file_facts.h"
#include "core/policy/files/file_names.h"
#include "core/policy/files/file_rules.h"
#include "core/policy/rule_id.h"

namespace cordon {

enum class Zone {
  kFree,
  kDisposable,
  kAgentState,
  kWorkspace,
  kExternal,
  kDevice,    // May be opened; otherwise external.
  kReadOnly,  // By a rule that no answer lifts.
  kHidden,
};

// Whether removing a file that the run did not make can need approval there.
inline bool ProtectsDeletions(Zone zone) {
  return zone != Zone::kFree && zone != Zone::kDisposable &&
         zone != Zone::kAgentState;
}

inline PathKind PathKindOf(mode_t type) {
  return S_ISDIR(type) ? PathKind::kDirectory : PathKind::kFile;
}

// Which hide rules count. Credentials and Cordon's state are hidden either way.
enum class HideRules { kAll, kTeamsOnly };

// Everything that the rules say of one path. It points into the ZoneMap and the
// path.
struct Place {
  Zone zone = Zone::kExternal;
  FileRuleId rule = FileRuleId::kExternal;  // What put it in that zone.
  const Source* source = nullptr;           // Null for a built-in rule.
  absl::string_view root = "/";             // Where the zone starts.

  Guard guard = Guard::kNone;
  const Source* guard_source = nullptr;
  absl::string_view git_dir;  // The one it lies in, if any.

  const Source* deletable = nullptr;
  bool readable = true;
  bool in_output = false;  // Hide patterns do not reach generated files.
  bool hidden_by_pattern = false;
  // Moving or replacing it would move a zone or a guarded path with it.
  bool has_rules_below = false;
  // It may be made as a directory, for the sake of a listed path below it.
  bool leads_to_writable = false;
  // A rule names it, so a link in its place would steer the next run.
  bool is_anchor = false;
};

// Says where a path lies. A look-up costs one step for each of its names,
// however many paths the rules list.
class ZoneMap {
 public:
  // Both outlive the map.
  ZoneMap(const FileRules& rules, const FileSurvey& survey);

  Place Locate(const std::string& path, PathKind kind, FileFacts& facts,
               HideRules hide_rules = HideRules::kAll) const;

  // Only as much as says whether the path may be read.
  Place LocateForReading(const std::string& path, PathKind kind,
                         FileFacts& facts,
                         HideRules hide_rules = HideRules::kAll) const;

  // By the listed paths alone: no pattern, name or fact is consulted.
  Place LocateByPrefix(absl::string_view path,
                       HideRules hide_rules = HideRules::kAll) const;

  bool HasDisposableName(absl::string_view name) const;

  // What the Landlock ruleset is built from. A free root is left out if
  // anything guarded lies in it or it lies in the workspace, since a grant
  // covers all below it.
  std::vector<std::string> GrantableFreeRoots() const;
  const std::vector<std::string>& devices() const { return devices_; }
  const std::vector<std::string>& readable_roots() const { return readable_; }
  const std::vector<std::string>& revealed() const { return revealed_; }
  // Cordon's own files and the credential files, whether they exist or not.
  const std::vector<std::string>& secrets() const { return secrets_; }

 private:
  struct Root {
    Zone zone;
    FileRuleId rule;
    const Source* source = nullptr;
  };
  // What is said of one listed path, or of an ancestor of one.
  struct Marks {
    std::optional<Root> root;
    std::optional<Root> sealed;  // Outranks any root below it.
    const Source* hide = nullptr;
    const Source* protect = nullptr;
    // Protected entries of this directory whose last name has a '*'.
    std::vector<const Setting<std::string>*> protect_entries;
    const Source* deletable = nullptr;
    bool credential = false;
    bool revealed = false;
    bool readable = false;
    bool has_rules_below = false;
    bool leads_to_writable = false;
    bool is_anchor = false;
  };

  // Of two rules for one path the later counts, unless the first is the team's.
  static const Source* Stronger(const Source* first, const Source* later) {
    return later == nullptr ||
                   (first != nullptr && first->level == Level::kTeam)
               ? first
               : later;
  }

  // These build the map, in file_zones.cc.
  Marks& Mark(absl::string_view path);
  Marks& MarkGuarded(absl::string_view path);
  void AddReadable(const std::string& path);
  void AddWritable(const std::string& path, const Root& root);
  void OpenWayTo(absl::string_view path);
  void AddFreeRoots();
  void AddProtectedPaths();
  void AddHiddenPaths();
  std::vector<std::string> Expand(const BuiltinNode& paths) const;

  // These look a path up, in file_location.cc.
  static void ApplyProtection(const Marks& marks, absl::string_view next_name,
                              Place& place);
  void ApplyStatePrefixes(absl::string_view path, Place& place) const;
  void FindGitDir(const std::string& path, Place& place) const;
  void FindDisposable(const std::string& path, PathKind kind, FileFacts& facts,
                      Place& place) const;
  void ApplyChangePatterns(const std::string& path, PathKind kind,
                           Place& place) const;
  const Source* MatchHidePattern(const std::string& path, PathKind kind,
                                 HideRules hide_rules) const;
  Guard GuardByName(const std::string& path, PathKind kind, FileFacts& facts,
                    const Place& place) const;

  const FileRules& rules_;
  const FileSurvey& survey_;
  absl::node_hash_map<std::string, Marks> marks_;
  std::vector<const Setting<std::string>*> state_prefixes_;
  std::vector<std::string> free_roots_;
  std::vector<std::string> devices_;
  std::vector<std::string> readable_;
  std::vector<std::string> revealed_;
  std::vector<std::string> secrets_;
};

}  // namespace cordon

#endif  // CORDON_CORE_POLICY_FILES_FILE_ZONES_H_
