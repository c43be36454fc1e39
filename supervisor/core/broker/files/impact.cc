#include "core/broker/files/impact.h"

#include <fcntl.h>

#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/base/files.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/git/stored_contents.h"
#include "core/policy/git/git_dir.h"

namespace cordon {
namespace {

// So that a question never waits for a huge tree, counting stops at this many
// files, and comparing with git at this many files or bytes.
constexpr size_t kMostCounted = 100'000;
constexpr size_t kMostCompared = 2'000;
constexpr uint64_t kMostComparedBytes = 256 << 20;

// Sorts files by whether git could give them back.
class LossCount {
 public:
  explicit LossCount(FileFacts& facts) : facts_(facts) {}

  void AddTree(const std::string& top) {
    std::vector<std::string> left = {top};
    while (!left.empty() && files() < kMostCounted) {
      const std::string path = std::move(left.back());
      left.pop_back();
      const ErrnoOr<FileInfo> info = StatAt(AT_FDCWD, path);
      if (!info.ok()) continue;
      if (!info->is_directory()) {
        AddFile(path, *info);
      } else {
        absl::c_move(PathsIn(path), std::back_inserter(left));
      }
    }
  }

  // "3 files, 2 of them not in git, 1 with uncommitted edits"
  std::string Summary() const {
    if (files() == 0) return "";
    std::vector<std::string> parts = {absl::StrCat(
        files() >= kMostCounted ? "over " : "", Counted(files(), "file"))};
    const auto add = [&](size_t count, absl::string_view state) {
      if (count == files()) {
        parts.emplace_back(state);
      } else if (count > 0) {
        parts.push_back(
            absl::StrCat(count, parts.size() == 1 ? " of them " : " ", state));
      }
    };
    add(untracked_, "not in git");
    add(edited_, "with uncommitted edits");
    add(unchecked_, "not compared with git's copy");
    if (committed_ == files()) parts.emplace_back("committed and unchanged");
    return absl::StrJoin(parts, ", ");
  }

 private:
  size_t files() const {
    return untracked_ + edited_ + unchecked_ + committed_;
  }

  void AddFile(const std::string& path, const FileInfo& info) {
    if (!facts_.IsTracked(path)) {
      ++(facts_.IsUntracked(path) ? untracked_ : unchecked_);
      return;
    }
    git::Stored stored = git::Stored::kUnknown;
    if (compared_ < kMostCompared &&
        compared_bytes_ + info.size <= kMostComparedBytes) {
      ++compared_;
      compared_bytes_ += info.size;
      stored = git::FindStored(path);
    }
    ++(stored == git::Stored::kUnknown ? unchecked_
       : stored == git::Stored::kNo || stored == git::Stored::kStaged
           ? edited_
           : committed_);
  }

  FileFacts& facts_;
  size_t untracked_ = 0;
  size_t edited_ = 0;
  size_t unchecked_ = 0;
  size_t committed_ = 0;
  size_t compared_ = 0;
  uint64_t compared_bytes_ = 0;
};

// The operands of `rm` besides `root` that lie in the same zone.
std::vector<std::string> OtherOperands(const ZoneMap& zones,
                                       std::vector<std::string> operands,
                                       const std::string& root) {
  const absl::string_view top = zones.LocateByPrefix(root).root;
  std::erase_if(operands, [&](const std::string& operand) {
    return IsWithin(operand, root) || IsWithin(root, operand) ||
           zones.LocateByPrefix(operand).root != top || !PathExists(operand);
  });
  return operands;
}

// Only for `rm`, and for a move, is it known that the whole tree is to go.
void AssessRemoval(FileCall& file_call, const std::string& target,
                   const std::vector<std::string>& arguments, Impact& impact) {
  const FilePolicy& policy = file_call.context().policy;
  std::vector<std::string> operands = file_call.Operands(arguments);
  impact.extent = file_call.EnclosingOperand(
      target, policy.zones().LocateByPrefix(target).root, operands);
  const bool is_remover = policy.ProgramOf(file_call) == Program::kRemover;
  const bool takes_all = is_remover || file_call.is_rename();
  if (is_remover) {
    impact.others =
        OtherOperands(policy.zones(), std::move(operands), impact.extent);
  }
  LossCount count(file_call.context().facts);
  count.AddTree(takes_all ? impact.extent : target);
  for (const std::string& other : impact.others) count.AddTree(other);
  impact.summary = count.Summary();
  if (!takes_all && impact.extent != target) {
    absl::StrAppend(&impact.summary, impact.summary.empty() ? "" : ", and ",
                    "whatever else this command removes in that folder");
  }
}

}  // namespace

Impact AssessImpact(FileCall& file_call, const Judgement& judgement) {
  FileContext& context = file_call.context();
  const std::vector<std::string> arguments =
      file_call.call().caller().Arguments();
  Impact impact = {.command_line = ShellJoin(arguments)};
  const std::string& target = judgement.target;
  const Place place = context.policy.zones().LocateByPrefix(target);
  // A checkout may cross many protected files, and must not stop among them.
  if (IsBy(judgement.verdict, FileRuleId::kProtected) &&
      context.policy.ProgramOf(file_call) == Program::kGit &&
      EnclosingDotGit(target).empty() && place.zone == Zone::kWorkspace) {
    impact.extent = std::string(place.root);
    impact.summary = "every protected file that this git command changes";
  } else if (judgement.op == FileOp::kDelete) {
    AssessRemoval(file_call, target, arguments, impact);
  } else if (judgement.op == FileOp::kWrite ||
             judgement.op == FileOp::kCreate) {
    LossCount count(context.facts);
    count.AddTree(target);
    impact.summary = count.Summary();
  }
  return impact;
}

}  // namespace cordon
