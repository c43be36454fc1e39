// Decisions about renames and hard links beyond FilePolicy's verdicts.

#ifndef CORDON_CORE_POLICY_FILES_FILE_MOVES_H_
#define CORDON_CORE_POLICY_FILES_FILE_MOVES_H_

#include "core/policy/files/file_policy.h"

namespace cordon {

// Whether what lies in a directory that moves can get another verdict than the
// directory itself, or must be known for another reason.
bool ContentsMatter(const ZoneMap& zones, const MoveJudgement& top);

// What is known of all that moves.
struct MovedContents {
  bool has_preexisting_files = false;
  bool has_hard_links = false;
};

enum class MoveKind { kRename, kExchange };

// Whether an allowed move must fail as one between file systems does. Programs
// then copy and delete, and each of those steps is judged and kept.
bool MustBeCopied(const MoveJudgement& top, const MovedContents& contents,
                  MoveKind kind);

// Whether a file that is renamed over `replaced` counts as the user's from then
// on, so that saving a file by rename is no way around the deletion protection.
bool TakesUsersPlace(const FileObject& replaced, Zone zone, FileFacts& facts);

// For a move to `target` that cannot be made as it was judged.
enum class Unchecked { kChangedSince, kTooLarge, kUnreadable };
Judgement RefuseUncheckedMove(const std::string& target, Unchecked why);

// What to do before a change in place to a file that has several names.
enum class SharedFile {
  kChange,      // Its other names were judged when the run made them.
  kJudgeNames,  // Change it if all its names are found and allow that.
  kUnshare,     // Give this name a copy of its own.
};
SharedFile TreatmentOfSharedFile(const Judgement& judgement, Origin origin);

}  // namespace cordon

#endif  // CORDON_CORE_POLICY_FILES_FILE_MOVES_H_
