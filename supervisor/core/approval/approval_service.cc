#include "core/approval/approval_service.h"

#include <mutex>
#include <optional>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/hash/hash.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "core/approval/control_server.h"
#include "core/approval/desktop_notifier.h"
#include "core/approval/notices.h"
#include "core/approval/pending_requests.h"
#include "core/approval/prompter.h"
#include "core/base/fd.h"
#include "core/base/file_lock.h"
#include "core/base/text.h"
#include "core/events/event_log.h"
#include "core/events/log_copy.h"

namespace cordon {
namespace {

constexpr size_t kMaxHints = 100;

// The model reads this, and must neither wait nor look for a way around.
constexpr char kUnattendedAdvice[] =
    "this run is unattended, so nobody can approve it. Do not retry or work "
    "around it: go on with the rest of the work, and tell the user at the end "
    "what was left undone";

// After an approval the file broker resolves the call afresh and decides it
// again, on the same thread. That is still one call, and gets one event.
thread_local std::optional<size_t> just_allowed;

size_t Fingerprint(const Request& request) {
  const Action& action = request.action;
  return absl::HashOf(action.pid, action.op, action.target,
                      request.verdict.rule.name());
}

class ApprovalService final : public Approver {
 public:
  ApprovalService(const RunInfo& run, const Rules& rules,
                  const ApprovalOptions& options, Terminal* terminal,
                  UniqueFd log_copy)
      : run_(run),
        dirs_(rules.files.dirs),
        options_(options),
        unattended_(rules.files.unattended.value),
        terminal_(terminal),
        log_(MakeSinks(rules, std::move(log_copy))),
        pending_requests_(
            dirs_, run, options.timeout,
            {.is_present = [this] { return IsAnybodyThere(); },
             .announce = [this](const Question& q) { Announce(q); },
             .if_absent =
                 unattended_ ? kUnattendedAdvice : "nobody could be asked"}) {}

  ~ApprovalService() override { Flush(); }

  Outcome TryDecide(const Request& request) override {
    const std::optional<size_t> answered = std::exchange(just_allowed, {});
    if (request.verdict.outcome != Outcome::kAsk) {
      return Conclude(request, {request.verdict.outcome, request.decider});
    }
    const std::optional<ApprovalResult> result =
        pending_requests_.Recall(request);
    if (!result) return Outcome::kAsk;
    if (result->outcome == Outcome::kAllow &&
        answered == Fingerprint(request)) {
      return Outcome::kAllow;
    }
    return Conclude(request, *result);
  }

  Outcome Ask(const Request& request, Waiter& waiter) override {
    if (request.verdict.outcome != Outcome::kAsk) return TryDecide(request);
    const std::optional<ApprovalResult> result =
        pending_requests_.Await(request, waiter);
    UpdateDesktop();
    if (!result) {
      if (request.is_outdated && request.is_outdated()) return Outcome::kAsk;
      log_.Append(MakeEvent(request, {.how = "the caller stopped waiting"}));
      return Outcome::kDeny;
    }
    if (result->outcome == Outcome::kAllow &&
        TargetKindOf(request.action.op) == TargetKind::kFile) {
      just_allowed = Fingerprint(request);
    }
    return Conclude(request, *result);
  }

  void Notify(const std::string& message) override {
    const std::lock_guard lock(notice_mutex_);
    const absl::Time now = absl::Now();
    SayCounts(now);
    if (limiter_.AdmitMessage(message, now)) SayLine(message);
  }

  void NotifyOnce(const std::string& message) override {
    const std::lock_guard lock(notice_mutex_);
    if (notified_once_.size() < kMaxHints &&
        notified_once_.insert(message).second) {
      SayLine(message);
    }
  }

  void Flush() override {
    log_.Flush();
    const std::lock_guard lock(notice_mutex_);
    SayCounts(absl::InfiniteFuture());
  }

 private:
  EventLog::Sinks MakeSinks(const Rules& rules, UniqueFd log_copy) {
    EventLog::Sinks sinks = {
        .path = LogPath(run_),
        .copy = std::move(log_copy),
        .complain = [this](const std::string& message) { Notify(message); }};
    if (rules.syslog.value) sinks.system_log.emplace("/dev/log");
    if (options_.trace) {
      sinks.trace = [this](const std::string& line) { SayLine(line); };
    }
    return sinks;
  }

