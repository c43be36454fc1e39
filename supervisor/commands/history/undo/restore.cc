#include "commands/history/undo/restore.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <functional>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "core/base/files.h"
#include "core/base/path.h"
#include "core/journal/entry_io.h"
#include "core/journal/file_bytes.h"
#include "core/journal/tree.h"

namespace cordon::journal {
namespace {

constexpr mode_t kMissingParentMode = 0755;

class Restorer : private NullWaiter {
 public:
  Restorer(Plan& plan, Journal& journal, UndoRequest::LaterEdits later_edits)
      : plan_(plan), journal_(journal), later_edits_(later_edits) {}

  size_t Run(const Progress& progress) {
    std::deque<Step>& steps = plan_.steps;
    const size_t total =
        std::count_if(steps.begin(), steps.end(), std::mem_fn(&Step::acts));
    size_t done = 0;
    for (Step& step : steps) {
      if (step.action == StepAction::kRestore && step.file != nullptr) {
        Secure(*step.file);
      }
    }
    for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
      if (step->action == StepAction::kRemove) progress(++done, total);
      if (IsInTheWay(*step)) RecordResult(*step, Remove(*step));
    }
    for (Step& step : steps) {
      if (step.action != StepAction::kRestore) continue;
      progress(++done, total);
      RecordResult(step, PutBack(step));
    }
    for (const auto& [file, place] : places_) {
      if (!place.is_aside) continue;
      for (Step* step : file->wanted_at) {
        absl::StrAppend(&step->detail, "; the file is now ", place.path);
      }
    }
    return unrecorded_;
  }

 private:
  // Where a file is in the tree.
  struct Place {
    std::string path;
    bool is_aside = false;  // Under a temporary name.
    bool is_repaired = false;
  };

  static void RecordResult(Step& step, Errno error) {
    if (error.ok()) return;
    step.action = StepAction::kFailed;
    step.detail = error.value() == ECANCELED
                      ? "what is there now cannot be kept, so only --force "
                        "replaces it"
                      : std::strerror(error.value());
  }

  // A file is replaced in one step, by a rename; a directory cannot be.
  static bool IsInTheWay(const Step& step) {
    return step.acts() && step.now.mode != 0 &&
           (step.action == StepAction::kRemove ||
            step.now.is_directory() != step.wanted->info.is_directory());
  }

  Errno Recorded(const absl::Status& status) {
    if (status.ok()) return Errno();
    if (later_edits_ == UndoRequest::LaterEdits::kKeep &&
        !absl::IsResourceExhausted(status)) {
      return Errno(ECANCELED);
    }
    ++unrecorded_;
    return Errno();
  }

  Content ContentAt(absl::string_view path) {
    const Step* step = plan_.Find(path);
    return step != nullptr ? step->name->content : Content::kWork;
  }

  // Tells the journal of what is at `path`, which may be nothing.
  Errno Announce(const std::string& path,
                 absl::FunctionRef<absl::Status(const Subject&)> tell) {
    ASSIGN_OR_RETURN(const Entry now, tree_.Stat(path));
    const Content content = ContentAt(path);
    if (!now.exists()) return Recorded(journal_.WillCreate(path, content));
    ASSIGN_OR_RETURN(const Tree::Place place, tree_.Locate(path));
    return Recorded(tell(
        {place.parent_fd, place.name, path, now.info, Actor::kOther, content}));
  }

  // If this undo is killed, the next one gives the directory its mode back.
  void WillOpenUp(const std::string& path, const FileInfo& info) {
    Tree tree(Tree::Modes::kRespect);
    const ErrnoOr<Tree::Place> place = tree.Locate(path);
    if (!place.ok()) return;
    journal_
        .WillChangeMetadata({place->parent_fd, place->name, path, info,
                             Actor::kOther, ContentAt(path)})
        .IgnoreError();
  }

  Errno AnnounceRemoval(const std::string& path) {
    return Announce(path, [this](const Subject& subject) {
      return journal_.WillRemove(subject, *this, Removal::kUnlinked);
    });
  }

