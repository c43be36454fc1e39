#include "core/approval/prompter.h"

#include <algorithm>
#include <chrono>
#include <deque>
#include <iterator>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "core/base/colour.h"
#include "core/base/text.h"
#include "core/base/wrap.h"

namespace cordon {
namespace {

// While the terminal is not to be had: the run is in the background, say.
constexpr std::chrono::milliseconds kPrompterRetry{100};

std::string Emphasised(absl::string_view text) {
  if (!ShouldUseColour()) return std::string(text);
  return absl::StrCat("\x1b[1;33m", text, "\x1b[0m");
}

class QuestionDialog final : public Dialog {
 public:
  QuestionDialog(PendingRequests& pending_requests, const Question& question,
                 const std::atomic<bool>& closing)
      : pending_requests_(pending_requests),
        question_(question),
        closing_(closing) {}

  std::string Opening(int rows, int columns) override {
    constexpr int kRowsOfThePrompt = 4;
    page_rows_ = std::max(rows - kRowsOfThePrompt, 1);
    for (const std::string& row :
         WrapToRows("cordon: " + Headline(question_), columns, "  ")) {
      unshown_.push_back(Emphasised(row));
    }
    std::vector<std::string> lines = DetailLines(question_);
    std::ranges::move(DescribeWiderKeys(question_), std::back_inserter(lines));
    for (const std::string& line : lines) {
      for (std::string& row : WrapToRows(line, columns, "            ")) {
        unshown_.push_back(std::move(row));
      }
    }
    return NextPage();
  }

  std::optional<std::string> OnLine(absl::string_view line) override {
    const std::string word =
        absl::AsciiStrToLower(absl::StripAsciiWhitespace(line));
    if (word == "m") return NextPage();
    const bool is_key = word.size() == 1 || word == "yes" || word == "no";
    const std::optional<Answer> answer =
        is_key ? AnswerOfKey(question_, word[0]) : std::nullopt;
    if (!answer) return Prompt();
    const absl::Status taken = pending_requests_.Reply(question_.id, *answer);
    if (taken.ok() || absl::IsNotFound(taken)) return std::nullopt;
    return absl::StrCat(Printable(taken.message()), "\n", Prompt());
  }

  void OnCancel() override {
    pending_requests_.Reply(question_.id, Answer::kNo).IgnoreError();
  }

  bool IsWanted() override {
    return !closing_ && pending_requests_.IsPending(question_.id);
  }

 private:
  std::string NextPage() {
    std::string page;
    for (int row = 0; row < page_rows_ && !unshown_.empty(); ++row) {
      absl::StrAppend(&page, unshown_.front(), "\n");
      unshown_.pop_front();
    }
    return page + Prompt();
  }

  std::string Prompt() const {
    const std::string more =
        unshown_.empty()
            ? ""
            : absl::StrCat("  (m shows ", Counted(unshown_.size(), "more line"),
                           ")\n");
    return absl::StrCat(more, Emphasised("Allow?"), " ",
                        DescribeKeys(question_), ", then Enter: ");
  }

  PendingRequests& pending_requests_;
  const Question& question_;
  const std::atomic<bool>& closing_;
  int page_rows_ = 1;
  std::deque<std::string> unshown_;
};

}  // namespace

Prompter::Prompter(PendingRequests& pending_requests, Terminal& terminal)
    : pending_requests_(pending_requests),
      terminal_(terminal),
      thread_([this] { AskInTurn(); }) {}

Prompter::~Prompter() {
  closing_ = true;
  NoticeQuestion();
  thread_.join();
}

void Prompter::NoticeQuestion() {
  const std::lock_guard lock(mutex_);
  noticed_ = true;
  changed_.notify_one();
}

void Prompter::AskInTurn() {
  while (!closing_) {
    const std::vector<Question> pending = pending_requests_.Pending();
    if (!pending.empty()) {
      QuestionDialog dialog(pending_requests_, pending.front(), closing_);
      terminal_.Ask(dialog);
      if (!dialog.IsWanted()) continue;
    }
    std::unique_lock lock(mutex_);
    const auto take_notice = [this] { return std::exchange(noticed_, false); };
    if (pending.empty()) {
      changed_.wait(lock, take_notice);
    } else {
      changed_.wait_for(lock, kPrompterRetry, take_notice);
    }
  }
}

}  // namespace cordon
