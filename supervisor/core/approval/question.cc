#include "core/approval/question.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/approval/coverage.h"
#include "core/base/enum_names.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/events/action_record.h"
#include "core/events/json_record.h"

namespace cordon {
namespace {

constexpr absl::string_view kAnswerNames[] = {
    "no", "once", "command", "folder", "similar", "run", "project"};

absl::string_view VerbOf(Op op) {
  switch (op) {
    case Op::kMetadata:
      return "change the metadata of";
    case Op::kConnect:
      return "connect to";
    case Op::kListen:
      return "listen on";
    case Op::kSyscall:
    case Op::kMcp:
      return "call";
    case Op::kShell:
      return "run";
    case Op::kSecret:
      return "use a secret at";
    case Op::kPush:
      return "push to";
    default:
      return Name(op);
  }
}

bool IsWider(Answer answer) {
  return answer > Answer::kOnce && answer < Answer::kRun;
}

// Of `rm` with a thousand operands, the start is enough. A tool call's
// arguments are what is being judged, so they are never cut.
std::string CommandToShow(const Question& question) {
  constexpr size_t kMaxBytes = 200;
  const std::string& command = question.impact.command_line;
  if (command.size() <= kMaxBytes ||
      TargetKindOf(question.action.op) == TargetKind::kCall) {
    return command;
  }
  return absl::StrCat(command.substr(0, kMaxBytes), "... (",
                      Counted(command.size() - kMaxBytes, "more byte"), ")");
}

}  // namespace

absl::string_view Name(Answer answer) {
  return kAnswerNames[static_cast<int>(answer)];
}

std::optional<Answer> AnswerNamed(absl::string_view name) {
  return EnumNamed<Answer>(kAnswerNames, name);
}

absl::Status NoSuchQuestion(absl::string_view id) {
  return absl::NotFoundError(absl::StrCat(
      "no question ", id, " is open; `cordon pending` lists those that are"));
}

void AppendJsonLine(std::string& out, const Question& question) {
  RecordWriter record(out, kQuestionVersion);
  record.Text("id", question.id)
      .Text("run", question.run)
      .Text("workspace", question.workspace)
      .Text("task", question.task);
  WriteAction(record, question.action);
  record.Text("rule", question.rule)
      .Text("source", question.source)
      .Text("reason", question.reason)
      .Text("command", question.impact.command_line)
      .Text("extent", question.impact.extent)
      .Text("covers", question.covers)
      .Text("covers_command", question.covers_command)
      .Text("covers_folder", question.covers_folder)
      .Text("covers_similar", question.covers_similar)
      .Text("summary", question.impact.summary)
      .Text("diff", question.impact.diff)
      .Text("widest_scope", Name(question.widest))
      .Time("asked", question.asked)
      .Time("deadline", question.deadline)
      .End();
}

std::string DescribeAction(const Action& action) {
  return absl::StrCat(VerbOf(action.op), " ", DescribeTarget(action));
}

std::string Headline(const Question& question) {
  const Action& action = question.action;
  return Printable(
      absl::StrCat(action.exe.empty() ? "a program" : Basename(action.exe),
                   " wants to ", DescribeAction(action)));
}

std::vector<std::string> DetailLines(const Question& question) {
  std::vector<std::string> lines;
  const auto add = [&lines](absl::string_view label, absl::string_view value) {
    if (value.empty()) return;
    lines.push_back(Printable(absl::StrFormat("  %-9s %s", label, value)));
  };
  if (question.covers != DescribeTarget(question.action)) {
    add("covers", question.covers);
  }
  add("affects", question.impact.summary);
  add("rule",
      absl::StrCat(question.rule, " (", question.source, ")",
                   question.reason.empty() ? "" : ": ", question.reason));
  if (!question.action.exe.empty()) {
    add("program",
        absl::StrCat(question.action.exe, ", pid ", question.action.pid));
  }
  add("command", CommandToShow(question));
  if (question.impact.diff.empty()) return lines;
  for (const absl::string_view line :
       absl::StrSplit(absl::StripSuffix(question.impact.diff, "\n"), '\n')) {
    // The bar keeps a file's text from passing for Cordon's.
    lines.push_back("  | " +
                    Printable(absl::StrReplaceAll(line, {{"\t", "    "}})));
  }
  return lines;
}

std::vector<AnswerChoice> ChoicesOf(const Question& question) {
  const bool for_task = !question.task.empty();
  const std::string duration =
      for_task ? ", in every run of this task, for 7 days" : ", for this run";
  std::vector<AnswerChoice> choices;
  const auto offer = [&](Answer answer, char key, const char* label,
                         const std::string& covers, absl::string_view when) {
    if (answer > question.widest || (IsWider(answer) && covers.empty())) return;
    choices.push_back({answer, key, label, absl::StrCat(covers, when)});
  };
  offer(Answer::kOnce, 'y', "once", question.covers, ", this time");
  offer(Answer::kCommand, 'c', "this command", question.covers_command, "");
  offer(Answer::kFolder, 'f', "this folder", question.covers_folder, duration);
  offer(Answer::kSimilar, 'l', "files like this", question.covers_similar,
        duration);
  offer(Answer::kRun, 'r', for_task ? "this task (7 days)" : "this run",
        question.covers, duration);
  offer(Answer::kProject, 'a', "always in this project", question.covers,
        ", in every run in this project, until you revoke it");
  offer(Answer::kNo, 'n', "no", "", "nothing");
  return choices;
}

std::string DescribeKeys(const Question& question) {
  std::string text;
  for (const AnswerChoice& choice : ChoicesOf(question)) {
    if (IsWider(choice.answer)) continue;
    absl::StrAppendFormat(&text, "%s%c %s", text.empty() ? "" : ", ",
                          choice.key, choice.label);
  }
  return text;
}

std::vector<std::string> DescribeWiderKeys(const Question& question) {
  std::vector<std::string> lines;
  for (const AnswerChoice& choice : ChoicesOf(question)) {
    if (!IsWider(choice.answer)) continue;
    lines.push_back(Printable(
        absl::StrFormat("  %c allows  %s", choice.key, choice.meaning)));
  }
  return lines;
}

std::optional<Answer> AnswerOfKey(const Question& question, char key) {
  for (const AnswerChoice& choice : ChoicesOf(question)) {
    if (choice.key == key) return choice.answer;
  }
  return std::nullopt;
}

}  // namespace cordon