  // What undo puts back was made by whoever made it first.
  void AnnounceArrival(const std::string& path, const FileInfo& info,
                       Maker maker) {
    if (maker == Maker::kUser) journal_.provenance().NoteReplaced(path);
    journal_.DidCreate(info, path);
  }

  std::string TemporaryIn(absl::string_view directory) {
    return JoinPath(directory,
                    absl::StrCat(kTemporaryPrefix, absl::Hex(started_ns_), "-",
                                 ++temporaries_));
  }

  // Gives the file at `from` the name `to`, by linkat or renameat2.
  template <typename Call>
  Errno Rename(const std::string& from, const std::string& to, Call call) {
    RETURN_IF_ERROR(Announce(from, [&](const Subject& subject) {
      return journal_.WillLink(subject, to, ContentAt(to));
    }));
    ASSIGN_OR_RETURN(const Tree::Place source, tree_.LocateForChange(from));
    const UniqueFd source_parent(fcntl(source.parent_fd, F_DUPFD_CLOEXEC, 0));
    ASSIGN_OR_RETURN(const Tree::Place target, tree_.LocateForChange(to));
    return Errno::Of(call(source_parent.get(), source.name.c_str(),
                          target.parent_fd, target.name.c_str(), 0));
  }

  // Makes sure that a file which is in the tree keeps a name meanwhile. If all
  // its names are to go, it moves to a directory that stays, since the names
  // that files have and the names that they need may form any knot.
  void Secure(FilePlan& file) {
    if (places_.contains(&file)) return;
    if (file.source == FilePlan::Source::kTwin) places_[&file] = {file.path};
    if (file.source != FilePlan::Source::kHolder) return;
    const auto stays = std::find_if_not(
        file.holders.begin(), file.holders.end(), std::mem_fn(&Step::vacates));
    if (stays != file.holders.end()) {
      places_[&file] = {(*stays)->path()};
      return;
    }
    Step& holder = *file.holders.front();
    absl::string_view directory = Dirname(holder.path());
    for (absl::string_view above = directory; above.size() > 1;
         above = Dirname(above)) {
      const Step* step = plan_.Find(above);
      if (step != nullptr && !step->wanted->info.is_directory()) {
        directory = Dirname(above);
      }
    }
    const std::string aside = TemporaryIn(directory);
    const Errno error = Rename(holder.path(), aside, renameat2);
    if (error.ok()) {
      holder.now = {};
      places_[&file] = {aside, true};
      return;
    }
    RecordResult(holder, error);
    for (Step* step : file.wanted_at) RecordResult(*step, error);
  }

  Errno Remove(Step& step) {
    const std::string& path = step.path();
    RETURN_IF_ERROR(AnnounceRemoval(path));
    ASSIGN_OR_RETURN(const Tree::Place place, tree_.LocateForChange(path));
    const bool is_directory = step.now.is_directory();
    RETURN_IF_ERROR(Errno::Of(unlinkat(place.parent_fd, place.name.c_str(),
                                       is_directory ? AT_REMOVEDIR : 0)));
    if (is_directory) tree_.Forget(path);
    step.now = {};
    return Errno();
  }

  Errno MakeDirectory(const std::string& path, mode_t mode, Maker maker) {
    RETURN_IF_ERROR(Recorded(journal_.WillCreate(path, ContentAt(path))));
    ASSIGN_OR_RETURN(const Tree::Place place, tree_.LocateForChange(path));
    RETURN_IF_ERROR(
        Errno::Of(mkdirat(place.parent_fd, place.name.c_str(), mode)));
    ASSIGN_OR_RETURN(const FileInfo made, StatAt(place.parent_fd, place.name));
    AnnounceArrival(path, made, maker);
    return Errno();
  }

  // For a directory that the user has removed since the run.
  Errno MakeParents(const std::string& path) {
    const Errno error = tree_.Locate(path).status();
    if (error.value() != ENOENT) return error;
    const std::string parent(Dirname(path));
    RETURN_IF_ERROR(MakeParents(parent));
    return MakeDirectory(parent, kMissingParentMode, Maker::kUser);
  }

