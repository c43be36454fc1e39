#include <cstdio>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/time/time.h"
#include "cli/commands.h"
#include "cli/history/history_options.h"
#include "commands/history/report/report.h"
#include "commands/history/retention.h"
#include "config/trust/trust_prompt.h"
#include "core/base/text.h"

namespace cordon::cli {
namespace {

class ReportCommand : public Command {
 public:
  std::vector<Argument> Arguments() override {
    return options_.Arguments({{"--json", &json_, "Print it whole, as JSON."}});
  }

  absl::StatusOr<int> Run() override {
    ASSIGN_OR_RETURN(const journal::Span span, options_.SpanOrLatestWork());
    ASSIGN_OR_RETURN(const journal::SpanReport report, MakeReport(span));
    std::fputs(
        (json_ ? ReportAsJson(span, report) : ReportAsText(report)).c_str(),
        stdout);
    return 0;
  }

 private:
  SpanOptions options_{"--since", SpanOptions::Paths::kNone};
  bool json_ = false;
};

class GcCommand : public Command {
 public:
  std::vector<Argument> Arguments() override {
    return {{"--older-than", &days_, "Remove older runs. Default: 30.", "DAYS"},
            {"--max-size", &megabytes_,
             "Free space until the store is no larger. Default: 5120.", "MIB"},
            {"-f,--force", &force_,
             "Remove the only copies of files from the last week without "
             "asking, and for --max-size too."},
            {"--all", &all_, "Remove every run that has ended."},
            {"-n,--dry-run", &dry_run_, "Only say what would be freed."}};
  }

  absl::StatusOr<int> Run() override {
    if (days_.value_or(0) < 0 || megabytes_.value_or(0) < 0) {
      return absl::InvalidArgumentError("a limit cannot be negative");
    }
    journal::Retention retention;
    if (days_) retention.max_age = *days_ * absl::Hours(24);
    if (megabytes_) {
      retention.max_bytes = static_cast<uint64_t>(*megabytes_) << 20;
    }
    if (force_) retention.protected_age = absl::ZeroDuration();
    if (all_) retention.max_age = absl::ZeroDuration();
    ASSIGN_OR_RETURN(const UserDirs dirs, FindUserDirs());
    ASSIGN_OR_RETURN(
        journal::Collected result,
        CollectGarbage(dirs, retention, journal::Collecting::kDryRun));
    RETURN_IF_ERROR(WarnOfOnlyCopies(result.removed_recent_runs));
    if (!dry_run_) {
      ASSIGN_OR_RETURN(result, CollectGarbage(dirs, retention,
                                              journal::Collecting::kForReal));
    }
    constexpr double kMebibyte = 1 << 20;
    PrintHistoryLine(absl::StrFormat(
        "%s %s (%.1f MiB), leaving %d (%.1f MiB)",
        dry_run_ ? "would remove" : "removed",
        Counted(result.removed_runs, "run"), result.removed_bytes / kMebibyte,
        result.remaining_runs, result.remaining_bytes / kMebibyte));
    if (result.remaining_bytes > retention.max_bytes && !force_) {
      PrintHistoryLine(
          "that is more than the limit, because recent runs hold the only "
          "copies "
          "of files that they changed; --force removes those too");
    }
    return 0;
  }

 private:
  absl::Status WarnOfOnlyCopies(size_t runs) const {
    if (runs == 0) return absl::OkStatus();
    PrintHistoryLine(absl::StrCat(Counted(runs, "run"), " of the last week ",
                                  dry_run_ ? "would" : "will",
                                  " take the only copies of files along"));
    std::fflush(stdout);
    const bool asks = !dry_run_ && !force_ && config::CanAskOnTerminal();
    return !asks || config::AskYesOrNo("Go on?").value_or(false)
               ? absl::OkStatus()
               : absl::CancelledError("nothing was removed");
  }

  bool force_ = false;
  std::optional<int> days_;
  std::optional<int> megabytes_;
  bool all_ = false;
  bool dry_run_ = false;
};

}  // namespace

void AddHistoryCommands(CommandTable& table) {
  table.push_back({"report",
                   "Say what deserves a look after a run or a task.",
                   {"cordon report", "cordon report --task last --json"},
                   Make<ReportCommand>});
  table.push_back(RunsCommandInfo());
  table.push_back(DiffCommandInfo());
  table.push_back(UndoCommandInfo());
  table.push_back(CheckpointCommandInfo());
  table.push_back(CheckpointsCommandInfo());
  table.push_back(
      {"gc",
       "Remove old runs, with their logs and the old contents of files.",
       {"cordon gc", "cordon gc --older-than 7 --dry-run"},
       Make<GcCommand>});
}

}  // namespace cordon::cli
