#ifndef CORDON_CORE_APPROVAL_QUESTION_H_
#define CORDON_CORE_APPROVAL_QUESTION_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "core/approval/approver.h"
#include "core/base/status.h"
#include "core/events/event.h"

namespace cordon {

// Shortest-lived first.
enum class Answer {
  kNo,
  kOnce,     // What the question covers, for the processes that wait.
  kCommand,  // Any file under the same rule, for those processes.
  kFolder,   // The target's folder, for as long as kRun.
  kSimilar,  // Files with the target's extension, for as long as kRun.
  kRun,  // What the question covers, for the run, or its task if it has one.
  kProject,  // The same, for every run in the workspace.
};

absl::string_view Name(Answer answer);  // "no", "once", "command", ...
std::optional<Answer> AnswerNamed(absl::string_view name);

inline constexpr int kQuestionVersion = 1;

// A held call, as shown to whoever may answer.
struct Question {
  std::string id;  // The run's short id, "-" and a number.
  std::string run;
  std::string workspace;
  std::string task;  // Set if an answer for the run holds for its whole task.
  Action action;
  std::string rule;
  std::string source;
  std::string reason;
  Impact impact;
  std::string covers;  // What an approval opens, in words.
  // Likewise for kCommand, kFolder and kSimilar. Empty if that is not offered.
  std::string covers_command;
  std::string covers_folder;
  std::string covers_similar;
  // What a team's rule asks about cannot be allowed for good.
  Answer widest = Answer::kProject;
  absl::Time asked;
  absl::Time deadline;
};

// The error for an answer that comes too late, or has the wrong id.
absl::Status NoSuchQuestion(absl::string_view id);

// Appends one JSON object and a newline.
void AppendJsonLine(std::string& out, const Question& question);

// "delete /a", "connect to example.com:443". Not yet Printable.
std::string DescribeAction(const Action& action);

// These are Printable. The headline is "rm wants to delete /a".
std::string Headline(const Question& question);
std::vector<std::string> DetailLines(const Question& question);

// An answer that a question takes. The terminal, `watch`, `pending` and the
// dashboard all show these, so a scope has the same meaning everywhere.
struct AnswerChoice {
  Answer answer;
  char key;
  std::string label;    // "this run"
  std::string meaning;  // What it allows, and for how long. Not yet Printable.
};

std::vector<AnswerChoice> ChoicesOf(const Question& question);

// "y once, r this run, a always in this project, n no"
std::string DescribeKeys(const Question& question);
// A Printable line for each key that allows more than the question covers.
std::vector<std::string> DescribeWiderKeys(const Question& question);
std::optional<Answer> AnswerOfKey(const Question& question, char key);

}  // namespace cordon

#endif  // CORDON_CORE_APPROVAL_QUESTION_H_
