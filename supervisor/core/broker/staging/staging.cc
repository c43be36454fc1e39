#include "core/broker/staging/staging.h"

#include <fcntl.h>
#include <sys/syscall.h>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/base/files.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/broker/files/file_call.h"
#include "core/broker/files/kernel_checks.h"
#include "core/broker/staging/file_versions.h"
#include "core/broker/staging/paused_rebase.h"
#include "core/broker/staging/staged_change.h"
#include "core/policy/git/git_dir.h"
#include "shim/wire.h"

namespace cordon {
namespace {

// Further changes are asked about at once.
constexpr size_t kMaxStagedChanges = 256;

bool IsDraftReport(const Call& call) {
  return call.number() == SYS_fchmod && call.via() == Transport::kShim &&
         (call.argument(2) == CORDON_DRAFT_CHANGED ||
          call.argument(2) == CORDON_DRAFT_EXAMINED);
}

// After one of these a program is not about to make a removed file again. Git
// ends a checkout by renaming the new index into place.
bool EndsReplacement(const Call& call, Program program) {
  return (program == Program::kGit && call.number() == SYS_renameat2) ||
         (call.number() == SYS_unlinkat &&
          (call.argument(2) & AT_REMOVEDIR) != 0);
}

Reply HandOver(UniqueFd fd, int flags) {
  return Reply::Descriptor(
      std::move(fd), (flags & O_CLOEXEC) != 0 ? OnExec::kClose : OnExec::kKeep);
}

// The git dir that `path` lies in, or "".
absl::string_view GitDirAround(const FileSurvey& survey,
                               const std::string& path) {
  const absl::string_view dot_git = EnclosingDotGit(path);
  if (!dot_git.empty()) return dot_git;
  for (const std::string& git_dir : survey.git_dirs) {
    if (IsWithin(path, git_dir)) return git_dir;
  }
  return "";
}

}  // namespace

std::shared_ptr<StagedChange> Staging::Add(FileCall& file_call,
                                           const Judgement& judgement,
                                           UniqueFd draft) {
  const Call& call = file_call.call();
  ChangeRequest request = {
      .judgement = judgement,
      .action = {.pid = call.caller().pid(),
                 .exe = std::string(file_call.Executable()),
                 .target = judgement.target,
                 .syscall = draft.valid() ? "openat" : "unlinkat",
                 .via = call.via()},
      .program = context_.policy.ProgramOf(file_call),
      .command_line = ShellJoin(call.caller().Arguments())};
  const std::lock_guard lock(mutex_);
  if (changes_.size() >= kMaxStagedChanges) return nullptr;
  has_changes_ = true;
  request.answer = std::make_shared<std::atomic<Outcome>>(Outcome::kAsk);
  if (request.program == Program::kGit) {
    auto command = std::pair(request.action.pid, request.command_line);
    request.answer =
        git_answers_.try_emplace(std::move(command), request.answer)
            .first->second;
  }
  return changes_.emplace_back(std::make_shared<StagedChange>(
      context_, facts_, std::move(request), std::move(draft)));
}

Staging::Changes Staging::AllChanges() {
  const std::lock_guard lock(mutex_);
  return changes_;
}

std::shared_ptr<StagedChange> Staging::FindRemoval(const std::string& path) {
  for (auto& change : AllChanges()) {
    if (change->is_removal() && !change->is_decided() &&
        change->request().judgement.target == path) {
      return change;
    }
  }
  return nullptr;
}

bool Staging::WasRefused(pid_t pid, const std::string& path) {
  const std::lock_guard lock(mutex_);
  return refused_.contains({pid, path});
}

std::optional<Reply> Staging::BeforeCall(FileCall& file_call) {
  Call& call = file_call.call();
  if (IsDraftReport(call)) return AnswerReport(call);
  if (!has_changes_) return std::nullopt;
  for (const auto& change : AllChanges()) {
    const ChangeRequest& request = change->request();
    const bool is_callers = request.action.pid == call.caller().pid();
    const bool is_complete =
        change->IsComplete() || (is_callers && change->is_removal() &&
                                 EndsReplacement(call, request.program));
    if (is_complete) {
      // Only the process that it is about waits for a question.
      static_cast<void>(change->Apply(StagedChange::Progress::kComplete,
                                      is_callers ? &call : nullptr));
    }
    // An open draft stays, so that each further write to it is refused too.
    const bool is_over =
        (is_complete || change->is_removal()) && change->IsOver();
    const std::lock_guard lock(mutex_);
    if (change->was_refused()) {
      refused_.emplace(request.action.pid, request.judgement.target);
    }
    if (is_over) {
      std::erase(changes_, change);
      has_changes_ = !changes_.empty();
    }
  }
  return std::nullopt;
}

Reply Staging::AnswerReport(Call& call) {
  for (const auto& change : AllChanges()) {
    if (change->is_removal() || change->draft_inode() != call.argument(3)) {
      continue;
    }
    // Git looks at a file that it checks out only when it has written it all.
    const bool examined = call.argument(2) == CORDON_DRAFT_EXAMINED;
    const bool git_is_done =
        examined && change->request().program == Program::kGit &&
        change->request().action.pid == call.caller().pid();
    if (examined && !git_is_done) break;
    RETURN_IF_ERROR(change->Apply(git_is_done || change->IsComplete()
                                      ? StagedChange::Progress::kComplete
                                      : StagedChange::Progress::kUnderWay,
                                  &call));
    return Reply::Value(git_is_done ? 1 : 0);
  }
  return Errno();
}

void Staging::Finish() {
  NullWaiter nobody;
  for (const auto& change : AllChanges()) {
    static_cast<void>(
        change->Apply(StagedChange::Progress::kComplete, &nobody));
  }
  changes_.clear();
  for (const std::string& directory : std::exchange(rebase_directories_, {})) {
    DisableRebaseCommands(context_, directory);
  }
  facts_.users_versions().Finish();
}

void Staging::WillChange(const std::string& path) {
  const absl::string_view git_dir =
      GitDirAround(context_.policy.survey(), path);
  if (git_dir.empty()) return;
  const GitDirPart part = FindGitDirPart(path, git_dir);
  git::UsersVersions& versions = facts_.users_versions();
  absl::Status noted;
  if (absl::EqualsIgnoreCase(Basename(path), "config") && !PathExists(path)) {
    noted = versions.WillMakeConfig(std::string(Dirname(path)));
  }
  if (part.kind == GitDirPart::Kind::kObjects) {
    noted.Update(
        versions.WillChangeObjects(std::string(Dirname(part.directory))));
  } else if (part.kind == GitDirPart::Kind::kRebase) {
    const std::lock_guard lock(mutex_);
    rebase_directories_.emplace(part.directory);
  }
  if (!noted.ok()) {
    context_.approver.NotifyOnce(absl::StrCat(
        "later runs may take this run's commits for yours: ", noted.message()));
  }
}

std::optional<Reply> Staging::OpenForWriting(FileCall& file_call, Node& node,
                                             const Judgement& judgement,
                                             int flags, mode_t mode) {
  const Call& call = file_call.call();
  const Program program = context_.policy.ProgramOf(file_call);
  if (WasRefused(call.caller().pid(), node.path)) {
    // Git tries a failed write again. Other programs are judged as usual.
    if (program == Program::kGit) return Errno(EACCES);
    return std::nullopt;
  }
  const std::shared_ptr<StagedChange> removal = FindRemoval(node.path);
  const bool exists = node.info && removal == nullptr;
  const GuardedOpen open = {
      .program = program,
      .has_versions = node.info || !facts_.EarlierVersions(node.path).empty(),
      .appends = (flags & O_APPEND) != 0 && exists,
      .uses_shim = call.via() == Transport::kShim};
  if (!ShouldStage(context_.policy.rules(), judgement, open) ||
      (exists && (flags & (O_CREAT | O_EXCL)) == (O_CREAT | O_EXCL))) {
    return std::nullopt;
  }
  // A draft, and whether it passes, would show what the file holds.
  if (!file_call.Judge(FileOp::kRead, file_call.ObjectOf(node)).allowed()) {
    return std::nullopt;
  }
  // The kernel's own refusals come first.
  RETURN_IF_ERROR(
      exists ? Errno::Of(faccessat(node.parent.get(), node.name.c_str(), W_OK,
                                   AT_EACCESS))
             : DirectoryRefusalOr(node, 0));
  if (open.uses_shim && call.number() == SYS_openat &&
      (call.argument(3) & CORDON_ACCEPTS_DRAFT) == 0) {
    return Errno(CORDON_ERRNO_DRAFT);
  }

  FileVersion start;
  if (exists) {
    const auto present = ReadVersion(node.path);
    if (!present.ok() || !*present) return std::nullopt;
    start = **present;
    if ((flags & O_TRUNC) != 0) start.bytes.clear();
  } else {
    ASSIGN_OR_RETURN(
        start.permissions,
        file_call.ApplyUmask(mode & ACCESSPERMS, Dirname(node.path)));
  }
  // Git has another process read this one back before any further call.
  const bool is_common_dir = IsGitLinking(judgement, program) &&
                             judgement.guard == Guard::kGitCommonDir;
  if (is_common_dir) start.bytes = std::string(kWorktreeCommonDir);
  ASSIGN_OR_RETURN(Draft draft, Draft::Create(start, flags));
  const auto change = Add(file_call, judgement, std::move(draft.own));
  if (change == nullptr) return std::nullopt;

  if (removal != nullptr) removal->Cancel();
  if (is_common_dir) {
    file_call.Unlock();
    RETURN_IF_ERROR(change->Apply(StagedChange::Progress::kComplete, nullptr));
  }
  return HandOver(std::move(draft.callers), flags);
}

bool Staging::DeferRemoval(FileCall& file_call, const Node& node,
                           const Judgement& judgement) {
  if (!node.info->is_regular() || !DirectoryRefusalOr(node, 0).ok() ||
      !GitDirAround(context_.policy.survey(), node.path).empty()) {
    return false;
  }
  const Caller& caller = file_call.call().caller();
  const Program program = context_.policy.ProgramOf(file_call);
  // Git removes a file that it failed to write.
  if (program == Program::kGit && WasRefused(caller.pid(), node.path)) {
    return true;
  }
  const std::vector<std::string> arguments = caller.Arguments();
  const RemovalTiming timing = TimeRemoval(
      judgement, {.program = program, .arguments = arguments}, context_.facts);
  if (timing == RemovalTiming::kAskNow) return false;
  if (FindRemoval(node.path) != nullptr) return true;
  const auto change = Add(file_call, judgement, UniqueFd());
  if (change != nullptr && timing == RemovalTiming::kJudgeNow) {
    file_call.Unlock();
    static_cast<void>(
        change->Apply(StagedChange::Progress::kComplete, &file_call.call()));
  }
  return change != nullptr;
}

void Staging::ReviewContent(FileCall& file_call, const Node& to,
                            absl::string_view before, absl::string_view after,
                            mode_t mode, Judgement& judgement) {
  ContentChange change = {
      .judgement = judgement,
      .program = context_.policy.ProgramOf(file_call),
      .after = FileVersion{std::string(after), mode & ACCESSPERMS}};
  if (to.info && to.info->is_regular()) {
    change.before = {std::string(before), to.info->mode & ACCESSPERMS};
  } else if (to.info) {
    return;  // A link is not replaced without approval.
  }
  judgement.verdict = JudgeContent(context_.policy.rules(), change, facts_);
  facts_.RememberOldVersion(change);
}

std::optional<Reply> Staging::OpenForReading(FileCall& file_call,
                                             const Node& node, int flags) {
  if (node.name != "index" ||
      GitDirAround(context_.policy.survey(), node.path).empty() ||
      context_.policy.ProgramOf(file_call) != Program::kGit ||
      !file_call.Judge(FileOp::kRead, file_call.ObjectOf(node)).allowed()) {
    return std::nullopt;
  }
  std::optional<UniqueFd> view = index_view_.Open(file_call, node);
  if (!view) return std::nullopt;
  return HandOver(*std::move(view), flags);
}

Errno Staging::WillReplace(const Node& from, const Node& to) {
  if (has_changes_) {
    if (const auto removal = FindRemoval(to.path)) removal->Cancel();
  }
  const bool is_new_index = to.name == "index" && from.info->links == 1 &&
                            IsOwn(context_.provenance.OriginOf(*from.info));
  return is_new_index ? index_view_.RestoreFlags(from, to) : Errno();
}

}  // namespace cordon
