#include "commands/history/report/report.h"

#include <sys/stat.h>

#include <algorithm>
#include <map>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "commands/history/read/journal_file.h"
#include "commands/history/undo/plan_groups.h"
#include "commands/history/undo/reflog.h"
#include "commands/records/log_reader.h"
#include "core/base/files.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/git/stored_contents.h"
#include "core/journal/file_bytes.h"
#include "core/policy/builtin.h"
#include "core/policy/files/file_names.h"
#include "core/policy/rule_id.h"

namespace cordon::journal {
namespace {

// Asking git about a file takes a moment, so past this many it is not asked.
constexpr size_t kMaxFilesAskedOfGit = 2000;
constexpr size_t kMaxReflogBytes = 16 << 20;
constexpr size_t kMaxCheckpointsOffered = 3;
constexpr size_t kMaxNamedInOutput = 5;

// Counts items with the same subject and detail as one.
class SectionBuilder {
 public:
  SectionBuilder(std::string key, std::string title)
      : section_{std::move(key), std::move(title)} {}

  void Add(ReportItem item) {
    const auto [found, is_new] = index_.try_emplace(
        std::pair(item.subject, item.detail), section_.items.size());
    if (is_new) {
      section_.items.push_back(std::move(item));
    } else {
      section_.items[found->second].count += item.count;
    }
  }
  void TakeOneBack(const std::string& subject) {
    const auto found = index_.find(std::pair(subject, std::string()));
    if (found == index_.end()) return;
    size_t& count = section_.items[found->second].count;
    if (count > 0) --count;
  }
  ReportSection Take() {
    std::erase_if(section_.items,
                  [](const ReportItem& item) { return item.count == 0; });
    return std::move(section_);
  }

 private:
  ReportSection section_;
  absl::flat_hash_map<std::pair<std::string, std::string>, size_t> index_;
};

// Why a tool would run or obey the file at this relative path, or "".
absl::string_view WhyItRunsCode(absl::string_view path) {
  for (const BuiltinNode& kind : BuiltinPolicies()["report"]["runs_code"]) {
    for (const absl::string_view name : PathComponents(path)) {
      if (NameIsListed(kind, name)) return kind.key();
    }
  }
  return "";
}

bool IsExecutable(const Entry& entry) {
  return entry.info.is_regular() && (entry.info.mode & S_IXUSR) != 0;
}

bool IsInDotFolder(absl::string_view shown) {
  const absl::string_view folder = Dirname(shown);
  return absl::StartsWith(folder, ".") || absl::StrContains(folder, "/.");
}

std::string OutcomeOf(const Span& span) {
  if (span.runs.empty()) return "Nothing has run";
  const RunInfo& last = span.runs.back();
  const absl::Time started =
      std::max(span.runs.front().started, absl::FromUnixNanos(span.since_ns));
  const std::string began =
      absl::FormatTime("Began %Y-%m-%d %H:%M", started, absl::LocalTimeZone());
  if (!last.ended) {
    return began + (IsLive(last) ? ", and is still going" : ", and was killed");
  }
  return absl::StrCat(
      began, ", took ",
      absl::FormatDuration(absl::Ceil(*last.ended - started, absl::Seconds(1))),
      ", and ended with status ", last.exit_status.value_or(0));
}

class Reporter {
 public:
  Reporter(const Span& span, Diff& diff) : span_(span), diff_(diff) {}

  absl::StatusOr<std::vector<ReportSection>> Run() {
    for (const FileDiff& file : diff_.files()) {
      if (file.area == Area::kGit) {
        NoteReflog(file);
        NoteRemovedReferences(file);
      } else {
        NoteLoss(file);
        if (file.area == Area::kWork) NoteCode(file);
      }
    }
    for (const RunInfo& run : span_.runs) {
      RETURN_IF_ERROR(ReadEvents(run, [this](const Event& event) {
        if (absl::ToUnixNanos(event.time) >= span_.since_ns) NoteEvent(event);
      }));
    }
    NoteOutput();
    NoteCommands();
    std::vector<ReportSection> sections;
    for (SectionBuilder* each :
         {&deleted_, &overwritten_, &references_, &outside_, &code_,
          &executables_, &commits_, &pushes_, &output_, &stopped_, &refused_,
          &secrets_, &hosts_, &commands_}) {
      sections.push_back(each->Take());
    }
    // What exists nowhere else comes first.
    std::stable_partition(
        sections.front().items.begin(), sections.front().items.end(),
        [](const ReportItem& item) { return item.detail != kGitHasIt; });
    return sections;
  }

 private:
  static constexpr absl::string_view kGitHasIt = "git has it";

  std::string Shown(absl::string_view path) const {
    return ShownPath(path, span_.workspace);
  }