  Errno SetMetadata(const std::string& path, const Entry& wanted) {
    ASSIGN_OR_RETURN(const Entry now, tree_.Look(path));
    if (LookAlike(now, wanted)) return Errno();
    RETURN_IF_ERROR(Announce(path, [this](const Subject& subject) {
      return journal_.WillChangeMetadata(subject);
    }));
    ASSIGN_OR_RETURN(const Tree::Place place, tree_.Locate(path));
    RETURN_IF_ERROR(ApplyMetadata(place.parent_fd, place.name, wanted));
    if (wanted.info.is_directory()) tree_.Forget(path);
    return Errno();
  }

  Errno PutBack(Step& step) {
    const std::string& path = step.path();
    RETURN_IF_ERROR(MakeParents(path));
    if (step.wanted->info.is_directory()) {
      if (!step.now.is_directory()) {
        RETURN_IF_ERROR(MakeDirectory(path, kPrivateDirectoryMode, step.maker));
      }
    } else if (step.file == nullptr) {
      RETURN_IF_ERROR(MakeSpecial(step));
    } else {
      if (step.vacates() || step.now.mode == 0) RETURN_IF_ERROR(GiveName(step));
      return RepairOnce(*step.file, path);
    }
    return SetMetadata(path, *step.wanted);
  }

  // A symbolic link, a FIFO or a socket.
  Errno MakeSpecial(Step& step) {
    const Entry& wanted = *step.wanted;
    if (step.now.mode != 0) RETURN_IF_ERROR(Remove(step));
    RETURN_IF_ERROR(AnnounceRemoval(step.path()));
    ASSIGN_OR_RETURN(const Tree::Place place,
                     tree_.LocateForChange(step.path()));
    const char* name = place.name.c_str();
    RETURN_IF_ERROR(Errno::Of(
        wanted.info.is_symlink()
            ? symlinkat(wanted.link_target.c_str(), place.parent_fd, name)
            : mknodat(place.parent_fd, name, wanted.info.mode,
                      wanted.info.special_device)));
    ASSIGN_OR_RETURN(const FileInfo made, StatAt(place.parent_fd, place.name));
    AnnounceArrival(step.path(), made, step.maker);
    return Errno();
  }

  // Makes the step's path lead to its file.
  Errno GiveName(Step& step) {
    const FilePlan& file = *step.file;
    const std::string& path = step.path();
    const auto found = places_.find(&file);
    if (found == places_.end()) {
      RETURN_IF_ERROR(FetchFromStore(step));
      places_[&file] = {path};
      return Errno();
    }
    Place& place = found->second;
    if (place.is_aside) {
      RETURN_IF_ERROR(AnnounceRemoval(path));
      RETURN_IF_ERROR(Rename(place.path, path, renameat2));
      place = {path};
      return Errno();
    }
    // A moved file whose new name is to stay too was never linked with it.
    if (file.version->entry.info.links == 1 && file.wanted_at.size() == 1) {
      ASSIGN_OR_RETURN(
          const UniqueFd from,
          file.repair == FilePlan::Repair::kRewrite
              ? OpenRegularFile(AT_FDCWD, file.version->copy, O_RDONLY)
              : tree_.OpenToRead(place.path));
      return Recreate(step, from.get());
    }
    if (step.now.mode != 0) RETURN_IF_ERROR(Remove(step));
    return Rename(place.path, path, linkat);
  }

  Errno FetchFromStore(Step& step) {
    const std::string& stored = step.file->path;
    if (step.file->source == FilePlan::Source::kLink) {
      const Errno error = MoveFromStore(step);
      if (error.value() != EXDEV) return error;
    }
    ASSIGN_OR_RETURN(const UniqueFd from,
                     OpenRegularFile(AT_FDCWD, stored, O_RDONLY));
    const Errno error = Recreate(step, from.get());
    // With no room for a second copy, the store gives up its own.
    const ErrnoOr<FileInfo> copy = StatAt(from.get());
    const bool can_move =
        copy.ok() && copy->links == 1 && copy->size == step.wanted->info.size;
    return error.value() == ENOSPC && can_move && MoveFromStore(step).ok()
               ? Errno()
               : error;
  }

