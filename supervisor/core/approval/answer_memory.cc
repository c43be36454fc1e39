#include "core/approval/answer_memory.h"

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "core/base/processes.h"

namespace cordon {
namespace {

// After a no, `rm a b c` goes straight on to the next operand, while an agent
// that comes back later with another file deserves a new question.
constexpr absl::Duration kSameCommandPause = absl::Seconds(2);

uint64_t StartTicksOf(pid_t pid) {
  return DescribeProcess(pid).value_or(ProcessInfo()).start_ticks;
}

}  // namespace

AnswerMemory::ProcessAnswers* AnswerMemory::FindProcess(const Action& action) {
  const auto found = by_process_.find(action.pid);
  if (found == by_process_.end()) return nullptr;
  ProcessAnswers& process = found->second;
  if (process.exe == action.exe &&
      process.start_ticks == StartTicksOf(action.pid)) {
    return &process;
  }
  by_process_.erase(found);
  return nullptr;
}

std::optional<ApprovalResult> AnswerMemory::Recall(const Request& request) {
  if (std::optional<ApprovalResult> granted = RecallGrant(request))
    return granted;
  ProcessAnswers* process = FindProcess(request.action);
  if (process == nullptr) return std::nullopt;
  const absl::Time now = absl::Now();
  Remembered* match = nullptr;
  for (Remembered& earlier : process->answers) {
    if (earlier.coverage.Covers(request)) {
      match = &earlier;
      break;
    }
    if (earlier.result.outcome == Outcome::kDeny &&
        earlier.coverage.rule == request.verdict.rule &&
        TargetKindOf(request.action.op) == TargetKind::kFile &&
        now - earlier.last_used < kSameCommandPause) {
      match = &earlier;
    }
  }
  if (match == nullptr) return std::nullopt;
  match->last_used = now;
  return match->result;
}

std::optional<ApprovalResult> AnswerMemory::RecallGrant(
    const Request& request) {
  for (const Coverage& coverage : for_run_) {
    if (coverage.Covers(request)) {
      return ApprovalResult{Outcome::kAllow, Decider::kUser,
                            "allowed for this run"};
    }
  }
  const std::optional<SavedGrant> grant =
      grants_.Find(request.action, request.verdict);
  if (!grant) return std::nullopt;
  return ApprovalResult{Outcome::kAllow, Decider::kUser,
                        absl::StrCat(kAllowedByGrant, grant->id)};
}

void AnswerMemory::RememberForProcess(const Action& action,
                                      const Coverage& coverage,
                                      const ApprovalResult& result) {
  // One process makes all of an agent's tool calls, each with other arguments.
  if (TargetKindOf(action.op) == TargetKind::kCall) return;
  ProcessAnswers* process = FindProcess(action);
  if (process == nullptr) {
    process = &by_process_[action.pid];
    *process = {.exe = action.exe, .start_ticks = StartTicksOf(action.pid)};
  }
  process->answers.push_back({coverage, result, absl::Now()});
}

void AnswerMemory::RememberForRun(const Coverage& coverage) {
  for_run_.push_back(coverage);
}

}  // namespace cordon
