#include "commands/history/undo/plan_groups.h"

#include <unistd.h>

#include <algorithm>
#include <optional>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "commands/history/read/areas.h"
#include "commands/history/read/contents.h"
#include "core/base/files.h"
#include "core/base/path.h"
#include "core/base/processes.h"

namespace cordon::journal {
namespace {

constexpr absl::string_view kDatabaseSuffixes[] = {"-wal", "-journal", "-shm"};
constexpr size_t kMaxGitPointerBytes = 8192;

std::vector<pid_t> OtherProcesses(const Plan& plan) {
  const auto is_at_risk = [](const Step& step) {
    return step.acts() && step.now.is_regular();
  };
  if (std::none_of(plan.steps.begin(), plan.steps.end(), is_at_risk)) return {};
  std::vector<pid_t> processes = AllProcesses();
  std::erase(processes, getpid());
  return processes;
}

// The outermost ancestor, or the path itself, whose name ends in ".git".
absl::string_view RepositoryAround(absl::string_view path,
                                   absl::string_view workspace) {
  // The project's own folder may have such a name.
  const size_t start = IsWithin(path, workspace) ? workspace.size() : 0;
  const size_t at = path.find(".git/", start);
  if (at != absl::string_view::npos) return path.substr(0, at + 4);
  return path.size() > start && absl::EndsWith(path, ".git") ? path : "";
}

// What follows `key` in one of git's one-line files, or "".
std::string ReadPointer(const ErrnoOr<UniqueFd>& file, absl::string_view key) {
  const std::string text =
      file.ok() ? ReadAll(file->get(), kMaxGitPointerBytes).value_or("") : "";
  absl::string_view target = absl::StripAsciiWhitespace(text);
  return absl::ConsumePrefix(&target, key) ? std::string(target) : "";
}

// Those of submodules and of Git LFS too, but not what a killed git left.
bool IsInObjectStore(absl::string_view below_repository) {
  const std::string path = absl::StrCat(below_repository, "/");
  const size_t at = path.find("/objects/");
  return at != std::string::npos && path.find("/refs/") > at &&
         !absl::EndsWith(below_repository, ".lock") &&
         !absl::StartsWith(Basename(below_repository), "tmp_");
}

}  // namespace

absl::string_view DatabaseOf(absl::string_view path) {
  for (const absl::string_view suffix : kDatabaseSuffixes) {
    if (absl::ConsumeSuffix(&path, suffix)) break;
  }
  return path;
}

Groups::Groups(Plan& plan, History& history,
               UndoRequest::LaterEdits later_edits)
    : plan_(plan),
      history_(history),
      force_(later_edits == UndoRequest::LaterEdits::kOverwrite),
      open_files_(OtherProcesses(plan)) {
  for (Step& step : plan.steps) {
    if (step.acts() && step.now.is_regular()) {
      step.detail = WriterOf(step.now);
      if (!step.detail.empty()) step.action = StepAction::kInUse;
    }
    Assign(step);
  }
  std::erase_if(groups_, [](const auto& entry) {
    const std::vector<Step*>& steps = entry.second.steps;
    return std::all_of(steps.begin(), steps.end(), [](const Step* step) {
      return step->action == StepAction::kNone;
    });
  });
  for (auto& [path, group] : groups_) {
    if (group.kind == Kind::kRepository) SpareObjects(path, group);
    CheckOtherFiles(path, group);
  }
}

void Groups::Assign(Step& step) {
  const auto join = [&](absl::string_view path, Kind kind) {
    groups_.try_emplace(std::string(path), Group{kind})
        .first->second.steps.push_back(&step);
  };
  const absl::string_view database = DatabaseOf(step.path());
  const auto has_sibling = [&](absl::string_view suffix) {
    const std::string sibling = absl::StrCat(database, suffix);
    if (plan_.Find(sibling) != nullptr) return true;
    if (!step.now.is_regular() || !step.acts()) return false;
    const ErrnoOr<Entry> entry = tree_.Stat(sibling);
    return entry.ok() && entry->exists();
  };
  if (const std::string repository = RepositoryOf(step); !repository.empty()) {
    join(repository, Kind::kRepository);
  } else if (!step.now.is_directory() && !step.wanted->info.is_directory() &&
             (database != step.path() || has_sibling("-wal") ||
              has_sibling("-journal"))) {
    join(database, Kind::kDatabase);
  } else if (AreaOf(*step.name) == Area::kOutput) {
    join(OutputDirectoryOf(step.path(), history_.span().workspace),
         Kind::kOutput);
  }
}

std::string Groups::RepositoryOf(const Step& step) {
  const std::string& workspace = history_.span().workspace;
  const absl::string_view around = RepositoryAround(step.path(), workspace);
  if (around != step.path() ||
      (!step.now.is_regular() && step.file == nullptr)) {
    return std::string(around);
  }
  // A worktree's or a submodule's `.git` is a file that names its record.
  const ErrnoOr<UniqueFd> file =
      step.now.is_regular()
          ? tree_.OpenToRead(step.path())
          : Contents(history_).OpenBefore(*step.name, Contents::Search::kSpan);
  const std::string target = ReadPointer(file, "gitdir: ");
  if (target.empty()) return "";
  const std::string record =
      NormalizePath(JoinPath(Dirname(step.path()), target));
  return std::string(RepositoryAround(record, workspace));
}

// Anything may refer to an object: a commit that the user made during the run,
// or a clone that borrows it. Only a repository that goes altogether loses any.
void Groups::SpareObjects(const std::string& repository, Group& group) {
  const auto goes = [this](absl::string_view directory) {
    const Step* head = plan_.Find(JoinPath(directory, "HEAD"));
    return head != nullptr && head->action == StepAction::kRemove;
  };
  for (Step* step : group.steps) {
    const absl::string_view path = step->path();
    if (step->wanted->exists() || !IsWithin(path, repository) ||
        !IsInObjectStore(path.substr(repository.size()))) {
      continue;
    }
    absl::string_view above = Dirname(path);
    while (IsWithin(above, repository) && !goes(above)) above = Dirname(above);
    if (IsWithin(above, repository)) continue;
    step->action = StepAction::kNone;
    step->caveat = Caveat::kNone;
  }
}

// The HEAD of each worktree or submodule that is on a branch which undo
// changes.
std::vector<std::string> Groups::HeadsAtRisk(const Group& group) {
  const auto changes = [this](const std::string& path) {
    const Step* step = plan_.Find(path);
    return step != nullptr && step->acts();
  };
  std::set<std::string> git_dirs;
  for (const Step* step : group.steps) {
    if (!step->acts()) continue;
    for (const char* part : {"/refs/heads/", "/packed-refs"}) {
      const size_t at = step->path().find(part);
      if (at != std::string::npos) git_dirs.insert(step->path().substr(0, at));
    }
  }
  std::vector<std::string> at_risk;
  for (const std::string& git_dir : git_dirs) {
    std::vector<std::string> heads = {JoinPath(git_dir, "HEAD")};
    if (const auto names = tree_.List(JoinPath(git_dir, "worktrees"));
        names.ok()) {
      for (const std::string& name : *names) {
        heads.push_back(absl::StrCat(git_dir, "/worktrees/", name, "/HEAD"));
      }
    }
    for (std::string& head : heads) {
      const std::string ref = ReadPointer(tree_.OpenToRead(head), "ref: ");
      if (!ref.empty() && (changes(JoinPath(git_dir, ref)) ||
                           changes(JoinPath(git_dir, "packed-refs")))) {
        at_risk.push_back(std::move(head));
      }
    }
  }
  return at_risk;
}

// Looks at files of the group that the span did not change.
void Groups::CheckOtherFiles(const std::string& path, Group& group) {
  std::vector<std::string> others;
  if (group.kind == Kind::kDatabase) {
    others = {path, path + "-wal", path + "-journal"};
  } else if (group.kind == Kind::kRepository && !force_) {
    others = HeadsAtRisk(group);
    others.push_back(JoinPath(path, "HEAD"));
    others.push_back(JoinPath(path, "packed-refs"));
  }
  const Span& span = history_.span();
  const int64_t start_ns =
      std::max(span.since_ns, absl::ToUnixNanos(span.runs.front().started));
  for (const std::string& other : others) {
    const Step* step = plan_.Find(other);
    const ErrnoOr<Entry> now = tree_.Stat(other);
    if (!now.ok() || !now->info.is_regular()) continue;
    const std::string writer = WriterOf(now->info);
    const bool is_foreign =
        step == nullptr
            ? now->info.modified_ns > start_ns
            : step->edited_later && !step->acts() &&
                  now->info.modified_ns != step->wanted->info.modified_ns;
    if (!writer.empty()) {
      group.obstacle =
          absl::StrCat(writer, " has ", Shown(other), " open for writing");
    } else if (is_foreign && now->info.size > 0) {
      group.obstacle = absl::StrCat(Shown(other), " was changed since");
    }
  }
}

bool Groups::KeepWhole() {
  bool left_more = false;
  for (auto& [path, group] : groups_) {
    for (Step* step : group.steps) {
      if (group.obstacle.empty()) {
        group.obstacle = ObstacleAt(*step, path, group.kind);
      }
    }
    if (group.obstacle.empty()) continue;
    constexpr absl::string_view kConsequences[] = {
        "half an undo would damage the database",
        "half an undo would damage the repository",
        "this build output stays as it is"};
    for (Step* step : group.steps) {
      // What the user had in a build folder comes back whatever else stays.
      const bool is_users = group.kind == Kind::kOutput &&
                            step->wanted->exists() &&
                            step->maker == Maker::kUser;
      if (is_users && step->action == StepAction::kRestore) continue;
      step->caveat = Caveat::kNone;
      if (step->action == StepAction::kNone) continue;
      left_more |= step->acts();
      step->action = StepAction::kSharesFate;
      step->group = path;
      step->detail = absl::StrCat(group.obstacle, "; ",
                                  kConsequences[static_cast<int>(group.kind)]);
    }
  }
  return left_more;
}

std::string Groups::ObstacleAt(Step& step, const std::string& path, Kind kind) {
  const auto because = [&](absl::string_view why) {
    return step.path() == path ? std::string(why)
                               : absl::StrCat(Shown(step.path()), ": ", why);
  };
  // SQLite builds this index anew, so it alone is no reason to stop.
  if (kind == Kind::kDatabase && absl::EndsWith(step.path(), "-shm") &&
      step.action != StepAction::kInUse) {
    if (step.is_left()) step.action = StepAction::kNone;
    return "";
  }
  if (step.action == StepAction::kHoldsOtherFiles) {
    // A new folder of branches or objects may stay, but not all that is left of
    // a repository or of a worktree's record.
    if (kind != Kind::kRepository) return "";
    if (plan_.Find(JoinPath(step.path(), "HEAD")) == nullptr ||
        absl::StrContains(step.path() + "/", "/logs/") ||
        absl::StrContains(step.path(), "/refs/")) {
      step.action = StepAction::kNone;
      return "";
    }
  }
  if (step.is_left()) return because(WhyLeft(step));
  if (kind == Kind::kOutput || force_) return "";
  if (step.caveat != Caveat::kNone) {
    return because("somebody else changed it meanwhile");
  }
  if (step.acts() && step.now.mode == 0 && step.name->left.entry.exists()) {
    return because("it was removed after the run");
  }
  const Step* parent = plan_.Find(Dirname(step.path()));
  if (step.action == StepAction::kRemove && !IsWithin(step.path(), path) &&
      kind == Kind::kRepository && parent != nullptr && parent->is_left()) {
    return absl::StrCat("its worktree ", Shown(parent->path()), " stays");
  }
  return "";
}

std::string Groups::WriterOf(const FileInfo& info) const {
  const std::optional<Writer> writer = open_files_.WriterOf(info);
  if (!writer) return "";
  const std::vector<std::string> words = ArgumentsOf(writer->pid);
  return absl::StrCat(words.empty() ? "a program" : Basename(words.front()),
                      " (process ", writer->pid, ")");
}

std::string Groups::Shown(absl::string_view path) const {
  return ShownPath(path, history_.span().workspace);
}

}  // namespace cordon::journal
