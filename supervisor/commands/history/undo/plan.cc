#include "commands/history/undo/plan.h"

#include <algorithm>
#include <cstring>
#include <functional>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "commands/history/read/areas.h"
#include "commands/history/read/contents.h"
#include "commands/history/undo/plan_groups.h"
#include "commands/history/undo/plan_sources.h"
#include "core/base/path.h"
#include "core/git/index.h"
#include "core/journal/tree.h"

namespace cordon::journal {
namespace {

Interference InterferenceWith(const NameHistory& name) {
  Interference worst = name.interference;
  for (const FileHistory* file : {name.before().file, name.left.file}) {
    // The name at which a file of the span's own was edited knows of it.
    if (file != nullptr &&
        (file->first || file->interference == Interference::kBetweenRuns)) {
      worst = std::max(worst, file->interference);
    }
  }
  return worst;
}

class Planner {
 public:
  Planner(History& history, const UndoRequest& request, Plan& plan)
      : history_(history),
        request_(request),
        force_(request.later_edits == UndoRequest::LaterEdits::kOverwrite),
        plan_(plan),
        contents_(history) {}

  absl::Status Decide() {
    for (const NameHistory* name : history_.names()) {
      ChooseWanted(plan_.steps.emplace_back(Step{.name = name}));
    }
    for (Step& step : plan_.steps) DecideAlone(step);
    ChooseSources(plan_, history_, contents_, request_.later_edits);
    RETURN_IF_ERROR(NarrowToChosenPaths());
    Groups groups(plan_, history_, request_.later_edits);
    // Each path that is left may stand in the way of others.
    for (bool left_more = true; left_more;) {
      LeaveOccupiedDirectories();
      LeaveOrphans();
      left_more = groups.KeepWhole();
      left_more |= LeaveOnlyCopies();
    }
    return absl::OkStatus();
  }

 private:
  FilePlan& PlanOf(const FileHistory& file) {
    FilePlan& plan = plan_.files[&file];
    plan.history = &file;
    // The first version is gone if the user overwrote it before any run did.
    plan.version =
        force_ && file.first && file.first->bytes != Version::Bytes::kUntouched
            ? file.first.get()
            : file.base();
    return plan;
  }

  void ChooseWanted(Step& step) {
    const NameHistory& name = *step.name;
    const NameState& state = name.users && !force_ ? *name.users : name.first;
    step.wanted = &state.entry;
    step.maker = state.maker;
    if (&state != &name.first) step.caveat = Caveat::kStopsAtUsersEdit;
    if (state.file == nullptr) return;
    step.file = &PlanOf(*state.file);
    step.file->wanted_at.push_back(&step);
    step.wanted = &step.file->version->entry;
    if (state.file->interference != Interference::kNone &&
        step.file->version == state.file->users.get()) {
      step.caveat = Caveat::kStopsAtUsersEdit;
    }
  }

  void DecideAlone(Step& step) {
    const NameHistory& name = *step.name;
    const ErrnoOr<Entry> now = tree_.Look(name.path);
    if (!now.ok()) {
      step.action = StepAction::kFailed;
      step.detail = std::strerror(now.status().value());
      return;
    }
    step.now = now->info;
    step.edited_later = WasEditedLater(name, *now);
    if (now->info.is_regular()) {
      const FileHistory* file = history_.FindFile(now->info.id);
      if (file == nullptr) file = OriginalOf(step, *now);
      if (file != nullptr) {
        step.file_now = &PlanOf(*file);
        step.file_now->holders.push_back(&step);
      }
    }
    if (IsAsWanted(step, *now, contents_, tree_)) return;
    if ((step.edited_later || !now->exists()) && !MadeADifference(step)) return;

    if (step.edited_later && !force_) {
      // A directory that the user has made again will do.
      const bool is_remade = step.wanted->info.is_directory() &&
                             !name.left.entry.exists() &&
                             now->info.is_directory();
      if (!is_remade) step.action = StepAction::kEditedLater;
    } else if (!force_ && now->exists() &&
               InterferenceWith(name) == Interference::kBetweenRuns) {
      step.action = StepAction::kEditedBetweenRuns;
    } else {
      step.action =
          step.wanted->exists() ? StepAction::kRestore : StepAction::kRemove;
    }
  }