  Event MakeEvent(const Request& request, const ApprovalResult& result) const {
    const Verdict& verdict = request.verdict;
    Event event = {.time = absl::Now(),
                   .run = run_.id,
                   .action = request.action,
                   .verdict = result.outcome,
                   .rule = verdict.rule.name(),
                   .source = Describe(verdict.source),
                   .decider = result.decider,
                   .reason = verdict.reason};
    if (!result.how.empty()) {
      absl::StrAppend(&event.reason, event.reason.empty() ? "" : "; ",
                      result.how);
    }
    if (result.outcome == Outcome::kDeny) event.remedy = verdict.remedy;
    return event;
  }

  Outcome Conclude(const Request& request, const ApprovalResult& result) {
    const Event event = MakeEvent(request, result);
    log_.Append(event);
    if (result.outcome == Outcome::kDeny &&
        request.verdict.reporting == Reporting::kNotify && SayRefusal(event) &&
        options_.on_refusal) {
      options_.on_refusal(request.action, request.verdict);
    }
    return result.outcome;
  }

  // False if the line was folded.
  bool SayRefusal(const Event& event) {
    const std::lock_guard lock(notice_mutex_);
    SayCounts(event.time);
    if (!limiter_.AdmitRefusal(event)) return false;
    SayLine(DescribeRefusal(event));
    return true;
  }

  void SayCounts(absl::Time now) {
    for (const std::string& line : limiter_.TakeCounts(now)) SayLine(line);
  }

  void SayLine(const std::string& message) {
    if (terminal_ == nullptr ||
        !terminal_->Print(absl::StrCat("cordon: ", Printable(message), "\n"))) {
      Say(message);
    }
  }

  bool MayUseTerminal() const {
    return terminal_ != nullptr && options_.ask_on_terminal &&
           options_.mode == ApproveMode::kAuto;
  }

  bool IsAnybodyThere() {
    if (unattended_) return false;
    if (options_.mode != ApproveMode::kAuto) {
      return options_.mode == ApproveMode::kRemote;
    }
    return (MayUseTerminal() && terminal_->CanAsk()) ||
           HasPresenceLock(WatchersPath(dirs_));
  }

  // Most runs never ask, and so never pay for a socket or these threads.
  void OpenForAnswers() {
    auto server = ControlServer::Start(dirs_, run_.id, pending_requests_);
    if (server.ok()) {
      server_ = *std::move(server);
    } else {
      Notify(absl::StrCat("questions cannot be answered from elsewhere: ",
                          server.status().message()));
    }
    if (MayUseTerminal()) prompter_.emplace(pending_requests_, *terminal_);
  }

  void UpdateDesktop() {
    const std::lock_guard lock(desktop_mutex_);
    desktop_.Show(pending_requests_.Pending());
  }

  void Announce(const Question& question) {
    std::call_once(opened_for_answers_, [this] { OpenForAnswers(); });
    log_.Flush();
    if (prompter_) prompter_->NoticeQuestion();
    UpdateDesktop();
    if (prompter_ && terminal_->CanAsk()) return;
    Notify(absl::StrCat(Headline(question), "; waiting for the user's answer (",
                        "`cordon watch`, or `cordon approve ", question.id,
                        "`)"));
  }

  const RunInfo& run_;
  const UserDirs& dirs_;
  const ApprovalOptions options_;
  const bool unattended_;
  Terminal* const terminal_;

  std::mutex notice_mutex_;
  NoticeLimiter limiter_;
  absl::flat_hash_set<std::string> notified_once_;
  EventLog log_;
  PendingRequests pending_requests_;

  std::once_flag opened_for_answers_;
  std::unique_ptr<ControlServer> server_;
  std::optional<Prompter> prompter_;
  std::mutex desktop_mutex_;
  DesktopNotifier desktop_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Approver>> OpenApprovalService(
    const RunInfo& run, const Rules& rules, const ApprovalOptions& options,
    Terminal* terminal) {
  UniqueFd log_copy;
  if (!options.log_file.empty()) {
    ASSIGN_OR_RETURN(log_copy, OpenLogCopy(options.log_file, rules.files));
  }
  return std::make_unique<ApprovalService>(run, rules, options, terminal,
                                           std::move(log_copy));
}

}  // namespace cordon
