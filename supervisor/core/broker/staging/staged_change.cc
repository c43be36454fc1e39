#include "core/broker/staging/staged_change.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <csignal>
#include <cstring>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/base/files.h"
#include "core/base/interrupt.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/broker/files/file_context.h"
#include "core/broker/staging/file_versions.h"
#include "core/journal/line_diff.h"
#include "shim/wire.h"

namespace cordon {
namespace {

// How long another program may take to make a removed file again.
constexpr std::chrono::seconds kMaxReplacementDelay{10};
constexpr std::chrono::milliseconds kRemovalCheckPeriod{20};

// Judging a draft after each write would cost the square of its size.
constexpr size_t kMaxBytesJudgedEarly = 256 << 10;

// Buffered writers flush whole blocks until they are done.
bool SeemsCutShort(uint64_t size) {
  return size % 4096 == 0 || size > kMaxBytesJudgedEarly;
}

FileInfo InfoOfDraft(const UniqueFd& draft) {
  const ErrnoOr<FileInfo> info = StatAt(draft.get());
  return info.ok() ? *info : FileInfo();
}

}  // namespace

ErrnoOr<Draft> Draft::Create(const FileVersion& start, int flags) {
  absl::StatusOr<UniqueFd> own = MakeMemoryFile(start.bytes);
  if (!own.ok()) return Errno::Last();
  UniqueFd callers(
      open(PathOfFd(own->get()).c_str(),
           (flags & (O_ACCMODE | O_APPEND | O_NONBLOCK)) | O_CLOEXEC));
  if (!callers.valid() || flock(callers.get(), LOCK_SH) != 0 ||
      fcntl(callers.get(), F_SETSIG, CORDON_DRAFT_SIGNAL) != 0 ||
      fchmod(own->get(), start.permissions) != 0) {
    return Errno::Last();
  }
  return Draft{*std::move(own), std::move(callers)};
}

StagedChange::StagedChange(FileContext& context, DiskContentFacts& facts,
                           ChangeRequest request, UniqueFd draft)
    : context_(context),
      facts_(facts),
      request_(std::move(request)),
      draft_(std::move(draft)),
      draft_inode_(InfoOfDraft(draft_).id.inode),
      watcher_([this] { Watch(); }) {}

StagedChange::~StagedChange() {
  Cancel();
  watcher_.join();
}

bool StagedChange::IsOver() {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  return lock.owns_lock() && decided_ && !asking_;
}

bool StagedChange::IsComplete() const {
  if (!is_removal()) return flock(draft_.get(), LOCK_EX | LOCK_NB) == 0;
  if (request_.program == Program::kGit) {
    return kill(request_.action.pid, 0) != 0 && errno == ESRCH;
  }
  return std::chrono::steady_clock::now() - began_ > kMaxReplacementDelay;
}

void StagedChange::Watch() {
  if (is_removal()) {
    std::unique_lock lock(mutex_);
    while (!decided_ && !IsComplete()) {
      changed_.wait_for(lock, kRemovalCheckPeriod);
    }
  } else {
    AcceptInterruptions();
    const PeriodicInterruption checks;
    if (!checks.armed()) return;  // The next call will apply it.
    while (!decided_ && flock(draft_.get(), LOCK_EX) != 0) {
      if (errno != EINTR) return;
    }
  }
  NullWaiter nobody;
  static_cast<void>(Apply(Progress::kComplete, &nobody));
}

void StagedChange::Cancel() {
  decided_ = true;
  changed_.notify_all();
}

Errno StagedChange::Apply(Progress progress, Waiter* waiter) {
  std::unique_lock lock(mutex_);
  if (asking_) {
    if (waiter == nullptr) return Errno();
    waiter->WillBlock();
    changed_.wait(lock, [this] { return !asking_; });
  }
  if (decided_) return result_;
  if (progress == Progress::kUnderWay &&
      SeemsCutShort(InfoOfDraft(draft_).size)) {
    return Errno();
  }
  constexpr int kMaxReviews = 8;
  for (int reviews = 0; reviews < kMaxReviews; ++reviews) {
    result_ = Review(progress, waiter, lock);
    if (result_.value() != ESTALE) break;
  }
  if (result_.value() == EINPROGRESS) return result_ = Errno();
  if (!result_.ok() && !refused_) {
    context_.approver.Notify(absl::StrCat("could not change ",
                                          request_.judgement.target, ": ",
                                          std::strerror(result_.value())));
    result_ = Errno(EACCES);
  }
  if (progress == Progress::kComplete || !result_.ok()) decided_ = true;
  changed_.notify_all();
  return result_;
}

// EINPROGRESS if it is too early to say. ESTALE if the file changed meanwhile.
Errno StagedChange::Review(Progress progress, Waiter* waiter,
                           std::unique_lock<std::mutex>& lock) {
  const FileRules& rules = context_.policy.rules();
  const Judgement& judgement = request_.judgement;
  ContentChange change = {judgement, request_.program};
  if (!is_removal()) {
    // The caller may still write, so only this copy is judged and installed.
    ASSIGN_OR_RETURN(change.after, ReadVersion(draft_.get()));
    if (change.after == installed_) return Errno();
  }
  ASSIGN_OR_RETURN(change.before, ReadVersion(judgement.target));
  const std::optional<FileVersion> written = change.after;
  if (change.before && change.after) {
    // No draft opens the file to more users.
    change.after->permissions &= change.before->permissions | 0111;
  }
  if (change.after == change.before) return Errno();

  if (!approved_) {
    const Request request =
        RequestFor(change, JudgeContent(rules, change, facts_));
    const bool passes = request.verdict.outcome == Outcome::kAllow;
    if (!passes && progress == Progress::kUnderWay &&
        MayPassLater(rules, change, facts_)) {
      return Errno(EINPROGRESS);
    }
    Outcome outcome = context_.approver.TryDecide(request);
    if (outcome == Outcome::kAsk) {
      if (waiter == nullptr) return Errno(EINPROGRESS);
      asking_ = true;
      lock.unlock();
      outcome = context_.approver.Ask(request, *waiter);
      *request_.answer = outcome;
      lock.lock();
      asking_ = false;
      changed_.notify_all();
    }
    if (outcome != Outcome::kAllow) {
      refused_ = true;
      if (request_.program == Program::kGit) AdviseOnCleanTree(change);
      return Errno(EACCES);
    }
    approved_ = !passes;
  }
  facts_.RememberOldVersion(change);
  RETURN_IF_ERROR(InstallVersion(context_, change));
  installed_ = written;
  return Errno();
}

Request StagedChange::RequestFor(const ContentChange& change,
                                 Verdict verdict) const {
  Request request = {.action = request_.action, .verdict = std::move(verdict)};
  request.action.op = !change.after   ? Op::kDelete
                      : change.before ? Op::kWrite
                                      : Op::kCreate;
  const Outcome answer = *request_.answer;
  if (request.verdict.outcome == Outcome::kAsk && answer != Outcome::kAsk) {
    request.verdict.outcome = answer;
    request.decider = Decider::kUser;
  }
  request.impact = [this, &change] {
    Impact impact = {
        .command_line = request_.command_line,
        .diff = journal::UnifiedHunks(change.before ? change.before->bytes : "",
                                      change.after ? change.after->bytes : "")};
    if (request_.program == Program::kGit) {
      impact.summary =
          "this version is not from one of your own commits; the answer covers "
          "each protected file that this git command changes";
    }
    return impact;
  };
  return request;
}

void StagedChange::AdviseOnCleanTree(const ContentChange& change) const {
  if (IsGitLinking(change.judgement, change.program)) return;
  const std::string path = ShellQuote(change.judgement.target);
  const absl::string_view command = request_.command_line;
  if (!absl::StrContains(command, " checkout ") &&
      !absl::StrContains(command, " switch ")) {
    return context_.approver.Notify(absl::StrCat(
        path,
        " stays as it was, and git may have stopped halfway. `git status` "
        "shows what it changed, and `cordon undo` takes the run back"));
  }
  context_.approver.Notify(absl::StrCat(
      path, " stays as it was, so git may now show it as changed. For a clean ",
      "tree, go back to the last branch with `git add ", path,
      " && git checkout -`, or finish outside Cordon with `",
      change.after ? "git checkout -- " : "rm ", path, "`"));
}

}  // namespace cordon
