// What deserves a look after a run or a task, and what to do next.

#ifndef CORDON_COMMANDS_HISTORY_REPORT_REPORT_H_
#define CORDON_COMMANDS_HISTORY_REPORT_REPORT_H_

#include <cstddef>
#include <string>
#include <vector>

#include "commands/history/read/span.h"
#include "commands/history/report/diff.h"
#include "core/base/status.h"

namespace cordon::journal {

struct ReportItem {
  std::string subject;  // A path, a host or a command, as it is: not Printable.
  std::string detail;   // In Cordon's own words.
  std::string remedy;   // Flags that would have allowed it.
  size_t count = 1;
};

struct ReportSection {
  std::string key;  // For programs: "deleted", "refused", "hosts"...
  std::string title;
  std::vector<ReportItem> items;
};

struct SpanReport {
  std::string title;    // Describe(span).
  std::string outcome;  // How long it took and how it ended.
  Tally tally;
  // Always the same ones, most urgent first. Any may be empty.
  std::vector<ReportSection> sections;
};

absl::StatusOr<SpanReport> MakeReport(const Span& span);

// A screenful, which is also Markdown.
std::string ReportAsText(const SpanReport& report);
std::string ReportAsJson(const Span& span, const SpanReport& report);

}  // namespace cordon::journal

#endif  // CORDON_COMMANDS_HISTORY_REPORT_REPORT_H_
