#include "agents/hooks/hook.h"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "agents/approval_session.h"
#include "agents/hooks/conversation.h"
#include "agents/hooks/edit_result.h"
#include "agents/hooks/file_tools.h"
#include "agents/hooks/hook_reply.h"
#include "agents/hooks/read_glob.h"
#include "agents/hooks/surroundings.h"
#include "agents/hooks/tool_call.h"
#include "agents/install/install.h"
#include "agents/shell/agent_shell.h"
#include "agents/shell/shell_order.h"
#include "config/load.h"
#include "core/approval/question.h"
#include "core/base/files.h"
#include "core/base/installation.h"
#include "core/base/nesting.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/journal/checkpoints.h"
#include "core/policy/files/agent_settings.h"
#include "core/policy/rule_id.h"
#include "modes/decide/decide.h"

namespace cordon::agents {
namespace {

void ExitBlocked(int /*signal*/) {
  constexpr char kMessage[] =
      "cordon: the hook failed, so the call is blocked\n";
  [[maybe_unused]] const ssize_t written =
      write(STDERR_FILENO, kMessage, sizeof kMessage - 1);
  _exit(kExitBlocked);
}

std::string TaskOf(const ToolCall& call) {
  constexpr size_t kMaxIdBytes = 100;
  if (call.conversation.empty()) return "";
  std::string id = call.conversation.substr(0, kMaxIdBytes);
  std::replace_if(id.begin(), id.end(), std::not_fn(absl::ascii_isalnum), '-');
  return absl::StrCat(Name(call.caller), "-", id);
}

// Names a tool call in the events before and after it.
std::string EditKey(const ToolCall& call) {
  if (!call.id.empty()) return call.id;
  std::string key = call.tool;
  for (const Intent& intent : call.intents)
    absl::StrAppend(&key, "\n", intent.target);
  return key;
}

bool IsStricter(const Request& a, const Request& b) {
  return a.verdict.outcome > b.verdict.outcome;
}

// One call, from its intents to its answer.
class CallJudge {
 public:
  CallJudge(Agent installed_for, const ToolCall& call, Rules rules,
            const std::string& project)
      : installed_for_(installed_for),
        call_(call),
        rules_(std::move(rules)),
        task_(TaskOf(call)),
        conversation_(rules_.files.dirs, task_),
        directory_(
            ExpandPath(call.directory, project, rules_.files.dirs.home)) {}

  absl::StatusOr<HookAnswer> Answer() {
    const Effect effect = call_.intents[0].effect;
    if (effect == Effect::kShell) return AnswerCommand();
    return effect == Effect::kMcp || effect == Effect::kFetch ? AnswerRemote()
                                                              : AnswerFiles();
  }

 private:
  absl::StatusOr<HookAnswer> AnswerCommand();
  absl::StatusOr<ShellOrder> PrepareOrder() const;
  absl::StatusOr<HookAnswer> AnswerRemote();
  absl::StatusOr<HookAnswer> AnswerFiles();
  absl::StatusOr<std::vector<Request>> JudgeFiles(FileToolJudge& judge) const;
  bool ChangesNoCode(const std::string& path) const;
  std::string Label() const;
  absl::Status OpenApprovalSession();
  absl::StatusOr<HookAnswer> Resolve(std::vector<Request> requests);

