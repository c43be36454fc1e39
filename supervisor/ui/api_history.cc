#include <sys/stat.h>

#include <algorithm>
#include <deque>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "commands/history/report/diff.h"
#include "commands/history/report/report.h"
#include "commands/history/undo/undo.h"
#include "commands/records/log_reader.h"
#include "commands/records/run_query.h"
#include "core/base/text.h"
#include "ui/api.h"

namespace cordon::ui {
namespace {

using journal::Span;

constexpr size_t kMaxListedFiles = 1000;
constexpr size_t kMaxPatchBytes = 256 << 10;
constexpr size_t kMaxListedEvents = 20'000;

// Nothing stands for "the latest" here, since an undo must name its own span.
absl::StatusOr<Span> NamedSpan(const ApiCall& call) {
  const UserDirs& dirs = call.site.dirs;
  if (const std::string task = call.arguments.Text("task"); !task.empty()) {
    return journal::SpanOfTask(dirs, call.Project(), task);
  }
  if (const std::string id = call.arguments.Text("checkpoint"); !id.empty()) {
    return journal::SpanSince(dirs, call.Project(), id);
  }
  const std::string id = call.arguments.Text("run");
  if (id.empty()) {
    return absl::InvalidArgumentError("no run, task or checkpoint is named");
  }
  ASSIGN_OR_RETURN(const RunInfo run, FindRun(dirs, "", id));
  return journal::SpanOfRun(dirs, call.Project(), run);
}

// A path need not be UTF-8, so the page names a file by its path in base64.
absl::StatusOr<std::vector<std::string>> ChosenPaths(const ApiCall& call) {
  std::vector<std::string> paths;
  for (const std::string& key : call.arguments.BytesList("keys")) {
    std::string& path = paths.emplace_back();
    if (!absl::Base64Unescape(key, &path) || !absl::StartsWith(path, "/")) {
      return absl::InvalidArgumentError("a key names no file");
    }
  }
  if (paths.empty()) return absl::InvalidArgumentError("no file is chosen");
  return paths;
}

std::string PathToShow(const std::string& path, const Span& span) {
  return Printable(journal::ShownPath(path, span.workspace));
}

Json FileJson(const journal::FileDiff& diff, const Span& span) {
  const journal::Entry& entry =
      diff.after().exists() ? diff.after() : diff.before();
  Json json = {{"path", PathToShow(diff.path(), span)},
               {"change", std::string(KindName(diff.kind))},
               {"directory", entry.info.is_directory()},
               {"keys", Json::array({absl::Base64Escape(diff.path())})}};
  const mode_t before = diff.before().info.mode;
  const mode_t after = diff.after().info.mode;
  if (before != after && (before & S_IFMT) == (after & S_IFMT)) {
    json["modes"] =
        absl::StrFormat("mode %o to %o", before & ALLPERMS, after & ALLPERMS);
  }
  if (!diff.moved_from.empty()) {
    json["from"] = PathToShow(diff.moved_from, span);
    json["keys"].push_back(absl::Base64Escape(diff.moved_from));
  }
  return json;
}

absl::StatusOr<journal::UndoRequest> UndoRequestOf(const ApiCall& call) {
  journal::UndoRequest request = {.fingerprint =
                                      call.arguments.Text("fingerprint")};
  // Never by default: a malformed choice must not undo everything.
  if (call.arguments.Text("extent") != "run") {
    ASSIGN_OR_RETURN(request.paths, ChosenPaths(call));
  }
  if (call.arguments.Text("later_edits") == "overwrite") {
    request.later_edits = journal::UndoRequest::LaterEdits::kOverwrite;
  }
  return request;
}

// The lists are whole, since the user confirms exactly what they hold.
Json UndoJson(const journal::UndoResult& result, const Span& span) {
  using Kind = journal::UndoResult::Change::Kind;
  Json changes = Json::array();
  for (const auto& change : result.changes) {
    changes.push_back(
        {{"path", PathToShow(change.path, span)},
         {"action", change.kind == Kind::kRestored ? "restore" : "remove"},
         {"in_git", absl::StrContains(change.path, "/.git/")},
         {"later_edit", change.replaces_later_edit}});
  }
  Json left = Json::array();
  for (const auto& [path, reason] : result.left) {
    left.push_back({{"path", PathToShow(path, span)}, {"reason", reason}});
  }
  return {{"changes", changes},
          {"restored", result.Count(Kind::kRestored)},
          {"removed", result.Count(Kind::kRemoved)},
          {"left", left},
          {"left_count", result.left.size()},
          {"discarded", result.discarded},
          {"force_would_help", result.force_would_help},
          {"fingerprint", result.fingerprint},
          {"undo_run", result.undo_id}};
}

// Whether it was set in the course of `span`.
bool BelongsTo(const journal::Checkpoint& checkpoint, const Span& span) {
  if (span.kind == Span::Kind::kSinceCheckpoint) {
    return checkpoint.time_ns >= span.since_ns;
  }
  if (!checkpoint.task.empty() && span.kind == Span::Kind::kTask) {
    return checkpoint.task == span.id;
  }
  const absl::Time time = absl::FromUnixNanos(checkpoint.time_ns);
  const RunInfo& last = span.runs.back();
  return time >= span.runs.front().started &&
         (last.ended ? time <= *last.ended
                     : checkpoint.run == last.id || IsLive(last));
}

Json SpanRunsJson(const ApiCall& call, const Span& span) {
  return RunsJson(call.site, {span.runs.rbegin(), span.runs.rend()});
}

}  // namespace

Reply GetChanges(const ApiCall& call) {
  ASSIGN_OR_RETURN(const Span span, NamedSpan(call));
  ASSIGN_OR_RETURN(const journal::Diff diff, journal::Diff::Of(span));
  const std::string filter = call.arguments.Text("filter");
  Json files = Json::array();
  size_t unlisted = 0;
  for (const journal::FileDiff& file : diff.files()) {
    if (filter.empty()
            ? !file.is_listed()
            : !absl::StrContains(PathToShow(file.path(), span), filter)) {
      continue;
    }
    if (files.size() < kMaxListedFiles) {
      files.push_back(FileJson(file, span));
    } else {
      ++unlisted;
    }
  }
  const journal::Tally tally = diff.Count();
  Json json = {{"files", files},
               {"unlisted", unlisted},
               {"changed", !tally.empty()},
               {"summary", tally.Describe()},
               {"command", Printable(ShellJoin(UndoArguments(span)))}};
  if (span.kind == Span::Kind::kRun) {
    json["run"] = RunWithCounts(call.site, span.runs.front());
  }
  return json;
}

Reply GetPatch(const ApiCall& call) {
  ASSIGN_OR_RETURN(const Span span, NamedSpan(call));
  ASSIGN_OR_RETURN(const std::vector<std::string> paths, ChosenPaths(call));
  ASSIGN_OR_RETURN(journal::Diff diff, journal::Diff::Of(span));
  for (const journal::FileDiff& file : diff.FilesWithin(paths)) {
    if (file.path() != paths.front()) continue;
    const std::string patch = diff.Patch(file);
    return Json{{"patch", patch.substr(0, kMaxPatchBytes)},
                {"cut", patch.size() > kMaxPatchBytes}};
  }
  return absl::NotFoundError("this file was not changed");
}

Reply GetTimeline(const ApiCall& call) {
  ASSIGN_OR_RETURN(const Span span, NamedSpan(call));
  ASSIGN_OR_RETURN(const auto all,
                   journal::ListCheckpoints(span.dirs, span.workspace));
  Json checkpoints = Json::array();
  for (const journal::Checkpoint& checkpoint : all) {
    if (BelongsTo(checkpoint, span)) {
      checkpoints.push_back(CheckpointJson(checkpoint));
    }
  }
  return Json{{"label", span.label},
              {"runs", SpanRunsJson(call, span)},
              {"checkpoints", checkpoints}};
}

Reply GetReport(const ApiCall& call) {
  ASSIGN_OR_RETURN(const Span span, NamedSpan(call));
  ASSIGN_OR_RETURN(const journal::SpanReport report, journal::MakeReport(span));
  Json sections = Json::array();
  for (const journal::ReportSection& section : report.sections) {
    Json items = Json::array();
    for (const journal::ReportItem& item : section.items) {
      if (items.size() == kMaxListedFiles) break;
      items.push_back({{"subject", Printable(item.subject)},
                       {"detail", Printable(item.detail)},
                       {"remedy", Printable(item.remedy)},
                       {"count", item.count}});
    }
    sections.push_back({{"key", section.key},
                        {"title", section.title},
                        {"items", items},
                        {"unlisted", section.items.size() - items.size()}});
  }
  return Json{{"outcome", report.outcome},
              {"sections", sections},
              {"markdown", journal::ReportAsText(report)}};
}

// The last calls, and apart from them the last refusals, so that a flood of
// allowed calls hides none of those.
Reply GetEvents(const ApiCall& call) {
  ASSIGN_OR_RETURN(const Span span, NamedSpan(call));
  std::deque<Event> allowed;
  std::deque<Event> refused;
  size_t missed = 0;
  for (const RunInfo& run : span.runs) {
    RETURN_IF_ERROR(ReadEvents(run, [&](const Event& event) {
      if (absl::ToUnixNanos(event.time) < span.since_ns) return;
      std::deque<Event>& kept =
          event.verdict == Outcome::kDeny ? refused : allowed;
      kept.push_back(event);
      if (kept.size() <= kMaxListedEvents) return;
      kept.pop_front();
      ++missed;
    }));
  }
  allowed.insert(allowed.end(), refused.begin(), refused.end());
  std::ranges::stable_sort(allowed, {}, &Event::time);
  Json events = Json::array();
  for (const Event& event : allowed) {
    std::string line;
    AppendJsonLine(line, event);
    events.push_back(Json::parse(line));
  }
  return Json{{"events", events}, {"missed", missed}};
}

Reply PreviewUndoChanges(const ApiCall& call) {
  ASSIGN_OR_RETURN(const Span span, NamedSpan(call));
  ASSIGN_OR_RETURN(const journal::UndoRequest request, UndoRequestOf(call));
  ASSIGN_OR_RETURN(const journal::UndoResult plan,
                   journal::PreviewUndo(span, request));
  return UndoJson(plan, span);
}

Reply UndoChanges(const ApiCall& call) {
  ASSIGN_OR_RETURN(const Span span, NamedSpan(call));
  ASSIGN_OR_RETURN(const journal::UndoRequest request, UndoRequestOf(call));
  ASSIGN_OR_RETURN(const journal::UndoResult result,
                   journal::Undo(span, request));
  return UndoJson(result, span);
}

}  // namespace cordon::ui
