#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "commands/history/report/report.h"
#include "core/base/text.h"

namespace cordon::journal {
namespace {

constexpr size_t kItemsShown = 5;
constexpr size_t kNamesInOneLine = 8;

// `text` as a Markdown code span, in which nothing has a meaning.
std::string AsCode(absl::string_view text) {
  const std::string shown = Printable(text);
  std::string fence = "`";
  while (shown.find(fence) != std::string::npos) fence += '`';
  const char* pad = fence.size() > 1 ? " " : "";
  return absl::StrCat(fence, pad, shown, pad, fence);
}

std::string LineOf(const ReportItem& item) {
  std::string line = AsCode(item.subject);
  if (item.count > 1) absl::StrAppend(&line, " (", item.count, ")");
  if (!item.detail.empty())
    absl::StrAppend(&line, ": ", Printable(item.detail));
  if (!item.remedy.empty()) {
    absl::StrAppend(&line, "; to allow it, ", AsCode(item.remedy));
  }
  return line;
}

void AppendSection(const ReportSection& section, std::string& out) {
  const bool is_one_line = section.key == "hosts" || section.key == "secrets";
  const size_t shown = std::min(section.items.size(),
                                is_one_line ? kNamesInOneLine : kItemsShown);
  std::vector<std::string> lines;
  for (size_t i = 0; i < shown; ++i) lines.push_back(LineOf(section.items[i]));
  if (shown < section.items.size()) {
    lines.push_back(absl::StrCat("and ", section.items.size() - shown,
                                 " more, which --json lists"));
  }
  absl::StrAppend(&out, "\n**", section.title, "**\n- ",
                  absl::StrJoin(lines, is_one_line ? ", " : "\n- "), "\n");
}

void AppendField(std::string& out, absl::string_view key,
                 absl::string_view value) {
  absl::StrAppend(&out, "\"", key, "\":");
  AppendJsonString(out, value);
  out += ',';
}

}  // namespace

std::string ReportAsText(const SpanReport& report) {
  std::string out =
      absl::StrCat("### Cordon: ", AsCode(report.title), "\n", report.outcome,
                   ". Files: ", report.tally.Describe(), ".\n");
  for (const ReportSection& section : report.sections) {
    if (!section.items.empty()) AppendSection(section, out);
  }
  return out;
}

std::string ReportAsJson(const Span& span, const SpanReport& report) {
  constexpr absl::string_view kKinds[] = {"run", "task", "since"};
  std::string out = "{\"v\":1,";
  AppendField(out, kKinds[static_cast<int>(span.kind)], span.id);
  AppendField(out, "workspace", span.workspace);
  AppendField(out, "title", report.title);
  AppendField(out, "outcome", report.outcome);
  const Tally& tally = report.tally;
  absl::StrAppend(&out, "\"runs\":", span.runs.size(),
                  ",\"files\":{\"created\":", tally.created,
                  ",\"modified\":", tally.modified,
                  ",\"deleted\":", tally.deleted, ",\"moved\":", tally.moved,
                  ",\"in_git\":", tally.in_git,
                  ",\"in_output\":", tally.in_output, "}");
  for (const ReportSection& section : report.sections) {
    absl::StrAppend(&out, ",\n\"", section.key, "\":[");
    for (const ReportItem& item : section.items) {
      out += &item == &section.items.front() ? "\n{" : ",\n{";
      AppendField(out, "subject", item.subject);
      if (!item.detail.empty()) AppendField(out, "detail", item.detail);
      if (!item.remedy.empty()) AppendField(out, "remedy", item.remedy);
      absl::StrAppend(&out, "\"count\":", item.count, "}");
    }
    out += "]";
  }
  return out + "}\n";
}

}  // namespace cordon::journal