  // For a file that the span never saw. An undo may have put back a copy of the
  // file that the span left, or of the wanted one, and the two may look alike.
  const FileHistory* OriginalOf(Step& step, const Entry& now) {
    step.has_copy = IsCopyOfWanted(step, now, contents_, tree_);
    const FileHistory* left = step.name->left.file;
    const bool is_back = step.has_copy && step.file->history != left &&
                         now.info.links == step.wanted->info.links;
    return step.edited_later || is_back ? nullptr : left;
  }

  bool WasEditedLater(const NameHistory& name, const Entry& now) {
    if (!now.exists()) return false;
    if (name.was_changed_after_kill) return true;
    return !history_.IsAsLeft(name.path, name.left.entry, now) &&
           (name.staged == 0 || name.staged != git::StagedDigest(name.path));
  }

  // False if the span only opened or touched what is at the path.
  bool MadeADifference(const Step& step) {
    const NameHistory& name = *step.name;
    if (name.was_changed_after_kill ||
        (name.left.file != nullptr && name.left.file->has_changed_log) ||
        InterferenceWith(name) != Interference::kNone) {
      return true;
    }
    Entry left = name.left.entry;
    // Under a name that the span never saw, the file still has the new time.
    const bool lives_on = step.file != nullptr && step.file_now != step.file &&
                          step.file->has_other_names();
    if (!lives_on) left.info.modified_ns = step.wanted->info.modified_ns;
    return !LookAlike(*step.wanted, left) ||
           (step.file != nullptr && !contents_.HasSameBytes(name));
  }

  absl::Status NarrowToChosenPaths() {
    absl::flat_hash_set<const Step*> chosen;
    for (const Step& step : plan_.steps) {
      if ((request_.paths.empty() && AreaOf(*step.name) != Area::kAgentState) ||
          absl::StartsWith(Basename(step.path()), kTemporaryPrefix)) {
        chosen.insert(&step);
      }
    }
    for (const std::string& path : request_.paths) {
      bool found = false;
      for (const Step& step : plan_.steps) {
        if (!IsWithin(step.path(), path) &&
            DatabaseOf(step.path()) != DatabaseOf(path)) {
          continue;
        }
        chosen.insert(&step);
        found = true;
      }
      if (!found) {
        return absl::NotFoundError(absl::StrCat(
            "nothing changed at ", path, " in ", Describe(history_.span())));
      }
    }
    for (const auto& [history, file] : plan_.files) ChooseMove(file, chosen);
    // What is to come back needs the directories that it was in.
    for (auto step = plan_.steps.rbegin(); step != plan_.steps.rend(); ++step) {
      if (!chosen.contains(&*step)) {
        step->action = StepAction::kNone;
        step->caveat = Caveat::kNone;
      } else if (step->action == StepAction::kRestore) {
        const Step* parent = plan_.Find(Dirname(step->path()));
        if (parent != nullptr && !parent->now.is_directory()) {
          chosen.insert(parent);
        }
      }
    }
    return absl::OkStatus();
  }

  // Either name of a moved file stands for the move.
  static void ChooseMove(const FilePlan& file,
                         absl::flat_hash_set<const Step*>& chosen) {
    for (const Step* origin : file.wanted_at) {
      if (origin->file_now == &file) continue;
      for (const Step* holder : file.holders) {
        if (holder->file == &file) continue;
        if (chosen.contains(holder)) chosen.insert(origin);
        if (chosen.contains(origin) && !holder->wanted->exists()) {
          chosen.insert(holder);
        }
      }
    }
  }

  void LeaveOccupiedDirectories() {
    for (auto step = plan_.steps.rbegin(); step != plan_.steps.rend(); ++step) {
      if (!step->acts() || !step->now.is_directory() ||
          step->wanted->info.is_directory()) {
        continue;
      }
      const auto names = tree_.List(step->path());
      const auto goes = [&](const std::string& name) {
        const Step* child = plan_.Find(JoinPath(step->path(), name));
        return child != nullptr && child->action == StepAction::kRemove;
      };
      if (!names.ok() || !std::all_of(names->begin(), names->end(), goes)) {
        step->action = StepAction::kHoldsOtherFiles;
      }
    }
  }