  void NoteLoss(const FileDiff& file) {
    if (file.area == Area::kWork && !IsWithin(file.path(), span_.workspace)) {
      outside_.Add({file.path(), std::string(KindName(file.kind))});
    }
    if (file.origin != nullptr && file.origin->before().maker == Maker::kUser &&
        file.area == Area::kWork) {
      NoteOverwritten(*file.origin, *file.name);
    }
    // SQLite removes these once it has moved their contents into the database.
    if (!file.destroys_users_file() || DatabaseOf(file.path()) != file.path()) {
      return;
    }
    if (file.area == Area::kOutput) {
      in_output_[OutputDirectoryOf(file.path(), span_.workspace)].push_back(
          file.path());
      return;
    }
    if (file.kind != ChangeKind::kDeleted) {
      NoteOverwritten(*file.name, *file.name);
      return;
    }
    const ErrnoOr<UniqueFd> old =
        diff_.contents().OpenBefore(*file.name, Contents::Search::kSpan);
    const git::Stored stored = AskGit(file.path(), old);
    const bool is_lost = !old.ok() && file.before().info.is_regular();
    deleted_.Add({Shown(file.path()),
                  git::IsHeldByGit(stored)     ? std::string(kGitHasIt)
                  : is_lost                    ? "no copy is in the store"
                  : stored == git::Stored::kNo ? "only Cordon has a copy"
                                               : "Cordon has a copy"});
  }

  // Many files are a build of the user's. A few were probably saved there.
  void NoteOutput() {
    for (const auto& [directory, paths] : in_output_) {
      if (paths.size() > kMaxNamedInOutput) {
        output_.Add({Shown(directory) + "/", "", "", paths.size()});
        continue;
      }
      for (const absl::string_view path : paths) output_.Add({Shown(path)});
    }
  }

  // Nothing is lost of a file that has only grown.
  void NoteOverwritten(const NameHistory& before, const NameHistory& after) {
    const Version* version = VersionBefore(before);
    const bool has_only_moved =
        version != nullptr && version->bytes == Version::Bytes::kUntouched &&
        before.before().file->last_name->left.file == before.before().file;
    if (version == nullptr || has_only_moved) return;
    Contents& contents = diff_.contents();
    const auto old = contents.OpenBefore(before, Contents::Search::kSpan);
    const auto left = contents.OpenLeft(after, Contents::Search::kSpan);
    if (old.ok() && left.ok() &&
        HaveSameBytes(old->get(), left->get(), version->entry.info.size)) {
      return;
    }
    if (AskGit(before.path, old) == git::Stored::kNo) {
      overwritten_.Add(
          {Shown(before.path), "only Cordon has the old contents"});
    }
  }

  git::Stored AskGit(const std::string& path, const ErrnoOr<UniqueFd>& old) {
    return old.ok() && ++asked_of_git_ <= kMaxFilesAskedOfGit
               ? git::FindStored(path, old->get())
               : git::Stored::kUnknown;
  }

  void NoteCode(const FileDiff& file) {
    if (file.before().info.is_directory() || file.after().info.is_directory()) {
      return;
    }
    const std::string shown = Shown(file.path());
    if (IsExecutable(file.after()) && !IsExecutable(file.before()) &&
        IsInDotFolder(shown)) {
      executables_.Add({shown});
      return;
    }
    absl::string_view why = WhyItRunsCode(shown);
    if (why.empty() && IsExecutable(file.before())) why = "executable";
    if (why.empty()) return;
    code_.Add({shown, absl::StrCat(why, ", ", KindName(file.kind))});
  }

  std::string ReflogLeftBy(const FileDiff& file) {
    if (!file.after().info.is_regular()) return "";
    const ErrnoOr<UniqueFd> log =
        diff_.contents().OpenLeft(*file.name, Contents::Search::kLaterRunsToo);
    // It has only grown if git has written to it since.
    return (log.ok() ? ReadAll(log->get(), kMaxReflogBytes)
                     : ReadFile(file.path(), kMaxReflogBytes))
        .value_or("")
        .substr(0, file.after().info.size);
  }

  void NoteReflog(const FileDiff& file) {
    absl::string_view ref = ReferenceLoggedIn(file.path());
    if (ref.empty()) return;
    const bool is_remote = absl::ConsumePrefix(&ref, "remotes/");
    absl::ConsumePrefix(&ref, "heads/");
    const std::string text = ReflogLeftBy(file);
    for (const auto& [id, message] :
         ParseReflog(absl::ClippedSubstr(text, file.before().info.size))) {
      if (is_remote && absl::StrContains(message, "by push")) {
        pushes_.Add({std::string(ref), absl::StrCat("now at ", id)});
      } else if (!is_remote && !absl::StartsWith(message, "branch:")) {
        commits_.Add({absl::StrCat(id, " on ", ref, ", ", message)});
      }
    }
  }

