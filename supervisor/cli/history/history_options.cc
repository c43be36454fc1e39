#include "cli/history/history_options.h"

#include <algorithm>
#include <cstdio>
#include <iterator>

#include "absl/strings/str_cat.h"
#include "commands/history/report/diff.h"
#include "commands/records/run_query.h"
#include "config/load.h"
#include "core/base/files.h"
#include "core/base/nesting.h"
#include "core/base/path.h"
#include "core/base/text.h"

namespace cordon::cli {
namespace {

constexpr size_t kRunsSearchedForChanges = 50;

// Resolves no link that the run may have put in place of what is meant.
std::string ChosenPath(const std::string& path, const std::string& workspace) {
  if (IsWithin(path, workspace)) return path;
  return JoinPath(CanonicalPath(std::string(Dirname(path))), Basename(path));
}

}  // namespace

absl::StatusOr<Project> FindProject(const std::string& named) {
  if (IsInsideRun()) {
    return absl::PermissionDeniedError(
        "a run cannot read or change Cordon's records; use this command "
        "outside "
        "it");
  }
  Project project;
  ASSIGN_OR_RETURN(project.dirs, FindUserDirs());
  ASSIGN_OR_RETURN(const std::string directory, CurrentDirectory());
  ASSIGN_OR_RETURN(project.workspace,
                   config::FindWorkspace(named, directory, project.dirs.home));
  return project;
}

std::vector<Argument> SpanOptions::Arguments(std::vector<Argument> own) {
  own.push_back({"--task", &task_,
                 "All the runs of this task, or of the latest with `last`.",
                 "ID"});
  own.push_back({checkpoint_flag_, &checkpoint_,
                 "All that runs changed after this checkpoint, named by its "
                 "label, its id or `last`.",
                 "MARK"});
  own.push_back({"--workspace", &workspace_,
                 "The project that is meant. Default: this one.", "DIR"});
  own.push_back({"RUN", &run_, "A run's id, as `cordon runs` shows it."});
  if (takes_paths_ == Paths::kOptional) {
    own.push_back({"PATH", &paths_, "Only these files and directories."});
  }
  return own;
}

bool SpanOptions::NamesRun() const {
  if (takes_paths_ == Paths::kNone) return !run_.empty();
  return run_.size() >= 8 &&
         run_.find_first_not_of("0123456789abcdef-") == std::string::npos;
}

absl::StatusOr<std::optional<journal::Span>> SpanOptions::NamedSpan() const {
  const bool names[] = {NamesRun(), task_ != kUnset, checkpoint_ != kUnset};
  const auto named = std::count(std::begin(names), std::end(names), true);
  if (named == 0) return std::nullopt;
  if (named > 1) {
    return absl::InvalidArgumentError(
        absl::StrCat("name only one of a run, --task and ", checkpoint_flag_));
  }
  const absl::StatusOr<Project> project = FindProject(workspace_);
  // A run's id is enough, wherever the user is.
  if (NamesRun() && !absl::IsPermissionDenied(project.status())) {
    ASSIGN_OR_RETURN(const UserDirs dirs, FindUserDirs());
    const std::string workspace = project.ok() ? project->workspace : "";
    ASSIGN_OR_RETURN(RunInfo run, FindRun(dirs, workspace, run_));
    return journal::SpanOfRun(dirs, workspace, std::move(run));
  }
  RETURN_IF_ERROR(project.status());
  return task_ != kUnset
             ? journal::SpanOfTask(project->dirs, project->workspace, task_)
             : journal::SpanSince(project->dirs, project->workspace,
                                  checkpoint_);
}

absl::StatusOr<journal::Span> SpanOptions::SpanOrLatestRun() const {
  ASSIGN_OR_RETURN(std::optional<journal::Span> span, NamedSpan());
  if (span) return *std::move(span);
  ASSIGN_OR_RETURN(const Project project, FindProject(workspace_));
  ASSIGN_OR_RETURN(RunInfo run, FindRun(project.dirs, project.workspace, ""));
  return journal::SpanOfRun(project.dirs, project.workspace, std::move(run));
}

absl::StatusOr<journal::Span> SpanOptions::SpanOrLatestWork() const {
  ASSIGN_OR_RETURN(std::optional<journal::Span> span, NamedSpan());
  if (span) return *std::move(span);
  ASSIGN_OR_RETURN(const Project project, FindProject(workspace_));
  return journal::SpanOfLatestWork(project.dirs, project.workspace);
}

absl::StatusOr<std::vector<std::string>> SpanOptions::ChosenPaths(
    const journal::Span& span) const {
  ASSIGN_OR_RETURN(const std::string directory, CurrentDirectory());
  std::vector<std::string> paths = paths_;
  if (!run_.empty() && !NamesRun()) paths.insert(paths.begin(), run_);
  for (std::string& path : paths) {
    path = ChosenPath(NormalizePath(JoinPath(directory, path)), span.workspace);
  }
  return paths;
}

void SayNothingChanged(const journal::Span& span) {
  if (span.kind == journal::Span::Kind::kSinceCheckpoint) {
    PrintHistoryLine("no run has changed a file " + Describe(span));
    return;
  }
  PrintHistoryLine(Describe(span) + " changed no files");
  const auto name_if_changed = [&span](const RunInfo& other) {
    const absl::StatusOr<journal::Tally> tally =
        journal::TallyRun(span.dirs, other);
    if (!tally.ok() || tally->empty()) return true;
    PrintHistoryLine(absl::StrCat("the latest that did is run ",
                                  ShortRunId(other.id), " (",
                                  journal::RunTitle(other), ")"));
    return false;
  };
  if (span.kind != journal::Span::Kind::kRun) return;
  VisitRuns(span.dirs,
            {.workspace = span.workspace, .limit = kRunsSearchedForChanges},
            name_if_changed)
      .IgnoreError();
}

void PrintHistoryLine(const std::string& line) {
  std::puts(Printable(line).c_str());
}

}  // namespace cordon::cli