  // Whether a link or file that is going to stay stands in place of `directory`
  // or of one of its ancestors.
  bool IsObstructed(absl::string_view directory) {
    for (; directory.size() > 1; directory = Dirname(directory)) {
      const Step* step = plan_.Find(directory);
      if (step != nullptr && step->acts()) {
        return step->wanted->exists() && !step->wanted->info.is_directory();
      }
      const ErrnoOr<Entry> now = tree_.Stat(directory);
      if (now.ok() && now->exists()) return !now->info.is_directory();
    }
    return false;
  }

  void LeaveOrphans() {
    absl::string_view parent;
    bool obstructed = false;
    for (Step& step : plan_.steps) {
      if (step.action != StepAction::kRestore) continue;
      if (parent != Dirname(step.path())) {
        parent = Dirname(step.path());
        obstructed = IsObstructed(parent);
      }
      if (obstructed) step.action = StepAction::kParentReplaced;
    }
  }

  // A file from before the span that cannot go back must stay where it is.
  bool LeaveOnlyCopies() {
    bool found = false;
    for (const auto& [history, file] : plan_.files) {
      const auto has_it = [&file = file](const Step* step) {
        return step->action == StepAction::kRestore ||
               (!step->acts() && step->file_now == &file);
      };
      const auto stays = [](const Step* step) { return !step->acts(); };
      const bool is_put_off =
          file.wanted_at.empty()
              ? !force_ && IsDisplaced(file)
              : std::any_of(file.wanted_at.begin(), file.wanted_at.end(),
                            std::mem_fn(&Step::is_left));
      if (!is_put_off ||
          std::any_of(file.wanted_at.begin(), file.wanted_at.end(), has_it) ||
          std::any_of(file.holders.begin(), file.holders.end(), stays)) {
        continue;
      }
      for (Step* holder : file.holders) {
        holder->action = StepAction::kHoldsOnlyCopy;
        found = true;
      }
    }
    return found;
  }

  // Whether it is somebody else's file that no name leads back to, because the
  // user has since put something else where it was. Further links do not make
  // up for a name that it is known to have lost, since they may be the store's.
  static bool IsDisplaced(const FilePlan& file) {
    return file.version != nullptr && !file.holders.empty() &&
           (file.history->had_a_name ||
            file.holders.front()->now.links <= file.holders.size());
  }

  History& history_;
  const UndoRequest& request_;
  const bool force_;
  Plan& plan_;
  Contents contents_;
  Tree tree_;
};

}  // namespace

Step* Plan::Find(absl::string_view path) {
  const auto found = std::partition_point(
      steps.begin(), steps.end(),
      [path](const Step& step) { return step.path() < path; });
  return found != steps.end() && found->path() == path ? &*found : nullptr;
}

absl::Status MakePlan(History& history, const UndoRequest& request,
                      Plan& plan) {
  return Planner(history, request, plan).Decide();
}

std::string WhyLeft(const Step& step) {
  switch (step.action) {
    case StepAction::kEditedLater:
      return "it was changed after the run";
    case StepAction::kEditedBetweenRuns:
      return "somebody else changed it between two of the runs";
    case StepAction::kMovedAndEdited:
      return "it was moved, and changed after the run";
    case StepAction::kInUse:
      return absl::StrCat(step.detail, " has it open for writing");
    case StepAction::kNotKept:
      return "its old contents are not kept";
    case StepAction::kOutputNotKept:
      return "its old build output is not kept, so build it again";
    case StepAction::kHoldsOtherFiles:
      return "it holds files that stay";
    case StepAction::kHoldsOnlyCopy:
      return "it is a file from before the run that cannot move back";
    case StepAction::kParentReplaced:
      return "a link or file has taken the place of its directory";
    case StepAction::kSharesFate:
    case StepAction::kFailed:
      return step.detail;
    default:
      if (step.caveat == Caveat::kChangedInStore) {
        return "it is back, but was written since the run removed it, under "
               "another name or through an open descriptor, and its old "
               "contents are not kept";
      }
      return step.caveat == Caveat::kStopsAtUsersEdit
                 ? "somebody else changed it meanwhile, so it goes back only "
                   "to their version"
                 : "it had other names, which were not found and keep the "
                   "change";
  }
}

}  // namespace cordon::journal