  // A reference's own file also goes when git packs it, but its log does not.
  void NoteRemovedReferences(const FileDiff& file) {
    absl::string_view ref = ReferenceLoggedIn(file.path());
    const bool is_removed_branch =
        absl::ConsumePrefix(&ref, "heads/") && !file.after().info.is_regular();
    if (!file.before().info.is_regular() ||
        (!is_removed_branch && ref != "stash")) {
      return;
    }
    const ErrnoOr<UniqueFd> log =
        diff_.contents().OpenBefore(*file.name, Contents::Search::kSpan);
    const std::string old =
        log.ok() ? ReadAll(log->get(), kMaxReflogBytes).value_or("") : "";
    const std::vector<ReflogEntry> entries = ParseReflog(old);
    if (is_removed_branch) {
      references_.Add(
          {std::string(ref),
           entries.empty() ? "" : absl::StrCat("was at ", entries.back().id)});
      return;
    }
    const std::string left = ReflogLeftBy(file);
    for (const auto& [id, message] : entries) {
      if (absl::StrContains(left, absl::StrCat(" ", id))) continue;
      references_.Add(
          {absl::StrCat("stash: ", message), absl::StrCat("was at ", id)});
    }
  }

  void NoteEvent(const Event& event) {
    const Action& action = event.action;
    const auto count = static_cast<size_t>(event.count);
    if (action.op == Op::kLimit) {
      stopped_.Add({action.target, event.rule, event.remedy, count});
    } else if (event.verdict != Outcome::kAllow) {
      refused_.Add({absl::StrCat(Name(action.op), " ", Shown(action.target)),
                    event.rule, event.remedy, count});
      // Its name was allowed just before its address was refused.
      if (RuleId(event.rule) == NetworkRuleId::kPrivateAddress) {
        hosts_.TakeOneBack(action.target);
      }
    } else if (action.op == Op::kPush) {
      pushes_.Add({action.target, "", "", count});
    } else if (action.op == Op::kSecret) {
      secrets_.Add(
          {absl::StrCat(action.secret, " at ", action.target), "", "", count});
    } else if ((action.op == Op::kConnect || action.op == Op::kFetch) &&
               !absl::StartsWith(action.target, "/") &&
               !absl::StartsWith(action.target, "@")) {
      hosts_.Add({action.target, "", "", count});
    }
  }

  void NoteCommands() {
    if (diff_.files().empty()) return;
    std::vector<std::string> words = UndoArguments(span_);
    const std::string undo = ShellJoin(words);
    if (span_.kind == Span::Kind::kSinceCheckpoint) words.front() = "--since";
    commands_.Add({"cordon diff " + ShellJoin(words), "shows the changes"});
    commands_.Add({"cordon undo " + undo, "takes them all back"});

    std::vector<Checkpoint> checkpoints =
        UsableCheckpoints(span_.dirs, span_.workspace)
            .value_or(std::vector<Checkpoint>());
    int64_t end_ns = 0;
    for (const RunInfo& run : span_.runs) {
      end_ns = std::max(end_ns, LastChangeNs(run));
    }
    const int64_t start_ns =
        std::max(span_.since_ns, absl::ToUnixNanos(span_.runs.front().started));
    std::erase_if(checkpoints, [&](const Checkpoint& each) {
      return each.time_ns <= start_ns || each.time_ns >= end_ns;
    });
    for (size_t i = 0; i < std::min(checkpoints.size(), kMaxCheckpointsOffered);
         ++i) {
      const Checkpoint& each = checkpoints[checkpoints.size() - 1 - i];
      commands_.Add({"cordon undo --to " + each.id,
                     absl::FormatTime("goes back to %H:%M:%S",
                                      absl::FromUnixNanos(each.time_ns),
                                      absl::LocalTimeZone())});
    }
  }

  const Span& span_;
  Diff& diff_;
  size_t asked_of_git_ = 0;
  std::map<absl::string_view, std::vector<absl::string_view>> in_output_;
  SectionBuilder deleted_{"deleted", "Your files that were deleted"};
  SectionBuilder overwritten_{"overwritten",
                              "Uncommitted work that was overwritten"};
  SectionBuilder references_{"references",
                             "Branches and stashes that were removed"};
  SectionBuilder outside_{"outside", "Changes outside the project"};
  SectionBuilder code_{"runs_code", "Changed files that run code"};
  SectionBuilder executables_{"executables",
                              "New executable files in dot-folders"};
  SectionBuilder commits_{"commits", "Commits"};
  SectionBuilder pushes_{"pushes", "Pushes"};
  SectionBuilder output_{
      "output",
      "Files in build folders that no run made, and were removed or replaced"};
  SectionBuilder stopped_{"stopped", "Stopped at a limit"};
  SectionBuilder refused_{"refused", "Refused"};
  SectionBuilder secrets_{"secrets", "Secrets used"};
  SectionBuilder hosts_{"hosts", "Hosts reached"};
  SectionBuilder commands_{"commands", "To see it or take it back"};
};

}  // namespace

absl::StatusOr<SpanReport> MakeReport(const Span& span) {
  ASSIGN_OR_RETURN(Diff diff, Diff::Of(span));
  SpanReport report = {Describe(span), OutcomeOf(span), diff.Count()};
  ASSIGN_OR_RETURN(report.sections, Reporter(span, diff).Run());
  return report;
}

}  // namespace cordon::journal
