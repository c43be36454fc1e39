#include "core/approval/notices.h"

#include "absl/strings/str_cat.h"
#include "core/approval/coverage.h"
#include "core/approval/question.h"
#include "core/base/text.h"

namespace cordon {
namespace {

constexpr absl::Duration kFoldingTime = absl::Seconds(10);
constexpr size_t kLinesOfAFlood = 8;
constexpr size_t kFileLinesOfAProcess = 3;
constexpr size_t kMessagesAtATime = 20;

}  // namespace

std::string DescribeRefusal(const Event& event) {
  std::string line =
      absl::StrCat("refused to ", DescribeAction(event.action), " (rule ",
                   event.rule, ", ", event.source, ")");
  if (!event.reason.empty()) absl::StrAppend(&line, ": ", event.reason);
  if (!event.remedy.empty()) {
    absl::StrAppend(&line, ". To allow it: ", event.remedy);
  }
  return line;
}

bool NoticeLimiter::AdmitRefusal(const Event& event) {
  const Action& action = event.action;
  Flood& flood = floods_.try_emplace({action.op, event.rule}, Flood{event.time})
                     .first->second;
  std::string target = DescribeTarget(action);
  size_t of_this_process = 0;
  for (const auto& [pid, shown_target] : flood.shown) {
    if (shown_target == target) return false;
    if (pid == action.pid) ++of_this_process;
  }
  if (flood.shown.size() >= kLinesOfAFlood ||
      (TargetKindOf(action.op) == TargetKind::kFile &&
       of_this_process >= kFileLinesOfAProcess)) {
    ++flood.left_out;
    return false;
  }
  flood.shown.emplace_back(action.pid, std::move(target));
  return true;
}

bool NoticeLimiter::AdmitMessage(const std::string& message, absl::Time now) {
  if (messages_.empty()) messages_began_ = now;
  if (messages_.size() < kMessagesAtATime) {
    return messages_.insert(message).second;
  }
  if (!messages_.contains(message)) ++messages_left_out_;
  return false;
}

std::vector<std::string> NoticeLimiter::TakeCounts(absl::Time now) {
  std::vector<std::string> lines;
  std::erase_if(floods_, [&](const auto& kind_and_flood) {
    const auto& [kind, flood] = kind_and_flood;
    if (now - flood.began < kFoldingTime) return false;
    if (flood.left_out > 0) {
      lines.push_back(absl::StrCat(
          "refused ",
          Counted(flood.left_out,
                  absl::StrCat("more ", Name(kind.first), " call")),
          " (rule ", kind.second, "); `cordon log --denied` lists them"));
    }
    return true;
  });
  if (now - messages_began_ >= kFoldingTime) {
    if (messages_left_out_ > 0) {
      lines.push_back("left out " + Counted(messages_left_out_, "more notice"));
    }
    messages_.clear();
    messages_left_out_ = 0;
  }
  return lines;
}

}  // namespace cordon
