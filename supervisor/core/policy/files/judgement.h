#ifndef CORDON_CORE_POLICY_FILES_JUDGEMENT_H_
#define CORDON_CORE_POLICY_FILES_JUDGEMENT_H_

#include <sys/stat.h>

#include <string>
#include <utility>

#include "absl/strings/string_view.h"
#include "core/policy/files/file_facts.h"
#include "core/policy/files/file_zones.h"
#include "core/policy/verdict.h"

namespace cordon {

enum class FileOp { kRead, kCreate, kWrite, kMetadata, kDelete };

struct FileObject {
  std::string path;  // Canonical.
  mode_t type = S_IFREG;
  Origin origin = Origin::kAbsent;
  // Of what is being made: a symbolic link's text, and whether it must be new
  // and is for its owner alone, as with mkstemp and mkdtemp.
  std::string link_text;
  bool is_private = false;
  bool is_executable = false;  // Of a file that exists.
};

inline FileObject ExistingObject(std::string path, mode_t mode, Origin origin) {
  return {.path = std::move(path),
          .type = mode & S_IFMT,
          .origin = origin,
          .is_executable = (mode & S_IXUSR) != 0};
}

// What the journal is told that a changed file is.
enum class BackupKind {
  kNothing,     // It is not told: the file lies in a free zone.
  kKeep,        // The user's work.
  kOutput,      // In a disposable directory, whoever made it.
  kAgentState,  // An agent's own records.
};

struct Judgement {
  Verdict verdict;
  FileOp op = FileOp::kWrite;  // What it amounts to: a move may be a deletion.
  std::string target;          // The path that the verdict is about.
  Zone zone = Zone::kExternal;
  Guard guard = Guard::kNone;
  BackupKind backup = BackupKind::kNothing;
  // The change would be allowed if the file were not guarded, so its content
  // may decide it. Never under a rule of the team's.
  bool only_guard_asks = false;

  bool allowed() const { return verdict.outcome == Outcome::kAllow; }
};

// All that one judgement draws on. For the parts of this folder; other code
// goes through FilePolicy.
struct JudgeContext {
  const FileRules& rules;
  const FileSurvey& survey;
  const ZoneMap& zones;
  FileFacts& facts;
  const Actor& actor;
};

// kOther for a program that a run could have written.
Program IdentifyProgram(const ZoneMap& zones, const Actor& actor);

Verdict Pass(FileRuleId rule, const Source* source = nullptr);

// A question or a refusal. No flag gets past the team's rules, so under them
// the remedy is left out.
Verdict Restrict(Outcome outcome, FileRuleId rule, const Source* source,
                 absl::string_view reason, std::string remedy = "");

// The stricter of two verdicts on one call, or else the first. If neither
// allows the call, its remedy has the flags of both.
Verdict Stricter(Verdict a, Verdict b);

}  // namespace cordon

#endif  // CORDON_CORE_POLICY_FILES_JUDGEMENT_H_
