// Judges a change to a guarded file by its result. Pure.

#ifndef CORDON_CORE_POLICY_GIT_CONTENT_RULES_H_
#define CORDON_CORE_POLICY_GIT_CONTENT_RULES_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/policy/files/file_rules.h"
#include "core/policy/files/judgement.h"
#include "core/policy/git/file_version.h"

namespace cordon {

// The only content of a linked worktree's `commondir` that git writes.
inline constexpr absl::string_view kWorktreeCommonDir = "../..\n";

struct ContentChange {
  const Judgement& judgement;  // By the path alone.
  Program program = Program::kOther;
  // Absent where there is no file.
  std::optional<FileVersion> before;
  std::optional<FileVersion> after;
};

// What the rules may ask about the world. Paths are canonical.
class ContentFacts {
 public:
  virtual ~ContentFacts() = default;

  // What the file has held earlier in this run.
  virtual std::vector<FileVersion> EarlierVersions(const std::string& path) = 0;
  // Whether the user's own history has it. May be slow.
  virtual bool IsUsersVersion(const std::string& path,
                              const std::optional<FileVersion>& version) = 0;
  virtual bool IsOwnWorkTree(absl::string_view git_dir,
                             absl::string_view value) = 0;
  // Whether a symbolic link lies on the way to `path`, which is normalised.
  virtual bool LeadsThroughLink(const std::string& path) = 0;
  virtual Guard GuardOf(const std::string& path) = 0;
};

// The verdict that takes the place of the judgement's.
Verdict JudgeContent(const FileRules& rules, const ContentChange& change,
                     ContentFacts& facts);

// For a file that is still open and does not pass yet: whether more writes
// could make it pass. Only avoids a question; it lets nothing through.
bool MayPassLater(const FileRules& rules, const ContentChange& change,
                  ContentFacts& facts);

// What is known of a writer when it opens a guarded file.
struct GuardedOpen {
  Program program = Program::kOther;
  bool has_versions = false;  // The file exists, or did earlier in this run.
  bool appends = false;
  bool uses_shim = false;  // So a later refusal can fail its write.
};

// Whether to wait for the content. Otherwise the open itself is asked about.
bool ShouldStage(const FileRules& rules, const Judgement& judgement,
                 const GuardedOpen& open);

struct Remover {
  Program program = Program::kOther;
  absl::Span<const std::string> arguments;
};

enum class RemovalTiming {
  kAskNow,    // As for any file.
  kJudgeNow,  // By content, at once.
  kDefer,     // A new file of that name is likely to follow.
};

// For a guarded file outside any git dir. Whichever it says, the file goes only
// if its absence passes or the user approves.
RemovalTiming TimeRemoval(const Judgement& judgement, const Remover& remover,
                          FileFacts& facts);

// For a removal while git removes all of `worktree`. The settings of a folder
// that is gone can run nothing.
void PassIfInRemovedWorktree(const FileRules& rules, absl::string_view worktree,
                             Judgement& judgement);

// Whether git writes this file to link a submodule or a worktree to its git
// dir.
bool IsGitLinking(const Judgement& judgement, Program program);

}  // namespace cordon

#endif  // CORDON_CORE_POLICY_GIT_CONTENT_RULES_H_
