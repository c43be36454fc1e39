#include "commands/policy/judge_path.h"

#include <fcntl.h>

#include "core/base/files.h"
#include "core/base/path.h"
#include "core/broker/files/facts.h"
#include "core/broker/files/survey.h"

namespace cordon {

Judgement JudgePath(const FileRules& rules, FileOp op,
                    const std::string& path) {
  const std::string normal = NormalizePath(path);
  // Deleting a link leaves what it leads to; everything else goes through it.
  FileObject object = {
      op == FileOp::kDelete
          ? JoinPath(CanonicalPath(std::string(Dirname(normal))),
                     Basename(normal))
          : EventualPath(path)};
  const ErrnoOr<FileInfo> info = StatAt(AT_FDCWD, object.path);
  if (info.ok())
    object = ExistingObject(object.path, info->mode, Origin::kUser);
  if (op == FileOp::kDelete) object.origin = Origin::kUser;
  if (op == FileOp::kWrite || op == FileOp::kCreate) {
    op = info.ok() ? FileOp::kWrite : FileOp::kCreate;
  }
  // Deleting a directory means deleting the files in it.
  if (op == FileOp::kDelete && S_ISDIR(object.type)) {
    const auto names = ListDirectory(AT_FDCWD, object.path);
    if (!names.ok() || !names->empty()) object.type = S_IFREG;
  }
  const FilePolicy policy(rules, SurveyFiles(rules));
  Provenance provenance;
  DiskFacts facts(policy, provenance);
  return policy.Judge(op, object, facts, Actor());
}

}  // namespace cordon
