// Objects that their path says too little about: those that have none, files of
// processes, and files that the run was handed already open.

#ifndef CORDON_CORE_POLICY_FILES_SPECIAL_FILES_H_
#define CORDON_CORE_POLICY_FILES_SPECIAL_FILES_H_

#include <string>

#include "absl/strings/string_view.h"
#include "core/base/file_info.h"
#include "core/policy/files/judgement.h"

namespace cordon {

// How the run already has an object open, if it names it as /proc/PID/fd/N.
struct HeldAccess {
  bool reads = false;
  bool writes = false;
  bool appends = false;

  bool Covers(FileOp op) const {
    return op == FileOp::kRead ? reads : op == FileOp::kWrite && writes;
  }
};

// Whose directory under /proc a file lies in.
enum class ProcOwner { kNone, kCaller, kInTree, kForeign };

// A pipe, a memory file, or a file that has lost the name it was opened by.
struct NamelessObject {
  std::string description;  // As /proc gives it: "pipe:[7]".
  Origin origin = Origin::kUser;
  bool has_links = false;
  HeldAccess held;
};

Judgement JudgeNameless(FileOp op, const NamelessObject& object);

// The supervisor passes checks in /proc that the caller would fail, so the
// kernel's own answer does not count. `owner` is not kNone.
Judgement JudgeProcessFile(FileOp op, const std::string& path, mode_t type,
                           ProcOwner owner);

// In a /proc that is mounted elsewhere, `self` would be the supervisor.
Judgement RefuseOtherProc(FileOp op, const std::string& path);

Judgement PassOwnTerminal(FileOp op, const std::string& path);

// With `cordon run ... >FILE`, the user has handed FILE in, and the command may
// open it again as /dev/stdout. Turns `judgement` into a pass if so.
void PassIfHeld(Judgement& judgement, const FileInfo& info, HeldAccess held);

// On Linux, opening /dev/stderr opens its file anew, so `>/dev/stderr` would
// empty a log that the user gave with `2>>`. Such an open appends instead.
inline bool StaysAppendOnly(HeldAccess held, Origin origin) {
  return held.appends && origin != Origin::kRun;
}

}  // namespace cordon

#endif  // CORDON_CORE_POLICY_FILES_SPECIAL_FILES_H_