  Errno MoveFromStore(const Step& step) {
    const std::string& path = step.path();
    RETURN_IF_ERROR(AnnounceRemoval(path));
    ASSIGN_OR_RETURN(const Tree::Place place, tree_.LocateForChange(path));
    RETURN_IF_ERROR(Errno::Of(renameat(AT_FDCWD, step.file->path.c_str(),
                                       place.parent_fd, place.name.c_str())));
    ASSIGN_OR_RETURN(const FileInfo info, StatAt(place.parent_fd, place.name));
    // A file with other names is not new, so its repair must be kept.
    if (info.links == 1) AnnounceArrival(path, info, step.maker);
    return Errno();
  }

  // What is at the path stays there until the new file is whole.
  Errno Recreate(const Step& step, int from) {
    const std::string& path = step.path();
    const std::string draft = TemporaryIn(Dirname(path));
    RETURN_IF_ERROR(Recorded(journal_.WillCreate(draft, step.name->content)));
    ASSIGN_OR_RETURN(Tree::Place place, tree_.LocateForChange(draft));
    const UniqueFd to(openat(place.parent_fd, place.name.c_str(),
                             O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                             kPrivateFileMode));
    if (!to.valid()) return Errno::Last();
    const auto size = step.wanted->info.size;
    Errno error = CloneBytes(from, to.get())
                      ? Errno::Of(ftruncate(to.get(), static_cast<off_t>(size)))
                      : CopyBytes(from, to.get(), size);
    if (error.ok()) error = AnnounceRemoval(path);
    ASSIGN_OR_RETURN(place, tree_.LocateForChange(draft));
    if (error.ok()) {
      error = Errno::Of(renameat(place.parent_fd, place.name.c_str(),
                                 place.parent_fd,
                                 std::string(Basename(path)).c_str()));
    }
    if (!error.ok()) {
      unlinkat(place.parent_fd, place.name.c_str(), 0);
      return error;
    }
    ASSIGN_OR_RETURN(const FileInfo made, StatAt(to.get()));
    AnnounceArrival(path, made, step.maker);
    step.file->repair = FilePlan::Repair::kMetadata;
    return Errno();
  }

  // In place, so that all the file's names get its old state back.
  Errno RepairOnce(const FilePlan& file, const std::string& path) {
    using Repair = FilePlan::Repair;
    if (std::exchange(places_[&file].is_repaired, true) ||
        file.repair == Repair::kNothing) {
      return Errno();
    }
    const Version& version = *file.version;
    if (file.repair != Repair::kMetadata) {
      RETURN_IF_ERROR(Announce(path, [this](const Subject& subject) {
        return journal_.WillWrite(subject, *this);
      }));
      ASSIGN_OR_RETURN(const Tree::Place place, tree_.Locate(path));
      ASSIGN_OR_RETURN(const UniqueFd to,
                       OpenRegularFile(place.parent_fd, place.name, O_WRONLY));
      RETURN_IF_ERROR(
          file.repair == Repair::kRewrite
              ? Rewrite(version, to.get())
              : Errno::Of(ftruncate(
                    to.get(), static_cast<off_t>(version.entry.info.size))));
    }
    return SetMetadata(path, version.entry);
  }

  static Errno Rewrite(const Version& version, int to) {
    ASSIGN_OR_RETURN(const UniqueFd from,
                     OpenRegularFile(AT_FDCWD, version.copy, O_RDONLY));
    RETURN_IF_ERROR(Errno::Of(ftruncate(to, 0)));
    return CopyBytes(from.get(), to, version.entry.info.size);
  }

  Plan& plan_;
  Journal& journal_;
  const UndoRequest::LaterEdits later_edits_;
  const int64_t started_ns_ = NowNs();
  size_t temporaries_ = 0;
  size_t unrecorded_ = 0;
  Tree tree_{[this](const std::string& path, const FileInfo& info) {
    WillOpenUp(path, info);
  }};
  absl::flat_hash_map<const FilePlan*, Place> places_;
};

}  // namespace

size_t Restore(Plan& plan, Journal& journal,
               UndoRequest::LaterEdits later_edits, const Progress& progress) {
  return Restorer(plan, journal, later_edits).Run(progress);
}

}  // namespace cordon::journal
