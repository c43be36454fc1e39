#include "core/approval/pending_requests.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "core/approval/scopes.h"

namespace cordon {
namespace {

// How soon a dead caller, a deadline or the last watcher's leaving is noticed.
constexpr std::chrono::milliseconds kQuestionPollInterval{50};
constexpr size_t kMaxOpenQuestions = 100;
constexpr size_t kMaxDiffBytes = 256 << 10;

ApprovalResult ResultOf(const AnswerChoice& choice) {
  if (choice.answer == Answer::kNo) {
    return {Outcome::kDeny, Decider::kUser, "the user said no"};
  }
  const bool reads_as_is =
      choice.answer == Answer::kOnce || choice.answer == Answer::kProject;
  return {
      Outcome::kAllow, Decider::kUser,
      absl::StrCat(reads_as_is ? "allowed " : "allowed for ", choice.label)};
}

// Whether a question about `asked` could turn out to cover `action`.
bool MayShare(const Action& asked, const Action& action) {
  const TargetKind kind = TargetKindOf(action.op);
  if (kind != TargetKindOf(asked.op)) return false;
  return kind == TargetKind::kAddress ||
         (kind == TargetKind::kFile && asked.pid == action.pid);
}

bool IsOutdated(const Request* request) {
  return request->is_outdated && request->is_outdated();
}

Impact AssessImpact(const Request& request) {
  Impact impact = request.impact ? request.impact() : Impact();
  if (impact.diff.size() > kMaxDiffBytes) {
    const size_t cut = impact.diff.size() - kMaxDiffBytes;
    impact.diff.resize(kMaxDiffBytes);
    absl::StrAppend(&impact.diff, "\n(", cut, " more bytes are not shown)\n");
  }
  return impact;
}

}  // namespace

PendingRequests::PendingRequests(const UserDirs& dirs, const RunInfo& run,
                                 absl::Duration timeout, Watchers watchers)
    : dirs_(dirs),
      run_(run),
      timeout_(timeout),
      watchers_(std::move(watchers)),
      memory_(dirs, run) {}

std::optional<ApprovalResult> PendingRequests::Recall(const Request& request) {
  {
    const Lock lock(mutex_);
    if (std::optional<ApprovalResult> result = memory_.Recall(request))
      return result;
  }
  if (!watchers_.is_present())
    return ApprovalResult{.how = watchers_.if_absent};
  return std::nullopt;
}

std::optional<ApprovalResult> PendingRequests::Await(const Request& request,
                                                     Waiter& waiter) {
  if (std::optional<ApprovalResult> result = Recall(request)) return result;
  waiter.WillBlock();
  Lock lock(mutex_);
  while (true) {
    if (std::optional<ApprovalResult> result = memory_.Recall(request))
      return result;
    EntryPtr entry = FindToShare(request);
    if (entry == nullptr && open_.size() >= kMaxOpenQuestions) {
      return ApprovalResult{
          Outcome::kDeny, Decider::kPolicy,
          absl::StrCat(open_.size(), " questions are open already")};
    }
    if (entry == nullptr) entry = Raise(request, lock);
    if (entry->drafted) {
      std::optional<ApprovalResult> result =
          WaitOn(entry, request, waiter, lock);
      changed_.wait(lock, [&entry] { return entry->checking == 0; });
      return result;
    }
    changed_.wait(lock);
  }
}

PendingRequests::EntryPtr PendingRequests::FindToShare(
    const Request& request) const {
  for (const EntryPtr& entry : open_) {
    if (MayShare(entry->question.action, request.action) &&
        (!entry->drafted || entry->coverage.Covers(request))) {
      return entry;
    }
  }
  return nullptr;
}

PendingRequests::EntryPtr PendingRequests::Raise(const Request& request,
                                                 Lock& lock) {
  EntryPtr entry = open_.emplace_back(std::make_shared<Entry>());
  const Verdict& verdict = request.verdict;
  const bool by_team = verdict.source.level == Level::kTeam;
  Question& question = entry->question;
  question = {.id = absl::StrCat(ShortRunId(run_.id), "-", ++raised_),
              .run = run_.id,
              .workspace = run_.workspace,
              .task = by_team ? "" : run_.task,
              .action = request.action,
              .rule = verdict.rule.name(),
              .source = Describe(verdict.source),
              .reason = verdict.reason,
              .widest = by_team ? Answer::kRun : Answer::kProject};
  lock.unlock();
  Impact impact = AssessImpact(request);
  lock.lock();

  entry->coverage = Coverage::Of(request, impact);
  question.impact = std::move(impact);
  question.covers = entry->coverage.Describe();
  if (CoverageOf(*entry, Answer::kCommand)) {
    question.covers_command = absl::StrCat(
        "whatever else this process asks under the rule ", question.rule);
  }
  if (const auto folder = CoverageOf(*entry, Answer::kFolder)) {
    question.covers_folder = folder->Describe();
  }
  if (const auto similar = CoverageOf(*entry, Answer::kSimilar)) {
    question.covers_similar = similar->Describe();
  }
  question.asked = absl::Now();
  question.deadline = question.asked + timeout_;
  entry->drafted = true;
  changed_.notify_all();
  return entry;
}

std::optional<ApprovalResult> PendingRequests::WaitOn(const EntryPtr& entry,
                                                      const Request& request,
                                                      Waiter& waiter,
                                                      Lock& lock) {
  entry->waiting.push_back(&request);
  if (entry->waiting.size() == 1) {
    lock.unlock();
    watchers_.announce(entry->question);
    lock.lock();
  }
  const auto has_result = [&entry] { return entry->result.has_value(); };
  while (!changed_.wait_for(lock, kQuestionPollInterval, has_result)) {
    lock.unlock();
    const bool wanted = waiter.StillWaiting() && !IsOutdated(&request);
    const bool attended = watchers_.is_present();
    lock.lock();
    if (has_result()) break;
    if (!wanted) {
      entry->waiting.remove(&request);
      if (entry->waiting.empty()) std::erase(open_, entry);
      return std::nullopt;
    }
    if (absl::Now() >= entry->question.deadline) {
      const ApprovalResult late = {
          Outcome::kDeny, Decider::kTimeout,
          absl::StrCat("nobody answered in ", absl::FormatDuration(timeout_))};
      RememberForWaiting(*entry, entry->coverage, late);
      Close(entry, late);
    } else if (!attended) {
      // Not remembered: somebody may be there by the next try.
      Close(entry, {.how = watchers_.if_absent});
    }
  }
  return entry->result;
}

std::vector<Question> PendingRequests::Pending() {
  const Lock lock(mutex_);
  std::vector<Question> questions;
  for (const EntryPtr& entry : open_) {
    if (entry->drafted) questions.push_back(entry->question);
  }
  return questions;
}

PendingRequests::EntryPtr PendingRequests::FindById(
    const std::string& id) const {
  for (const EntryPtr& entry : open_) {
    if (entry->drafted && entry->question.id == id) return entry;
  }
  return nullptr;
}

bool PendingRequests::IsPending(const std::string& id) {
  const Lock lock(mutex_);
  return FindById(id) != nullptr;
}

bool PendingRequests::HasOutdatedRequest(Entry& entry, Lock& lock) {
  const std::list<const Request*> waiting = entry.waiting;
  ++entry.checking;
  lock.unlock();
  const bool found = std::ranges::any_of(waiting, IsOutdated);
  lock.lock();
  --entry.checking;
  changed_.notify_all();
  return found;
}

absl::Status PendingRequests::Reply(const std::string& id, Answer answer) {
  Lock lock(mutex_);
  const EntryPtr entry = FindById(id);
  if (entry == nullptr) return NoSuchQuestion(id);
  if (HasOutdatedRequest(*entry, lock)) {
    return absl::FailedPreconditionError(
        absl::StrCat("the rules have changed since question ", id,
                     " was asked, and now decide it"));
  }
  if (FindById(id) == nullptr) return NoSuchQuestion(id);
  if (answer > entry->question.widest) {
    return absl::PermissionDeniedError(
        "the team's policy has this asked in every run; the widest scope is "
        "`run`");
  }
  const std::vector<AnswerChoice> choices = ChoicesOf(entry->question);
  const auto choice = std::ranges::find(choices, answer, &AnswerChoice::answer);
  if (choice == choices.end()) {
    return absl::PermissionDeniedError(absl::StrCat(
        "question ", id, " does not offer the scope `", Name(answer), "`"));
  }
  const ApprovalResult result = ResultOf(*choice);
  const Coverage coverage = *CoverageOf(*entry, answer);
  if (answer <= Answer::kCommand) {
    RememberForWaiting(*entry, coverage, result);
    Close(entry, result);
    return absl::OkStatus();
  }
  RETURN_IF_ERROR(
      Annotate(Remember(*entry, answer, coverage), "cannot keep the grant"));
  // A wider answer need not include the other operands that the question named.
  if (answer < Answer::kRun)
    RememberForWaiting(*entry, entry->coverage, result);
  Close(entry, result);
  for (const EntryPtr& other : std::vector(open_)) {
    if (other->drafted &&
        coverage.Covers(other->question.action, other->question.rule)) {
      Close(other, result);
    }
  }
  return absl::OkStatus();
}

std::optional<Coverage> PendingRequests::CoverageOf(const Entry& entry,
                                                    Answer answer) const {
  return CoverageOfAnswer(answer, entry.coverage, run_.workspace, dirs_.home);
}

absl::Status PendingRequests::Remember(const Entry& entry, Answer answer,
                                       const Coverage& coverage) {
  if (answer == Answer::kProject) {
    return memory_.grants().AddForProject(coverage);
  }
  if (!entry.question.task.empty()) {
    return memory_.grants().AddForTask(coverage);
  }
  memory_.RememberForRun(coverage);
  return absl::OkStatus();
}

void PendingRequests::RememberForWaiting(const Entry& entry,
                                         const Coverage& coverage,
                                         const ApprovalResult& result) {
  for (const Request* request : entry.waiting) {
    memory_.RememberForProcess(request->action, coverage, result);
  }
}

void PendingRequests::Close(const EntryPtr& entry,
                            const ApprovalResult& result) {
  entry->result = result;
  entry->waiting.clear();
  std::erase(open_, entry);
  changed_.notify_all();
}

}  // namespace cordon
