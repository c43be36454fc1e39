// What `diff`, `undo` and `report` share: naming a span, and some of its paths.

#ifndef CORDON_CLI_HISTORY_HISTORY_OPTIONS_H_
#define CORDON_CLI_HISTORY_HISTORY_OPTIONS_H_

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "cli/command.h"
#include "commands/history/read/span.h"
#include "commands/records/run_query.h"
#include "core/base/status.h"
#include "core/base/user_dirs.h"

namespace cordon::cli {

struct Project {
  UserDirs dirs;
  std::string workspace;
};

// `named` is the value of --workspace. Fails inside a run, which cannot see
// Cordon's records.
absl::StatusOr<Project> FindProject(const std::string& named);

class SpanOptions {
 public:
  enum class Paths { kNone, kOptional };

  // `checkpoint_flag` is the option that names a checkpoint.
  SpanOptions(std::string checkpoint_flag, Paths paths)
      : checkpoint_flag_(std::move(checkpoint_flag)), takes_paths_(paths) {}

  // `own`, followed by the options and operands that name a span.
  std::vector<Argument> Arguments(std::vector<Argument> own);

  const std::string& workspace() const { return workspace_; }

  // Nothing if no run, task or checkpoint is named.
  absl::StatusOr<std::optional<journal::Span>> NamedSpan() const;
  // The named span, or else the project's latest run.
  absl::StatusOr<journal::Span> SpanOrLatestRun() const;
  // Likewise, but an undo does not stand in for the run that it interrupted.
  absl::StatusOr<journal::Span> SpanOrLatestWork() const;
  // Absolute.
  absl::StatusOr<std::vector<std::string>> ChosenPaths(
      const journal::Span& span) const;

 private:
  // So that an empty value, as from an unset variable, is an error.
  static constexpr char kUnset[] = "\n";

  bool NamesRun() const;

  const std::string checkpoint_flag_;
  const Paths takes_paths_;
  std::string workspace_;
  std::string task_ = kUnset;
  std::string checkpoint_ = kUnset;
  std::string run_;
  std::vector<std::string> paths_;
};

// For a span that changed nothing: says so, and names the latest run that did.
void SayNothingChanged(const journal::Span& span);

// Writes a line to stdout, Printable.
void PrintHistoryLine(const std::string& line);

CommandInfo RunsCommandInfo();
CommandInfo DiffCommandInfo();
CommandInfo UndoCommandInfo();
CommandInfo CheckpointCommandInfo();
CommandInfo CheckpointsCommandInfo();

}  // namespace cordon::cli

#endif  // CORDON_CLI_HISTORY_HISTORY_OPTIONS_H_
