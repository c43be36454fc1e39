#include "core/policy/files/special_files.h"

#include "absl/strings/match.h"
#include "core/base/path.h"

namespace cordon {
namespace {

// In the free zone, so that a pass is neither logged nor journalled.
Judgement ByObject(FileOp op, const std::string& path, bool allowed,
                   absl::string_view reason = "",
                   Reporting reporting = Reporting::kNotify) {
  Judgement judgement = {
      .verdict = allowed ? Pass(FileRuleId::kObject)
                         : Restrict(Outcome::kDeny, FileRuleId::kObject,
                                    nullptr, reason),
      .op = op,
      .target = path,
      .zone = Zone::kFree};
  judgement.verdict.reporting = reporting;
  return judgement;
}

}  // namespace

Judgement JudgeNameless(FileOp op, const NamelessObject& object) {
  const std::string& text = object.description;
  const bool never_named = absl::StartsWith(text, "pipe:") ||
                           absl::StartsWith(text, "socket:") ||
                           (absl::StartsWith(text, "/memfd:") &&
                            Dirname(text) == "/" && !object.has_links);
  // Otherwise it may have been a hidden file until an editor replaced it.
  const bool is_open = object.held.reads || object.held.writes;
  const bool allowed =
      object.held.Covers(op) || never_named ||
      (object.has_links
           ? op == FileOp::kMetadata && IsOwn(object.origin)
           : op == FileOp::kMetadata || is_open || IsOwn(object.origin));
  return ByObject(op, text, allowed, "no path leads to it any more");
}

Judgement JudgeProcessFile(FileOp op, const std::string& path, mode_t type,
                           ProcOwner owner) {
  static const BuiltinNode& lists = FileLists()["process_files"];
  const absl::string_view name = Basename(path);
  if (owner == ProcOwner::kForeign) {
    return ByObject(op, path,
                    op == FileOp::kRead &&
                        (S_ISDIR(type) || lists["public"].Contains(name)),
                    "the process is outside the sandbox", Reporting::kLogOnly);
  }
  return ByObject(op, path,
                  op == FileOp::kRead || (op == FileOp::kWrite &&
                                          lists["writable"].Contains(name)),
                  "it is a setting of the kernel", Reporting::kLogOnly);
}

Judgement RefuseOtherProc(FileOp op, const std::string& path) {
  return ByObject(op, path, false, "it is in another /proc");
}

Judgement PassOwnTerminal(FileOp op, const std::string& path) {
  return ByObject(op, path, true);
}

void PassIfHeld(Judgement& judgement, const FileInfo& info, HeldAccess held) {
  const bool writes_file = judgement.op == FileOp::kWrite && info.is_regular();
  if (judgement.allowed() || !held.Covers(judgement.op) ||
      (writes_file && judgement.zone == Zone::kHidden)) {
    return;
  }
  judgement = ByObject(judgement.op, judgement.target, true);
  // The new descriptor starts at the top, over whatever is there.
  if (writes_file && !held.appends && info.size > 0) {
    judgement.backup = BackupKind::kKeep;
  }
}

}  // namespace cordon
