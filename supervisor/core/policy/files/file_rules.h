#ifndef CORDON_CORE_POLICY_FILES_FILE_RULES_H_
#define CORDON_CORE_POLICY_FILES_FILE_RULES_H_

#include <string>
#include <vector>

#include "core/base/user_dirs.h"
#include "core/policy/builtin.h"
#include "core/policy/pattern_list.h"
#include "core/policy/tool_rules.h"
#include "core/policy/verdict.h"

namespace cordon {

// What removing one of the user's files takes. Ordered by strictness.
enum class Deletions {
  kAllow,
  kAskUnsaved,  // Asks unless git holds the file's present contents.
  kAsk,
  kDeny,
};

enum class Writability { kReadWrite, kReadOnly };
enum class ReadBoundary { kSystem, kWorkspace };
enum class TempDirs { kShared, kPrivate, kReadOnly };

// Canonical absolute paths, each standing for itself and all below it. They
// need not exist.
using PathList = std::vector<Setting<std::string>>;

// A file in which some keys run code and the others are ordinary state, such as
// ~/.claude.json. A new version is judged by which keys it changes.
struct MixedSettings {
  std::string path;
  const BuiltinNode* keys;
};

// What configuration says about files. FilePolicy adds the built-in lists of
// policies/files.yaml.
struct FileRules {
  std::string workspace;
  UserDirs dirs;

  Setting<Deletions> deletions = {Deletions::kAsk};
  // Nobody will answer, so a deletion in the workspace that would ask passes if
  // the journal can keep the file. It does not lift the team's setting.
  Setting<bool> unattended = {false};
  Setting<Outcome> external = {Outcome::kAsk};
  Setting<Writability> workspace_access = {Writability::kReadWrite};
  Setting<TempDirs> temp_dirs = {TempDirs::kShared};
  Setting<ReadBoundary> read_boundary = {ReadBoundary::kSystem};

  PathList writable;   // Treated as the workspace is.
  PathList deletable;  // The user's files there go without a question.
  PathList readable;   // Readable despite ReadBoundary::kWorkspace.
  PathList hidden;
  PathList credentials;  // Beyond those of policies/files.yaml.
  // May be read although they are credentials, or a hide rule covers them.
  PathList revealed;
  PathList protect;  // The last name may have a '*' at its start or end.
  // What agents run or load from outside a project, and the scripts that their
  // settings name. Protected as `protect` is, but not shown as a setting.
  PathList agent_settings;
  std::vector<MixedSettings> mixed_settings;
  // Tools try to write here and do without it, so the refusal is only logged.
  PathList quiet_writes;
  PathList devices;  // Beyond the harmless ones.
  // An agent's own state: it changes and deletes there with no question.
  // An entry that ends in '*' covers every name that starts so.
  PathList agent_state;

  // Relative to the workspace. A path is covered if any one list matches it, so
  // that a '!' line undoes only its own file's patterns.
  std::vector<PatternList> hide_patterns;
  std::vector<PatternList> protect_patterns;    // Changes need approval.
  std::vector<PatternList> read_only_patterns;  // Changes are refused.

  std::vector<Setting<std::string>> disposable_names;

  Masking masking;  // Credential files that are read without their secrets.
  Hints hints;
};

}  // namespace cordon

#endif  // CORDON_CORE_POLICY_FILES_FILE_RULES_H_