  const Agent installed_for_;
  const ToolCall& call_;
  Rules rules_;
  const std::string task_;
  const Conversation conversation_;
  const std::string directory_;
  std::unique_ptr<ApprovalSession> approvals_;  // Most calls need none.
  bool prompts_ = false;
};

// The agent's command, or its tool and what that acts on.
std::string CallJudge::Label() const {
  const Intent& first = call_.intents[0];
  if (first.effect == Effect::kShell) return first.target;
  const std::string& workspace = rules_.files.workspace;
  const bool inside =
      IsWithin(first.target, workspace) && first.target != workspace;
  const bool more = absl::c_any_of(call_.intents, [&](const Intent& other) {
    return other.target != first.target;
  });
  return absl::StrCat(
      call_.tool.empty() ? "Read" : call_.tool, " ",
      inside ? RelativePath(first.target, workspace) : first.target,
      more ? " and more" : "");
}

absl::Status CallJudge::OpenApprovalSession() {
  if (approvals_) return absl::OkStatus();
  // The agent's prompt would wait, which an unattended run never does.
  prompts_ =
      !rules_.files.unattended.value && WouldPrompt(installed_for_, call_);
  const std::string agent(Name(call_.caller));
  // In remote mode, TryDecide leaves open whatever no rule or grant answers.
  ASSIGN_OR_RETURN(approvals_, ApprovalSession::Open(
                                   rules_, agent,
                                   {.command = {agent},
                                    .label = Label(),
                                    .task = task_,
                                    .agent = agent,
                                    .task_title = conversation_.Title()},
                                   {.mode = prompts_ ? ApproveMode::kRemote
                                                     : ApproveMode::kAuto}));
  return absl::OkStatus();
}

// Logs the requests, and has those that need it approved: in the agent's own
// prompt if it would show one, else by whoever is watching.
absl::StatusOr<HookAnswer> CallJudge::Resolve(std::vector<Request> requests) {
  RETURN_IF_ERROR(OpenApprovalSession());
  // Nobody is asked, and nothing logged as allowed, in a call that is refused.
  std::stable_sort(requests.begin(), requests.end(), IsStricter);
  std::vector<std::string> questions;
  for (const Request& request : requests) {
    Outcome outcome = approvals_->TryDecide(request);
    if (outcome == Outcome::kAsk && !prompts_) {
      outcome = approvals_->Allows(request, [] { return true; })
                    ? Outcome::kAllow
                    : Outcome::kDeny;
    }
    if (outcome == Outcome::kDeny) {
      return HookAnswer{Outcome::kDeny, ExplainRefusal(request)};
    }
    if (outcome == Outcome::kAsk) {
      questions.push_back(absl::StrCat(DescribeAction(request.action),
                                       " (rule ", request.verdict.rule.name(),
                                       "): ", request.verdict.reason));
    }
  }
  if (questions.empty()) return HookAnswer{Outcome::kAllow};
  return HookAnswer{Outcome::kAsk, "cordon: it takes the user's approval to " +
                                       absl::StrJoin(questions, "; ")};
}

absl::StatusOr<ShellOrder> CallJudge::PrepareOrder() const {
  ASSIGN_OR_RETURN(ShellOrder order, ReadOrder(call_.intents[0].target));
  order.agent = call_.caller;
  order.task = task_;
  order.workspace = rules_.files.workspace;
  const std::string& home = rules_.files.dirs.home;
  for (Grant& grant : order.grants) {
    if (grant.flag == "--allow-domain") continue;
    // The person must see the place that will be opened.
    grant.value = CanonicalPath(ExpandPath(grant.value, directory_, home));
    if (IsWithin(home, grant.value)) {
      return absl::InvalidArgumentError(absl::StrCat(
          grant.value, " is too wide to ask for; name the file or its folder"));
    }
  }
  return order;
}

absl::StatusOr<HookAnswer> CallJudge::AnswerCommand() {
  ASSIGN_OR_RETURN(ShellOrder order, PrepareOrder());
  ASSIGN_OR_RETURN(const std::string cordon, OwnExecutable());
  const bool can_rewrite = call_.event == HookEvent::kBeforeTool;
  if (!can_rewrite && call_.intents[0].target != ToCommandLine(order, cordon)) {
    // No earlier event put it under Cordon, so it would run with no protection.
    return Resolve({JudgeUnconfined(rules_, call_.intents[0].target, task_)});
  }

  const Request request = JudgeOrder(rules_, order, directory_);

  // Cursor can ask at its next event. The order fails without that approval.
  const bool asks_later = request.verdict.outcome == Outcome::kAsk &&
                          can_rewrite && installed_for_ == Agent::kCursor;
  HookAnswer answer = {Outcome::kAllow};
  if (request.verdict.outcome != Outcome::kAllow && !asks_later) {
    ASSIGN_OR_RETURN(answer, Resolve({request}));
    if (answer.outcome == Outcome::kDeny) return answer;
    RETURN_IF_ERROR(IssueTicket(rules_.files.dirs, order));
  }
  if (can_rewrite) answer.command = ToCommandLine(order, cordon);
  return answer;
}

absl::StatusOr<HookAnswer> CallJudge::AnswerRemote() {
  std::vector<Request> requests;
  for (const Intent& intent : call_.intents) {
    modes::Call call = {modes::CallKind::kFetch, intent.target};
    if (intent.effect == Effect::kMcp) {
      call.kind = modes::CallKind::kMcp;
      // Cursor sends the arguments' JSON inside a string.
      call.details = call_.input.is_string() ? call_.input.String()
                                             : std::string(call_.input.text());
    }
    requests.push_back(
        ToQuestion(call, modes::Decide(rules_, call, {.task = task_})));
  }
  return Resolve(requests);
}

// For a file that is judged by its keys.
bool CallJudge::ChangesNoCode(const std::string& path) const {
  if (!IsMixedAgentSettings(rules_.files, path)) return false;
  const std::string before = ReadFile(path, kMaxSettingsBytes).value_or("");
  const std::vector<std::string> results = PossibleResults(call_.input, before);
  return !results.empty() &&
         absl::c_all_of(results, [&](const std::string& after) {
           return AgentSettingsChangeIsHarmless(rules_.files, path, before,
                                                after);
         });
}

absl::StatusOr<std::vector<Request>> CallJudge::JudgeFiles(
    FileToolJudge& judge) const {
  std::vector<Intent> intents;
  for (const Intent& intent : call_.intents) {
    if (intent.effect != Effect::kReadGlob) {
      intents.push_back(intent);
      continue;
    }
    intents.push_back({Effect::kRead, intent.target});
    ASSIGN_OR_RETURN(const std::vector<std::string> files,
                     ExpandReadGlob(intent.target, directory_));
    for (const std::string& file : files)
      intents.push_back({Effect::kRead, file});
  }
  std::vector<Request> requests;
  for (const Intent& intent : intents) {
    ASSIGN_OR_RETURN(std::vector<Request> more, judge.Judge(intent));
    for (Request& request : more) {
      // An approval in the agent's prompt is too easily given for a hidden
      // file.
      Verdict& verdict = request.verdict;
      if (verdict.outcome == Outcome::kAsk &&
          IsBy(verdict, FileRuleId::kHidden)) {
        verdict.outcome = Outcome::kDeny;
      } else if (verdict.outcome == Outcome::kAsk &&
                 intent.effect == Effect::kWrite &&
                 IsBy(verdict, FileRuleId::kProtected) &&
                 ChangesNoCode(request.action.target)) {
        verdict = {Outcome::kAllow, "harmless-settings"};
      }
      requests.push_back(std::move(request));
    }
  }
  return requests;
}

absl::StatusOr<HookAnswer> CallJudge::AnswerFiles() {
  FileRules& files = rules_.files;
  for (const BuiltinNode& path : HookFacts(call_.caller)["notes"]) {
    files.agent_state.push_back(
        {CanonicalPath(ExpandPath(path.text(), "/", files.dirs.home))});
  }
  FileToolJudge judge(files, task_, directory_);
  ASSIGN_OR_RETURN(std::vector<Request> requests, JudgeFiles(judge));
  const Outcome strictest =
      std::min_element(requests.begin(), requests.end(), IsStricter)
          ->verdict.outcome;
  // As in a run, reads are logged only when they are refused.
  if (strictest == Outcome::kAllow && requests[0].action.op == Op::kRead)
    return HookAnswer();
  if (strictest == Outcome::kDeny) return Resolve(requests);

  RETURN_IF_ERROR(OpenApprovalSession());
  const absl::Status kept = judge.KeepOldBytes(approvals_->run());
  if (!kept.ok()) {
    requests.push_back({.action = requests[0].action,
                        .verdict = {Outcome::kAsk, "journal", Source(),
                                    absl::StrCat("it could not be undone: ",
                                                 kept.message())}});
  }
  ASSIGN_OR_RETURN(HookAnswer answer, Resolve(requests));
  std::vector<std::string> paths;
  paths.reserve(requests.size());
  for (const Request& request : requests)
    paths.push_back(request.action.target);
  RETURN_IF_ERROR(
      conversation_.BeginEdit(EditKey(call_), approvals_->run().id, paths));
  RETURN_IF_ERROR(answer.outcome == Outcome::kDeny
                      ? conversation_.EndEdit(EditKey(call_))
                      : judge.ExpectFiles());
  // Whether an edit is shown to the user first is for the agent's settings.
  if (strictest == Outcome::kAllow && kept.ok()) answer.outcome.reset();
  return answer;
}

// Whether the caller runs a hook of its own beside this one, which it found in
// another agent's settings.
bool IsSecondHook(Agent installed_for, const ToolCall& call,
                  const std::string& home, const std::string& project) {
  return call.caller != installed_for &&
         (IsHookedBy(call.caller, UserSettingsPath(call.caller, home)) ||
          IsHookedBy(call.caller, ProjectSettingsPath(call.caller, project)));
}

// Closes an edit's record, or adds the checkpoint of a prompt.
absl::Status KeepRecords(const ToolCall& call) {
  const std::string summary = SummarizePrompt(call.prompt);
  if (IsInsideRun()) {
    return call.event == HookEvent::kPrompt
               ? journal::RequestCheckpoint(summary)
               : absl::OkStatus();
  }
  ASSIGN_OR_RETURN(const UserDirs dirs, FindUserDirs());
  const std::string task = TaskOf(call);
  const Conversation conversation(dirs, task);
  if (call.event == HookEvent::kAfterTool) {
    ForgetExpectedFiles(dirs, task);
    return conversation.EndEdit(EditKey(call), call.input);
  }

  conversation.EndUnmadeEdits();
  ASSIGN_OR_RETURN(const std::string project, OpenedFolder(call));
  ASSIGN_OR_RETURN(const std::string workspace,
                   config::FindWorkspace("", project, dirs.home));
  RETURN_IF_ERROR(
      journal::AddCheckpoint(dirs, workspace,
                             {.label = summary,
                              .source = journal::Checkpoint::Source::kPrompt,
                              .task = task})
          .status());
  return task.empty() ? absl::OkStatus() : conversation.NotePrompt(summary);
}

}  // namespace

void BlockOnAnyFailure() {
  for (const int signal : {SIGABRT, SIGALRM, SIGBUS, SIGFPE, SIGHUP, SIGILL,
                           SIGINT, SIGPIPE, SIGSEGV, SIGTERM}) {
    std::signal(signal, ExitBlocked);
  }
  constexpr int kMarginSeconds = 30;
  alarm(kHookTimeoutSeconds - kMarginSeconds);
}

absl::StatusOr<std::string> AnswerHook(Agent agent, absl::string_view input) {
  ASSIGN_OR_RETURN(const ToolCall call, ParseToolCall(agent, input));
  if (!NeedsVerdict(call.event)) {
    if (const absl::Status kept = KeepRecords(call); !kept.ok())
      Say(kept.message());
    return FormatReply(agent, call, {});
  }
  // A run judges all that a launched agent does, except what an MCP tool means.
  if (call.intents.empty() ||
      (call.intents[0].effect != Effect::kMcp && IsInsideRun()))
    return FormatReply(agent, call, {});

  ASSIGN_OR_RETURN(const std::string project, OpenedFolder(call));
  ASSIGN_OR_RETURN(config::Loaded loaded, config::Load({}, project));
  if (IsSecondHook(agent, call, loaded.rules.files.dirs.home, project)) {
    return FormatReply(agent, call, {});
  }
  ASSIGN_OR_RETURN(
      HookAnswer answer,
      CallJudge(agent, call, std::move(loaded.rules), project).Answer());
  // An `allow` would skip the agent's own rule against changes while it plans.
  if (call.mode == PermissionMode::kPlans && call.caller == Agent::kClaude &&
      answer.outcome == Outcome::kAllow) {
    answer.outcome.reset();
  }
  return FormatReply(agent, call, answer);
}

}  // namespace cordon::agents
