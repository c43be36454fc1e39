#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "cli/history/history_options.h"
#include "commands/history/report/diff.h"
#include "core/base/text.h"
#include "core/events/json_record.h"

namespace cordon::cli {
namespace {

using journal::FileDiff;

// Of the user's own files in build folders. `npm ci` replaces thousands.
constexpr size_t kMaxListedInOutput = 20;

std::string DiffSummaryLine(const FileDiff& diff,
                            const std::string& workspace) {
  const journal::Entry& shown =
      diff.after().exists() ? diff.after() : diff.before();
  std::string line = absl::StrFormat("  %-9s", KindName(diff.kind));
  if (!diff.moved_from.empty()) {
    absl::StrAppend(&line, journal::ShownPath(diff.moved_from, workspace),
                    " -> ");
  }
  absl::StrAppend(&line, journal::ShownPath(diff.path(), workspace),
                  shown.info.is_directory() ? "/" : "");
  const mode_t before = diff.before().info.mode;
  const mode_t after = diff.after().info.mode;
  if (before != after && (before & S_IFMT) == (after & S_IFMT)) {
    absl::StrAppendFormat(&line, " (mode %o to %o)", before & ALLPERMS,
                          after & ALLPERMS);
  }
  if (diff.includes_users_edit()) {
    line += " (with an edit that somebody else made between the runs)";
  }
  return line;
}

absl::string_view PatchLineColour(absl::string_view line, size_t number) {
  if (number < 2) return "1";
  if (absl::StartsWith(line, "@")) return "36";
  if (absl::StartsWith(line, "-")) return "31";
  return absl::StartsWith(line, "+") ? "32" : "0";
}

std::string PatchForTerminal(absl::string_view patch) {
  const bool coloured = GetEnv("NO_COLOR").empty() && GetEnv("TERM") != "dumb";
  std::string out;
  size_t number = 0;
  for (const absl::string_view line :
       absl::StrSplit(patch, '\n', absl::SkipEmpty())) {
    const std::string text =
        absl::StrJoin(absl::StrSplit(absl::StripSuffix(line, "\r"), '\t'), "\t",
                      [](std::string* to, absl::string_view part) {
                        *to += Printable(part);
                      });
    if (coloured) {
      absl::StrAppend(&out, "\x1b[", PatchLineColour(line, number++), "m", text,
                      "\x1b[0m\n");
    } else {
      absl::StrAppend(&out, text, "\n");
    }
  }
  return out;
}

void PrintDiffsAsJson(const std::vector<FileDiff>& diffs) {
  std::string out = "[\n";
  for (const FileDiff& diff : diffs) {
    if (&diff != &diffs.front()) out.insert(out.size() - 1, ",");
    RecordWriter(out, 1)
        .Text("path", diff.path())
        .Text("change", KindName(diff.kind))
        .TextIfAny("from", diff.moved_from)
        .End();
  }
  std::puts((out + "]").c_str());
}

class DiffCommand : public Command {
 public:
  std::vector<Argument> Arguments() override {
    return options_.Arguments(
        {{"--stat", &stat_, "Print only the summary."},
         {"--json", &json_, "Print the summary as JSON."}});
  }

  absl::StatusOr<int> Run() override {
    ASSIGN_OR_RETURN(const journal::Span span, options_.SpanOrLatestRun());
    ASSIGN_OR_RETURN(const std::vector<std::string> paths,
                     options_.ChosenPaths(span));
    ASSIGN_OR_RETURN(journal::Diff diff, journal::Diff::Of(span));
    std::vector<FileDiff> files =
        paths.empty() ? diff.files() : diff.FilesWithin(paths);
    if (json_) {
      PrintDiffsAsJson(files);
    } else if (!files.empty()) {
      PrintHistoryLine(
          absl::StrCat(Describe(span), ": ", diff.Count().Describe()));
      if (paths.empty()) LeaveOutUnlisted(files);
      Print(diff, files);
    } else if (!paths.empty()) {
      return absl::NotFoundError(absl::StrCat(
          "nothing changed at ", ShellJoin(paths), " in ", Describe(span)));
    } else if (diff.history().damaged().empty()) {
      SayNothingChanged(span);
    }
    if (!diff.history().damaged().empty() || span.has_removed_runs) {
      std::fflush(stdout);
      return absl::DataLossError(
          span.has_removed_runs
              ? "some of these runs are no longer on record, so there is more"
              : "a journal is cut short or damaged, so there may be more");
    }
    return 0;
  }

 private:
  static void LeaveOutUnlisted(std::vector<FileDiff>& files) {
    std::erase_if(files,
                  [](const FileDiff& file) { return !file.is_listed(); });
    const auto is_output = [](const FileDiff& file) {
      return file.area == journal::Area::kOutput;
    };
    if (static_cast<size_t>(std::count_if(files.begin(), files.end(),
                                          is_output)) > kMaxListedInOutput) {
      std::erase_if(files, is_output);
    }
  }

  void Print(journal::Diff& diff, const std::vector<FileDiff>& files) const {
    for (const FileDiff& file : files) {
      PrintHistoryLine(DiffSummaryLine(file, diff.history().span().workspace));
    }
    if (stat_) return;
    const bool on_terminal = isatty(STDOUT_FILENO) != 0;
    for (const FileDiff& file : files) {
      const std::string patch = on_terminal ? PatchForTerminal(diff.Patch(file))
                                            : diff.PatchToApply(file);
      if (!patch.empty()) std::printf("\n%s", patch.c_str());
    }
  }

  SpanOptions options_{"--since", SpanOptions::Paths::kOptional};
  bool stat_ = false;
  bool json_ = false;
};

}  // namespace

CommandInfo DiffCommandInfo() {
  return {"diff",
          "Show what a run or a task changed.",
          {"cordon diff", "cordon diff --stat 3f9a21c4",
           "cordon diff --task last", "cordon diff --since tests-pass src"},
          Make<DiffCommand>};
}

}  // namespace cordon::cli
