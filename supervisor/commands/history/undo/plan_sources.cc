#include "commands/history/undo/plan_sources.h"

#include <fcntl.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "core/base/files.h"
#include "core/base/path.h"
#include "core/journal/file_bytes.h"

namespace cordon::journal {
namespace {

using Repair = FilePlan::Repair;
using Source = FilePlan::Source;

bool StartsLike(const std::string& stored, const ErrnoOr<UniqueFd>& file,
                uint64_t size) {
  const ErrnoOr<UniqueFd> copy = OpenRegularFile(AT_FDCWD, stored, O_RDONLY);
  return copy.ok() && file.ok() &&
         HaveSameBytes(copy->get(), file->get(), size);
}

bool HasWantedBytes(const Step& step, Contents& contents, Tree& tree) {
  const std::string stored =
      contents.FindInStore(*step.file->history, *step.file->version,
                           Contents::Search::kLaterRunsToo);
  return StartsLike(stored, tree.OpenToRead(step.path()),
                    step.wanted->info.size);
}

// What would give the file itself, now as `seen`, its old bytes again.
std::optional<Repair> RepairOf(const FilePlan& file, const FileInfo& seen,
                               absl::FunctionRef<ErrnoOr<UniqueFd>()> open) {
  const Version& version = *file.version;
  const uint64_t size = version.entry.info.size;
  const Repair in_place =
      seen.size == size ? Repair::kMetadata : Repair::kTruncate;
  if (version.bytes == Version::Bytes::kCopied && PathExists(version.copy)) {
    return seen.size >= size && StartsLike(version.copy, open(), size)
               ? in_place
               : Repair::kRewrite;
  }
  const ErrnoOr<UniqueFd> fd =
      version.bytes == Version::Bytes::kPrefix ? open() : UniqueFd();
  if (!fd.ok() ||
      !Contents::StillHas(*file.history, version, fd->get(), seen)) {
    return std::nullopt;
  }
  return in_place;
}

class SourceChooser {
 public:
  SourceChooser(Plan& plan, History& history, Contents& contents,
                UndoRequest::LaterEdits later_edits)
      : plan_(plan),
        history_(history),
        contents_(contents),
        force_(later_edits == UndoRequest::LaterEdits::kOverwrite) {}

  void Run() {
    for (auto& [history, file] : plan_.files) {
      if (HasComeApart(file)) Rejoin(file);
    }
    // In the order of paths, which spares the tree most of its lookups.
    for (const Step& step : plan_.steps) {
      FilePlan* file = step.file;
      if (step.action != StepAction::kRestore || file == nullptr ||
          file->source != Source::kNone) {
        continue;
      }
      // A repair through the store's link would change a name in the tree
      // without a record of that name, so that it could not be reversed.
      const bool is_found =
          TryHolders(*file) || (WasChanged(*file) && TryTwin(*file)) ||
          TryLinks(*file) || TryTwin(*file) || TryEarlierCopy(*file);
      if (!is_found) TryCopy(*file);
      if (file->source != Source::kNone) Rejoin(*file);
      if (file->source == Source::kNone) LeaveAll(*file);
    }
  }

 private:
  bool TryHolders(FilePlan& file) {
    if (file.holders.empty()) return false;
    const Step& holder = *file.holders.front();
    const bool is_edited = holder.edited_later;
    if (is_edited && !force_) return true;
    const std::optional<Repair> repair = RepairOf(
        file, holder.now, [&] { return tree_.OpenToRead(holder.path()); });
    // A new file takes its place in one step, and needs no copy of this one.
    if (repair == Repair::kRewrite && holder.now.links == 1) return false;
    if (repair > Repair::kMetadata && HasGainedNames(file)) {
      if (TryCopy(file) && file.has_other_names()) {
        AddCaveat(file, Caveat::kOtherNamesChanged);
      }
      return true;
    }
    if (!repair && (!is_edited || TryCopy(file))) return false;
    Use(file, Source::kHolder, "", repair);
    return true;
  }

  bool TryLinks(FilePlan& file) {
    for (const std::string& link : file.history->links) {
      const ErrnoOr<FileInfo> seen = StatAt(AT_FDCWD, link);
      if (seen.ok() && TryInstance(file, Source::kLink, link, *seen, [&link] {
            return OpenRegularFile(AT_FDCWD, link, O_RDONLY);
          })) {
        return true;
      }
    }
    return false;
  }

  bool TryTwin(FilePlan& file) {
    if (!file.holders.empty() || !file.has_other_names()) return false;
    if (!twins_) FindTwins();
    const auto found = twins_->find(file.history->left.info.id);
    if (found == twins_->end()) return false;
    const std::string& path = found->second;
    const ErrnoOr<Entry> seen = tree_.Stat(path);
    return seen.ok() && TryInstance(file, Source::kTwin, path, seen->info,
                                    [&] { return tree_.OpenToRead(path); });
  }

  // For the file itself, under a name that the plan has no step for.
  bool TryInstance(FilePlan& file, Source source, const std::string& path,
                   const FileInfo& seen,
                   absl::FunctionRef<ErrnoOr<UniqueFd>()> open) {
    const FileInfo& left = file.history->left.info;
    const bool is_written =
        seen.size != left.size ||
        (seen.modified_ns != left.modified_ns &&
         (left.links > 1 || seen.modified_ns >= left.changed_ns));
    const bool is_edited =
        is_written || (left.links > 1 && seen.mode != left.mode);
    if (is_edited && !WasChanged(file)) {
      const bool has_other_bytes =
          is_written && RepairOf(file, seen, open) != Repair::kMetadata;
      // The edit stays under the other names, and this one parts from them.
      if (has_other_bytes && TryCopy(file)) return true;
      Use(file, source, path, std::nullopt);
      if (has_other_bytes) AddCaveat(file, Caveat::kChangedInStore);
      return true;
    }
    if (is_edited && !force_) {
      Use(file, source, path, std::nullopt);
      return true;
    }
    // The span may have set its time just before removing it, unrecorded.
    const bool is_sealed = source == Source::kLink && left.links == 1 &&
                           file.version == file.history->base() &&
                           file.version->bytes == Version::Bytes::kUntouched;
    if (is_sealed) {
      Use(file, source, path, Repair::kMetadata);
      return true;
    }
    const std::optional<Repair> repair = RepairOf(file, seen, open);
    if (repair) Use(file, source, path, repair);
    return repair.has_value();
  }

  // An earlier undo may have brought back only some of the file's names.
  static bool TryEarlierCopy(FilePlan& file) {
    for (const Step* step : file.wanted_at) {
      if (step->has_copy && step->action == StepAction::kNone) {
        Use(file, Source::kTwin, step->path(), Repair::kMetadata);
        return true;
      }
    }
    return false;
  }

  bool TryCopy(FilePlan& file) {
    file.path = contents_.FindInStore(*file.history, *file.version,
                                      Contents::Search::kLaterRunsToo);
    if (file.path.empty()) return false;
    file.source = Source::kCopy;
    if (file.holders.empty() && file.has_other_names() && WasChanged(file)) {
      AddCaveat(file, Caveat::kOtherNamesChanged);
    }
    return true;
  }

  // Without a `repair`, the file comes back with somebody else's edit in it.
  static void Use(FilePlan& file, Source source, const std::string& path,
                  std::optional<Repair> repair) {
    file.source = source;
    file.path = path;
    file.repair = repair.value_or(Repair::kNothing);
    if (!repair && (WasChanged(file) || source == Source::kHolder)) {
      AddCaveat(file, Caveat::kStopsAtUsersEdit);
    }
  }

  // Undos that were killed may have put back a different copy at each name.
  static bool HasComeApart(const FilePlan& file) {
    return std::any_of(file.wanted_at.begin(), file.wanted_at.end(),
                       [&file](const Step* step) {
                         const Step* first = file.wanted_at.front();
                         return step->action == StepAction::kNone &&
                                first->action == StepAction::kNone &&
                                step->now.is_regular() &&
                                first->now.is_regular() &&
                                !step->edited_later && !first->edited_later &&
                                step->now.id != first->now.id;
                       });
  }

  // A copy that would do by itself must still be linked with the other names.
  static void Rejoin(FilePlan& file) {
    for (Step* step : file.wanted_at) {
      if (step->action == StepAction::kNone && step->now.is_regular() &&
          step->file_now != &file && !step->edited_later &&
          step->path() != file.path) {
        step->action = StepAction::kRestore;
      }
    }
  }

  static void AddCaveat(FilePlan& file, Caveat caveat) {
    for (Step* step : file.wanted_at) step->caveat = caveat;
  }

  // Whether somebody has linked it since, as `cp -al` does for a backup. Such a
  // name must keep the bytes that it was given.
  static bool HasGainedNames(const FilePlan& file) {
    const size_t known =
        file.holders.size() + absl::c_count_if(file.history->links, PathExists);
    const size_t unseen =
        file.has_other_names()
            ? file.version->entry.info.links - file.wanted_at.size()
            : 0;
    return file.holders.front()->now.links > known + unseen;
  }

  static bool WasChanged(const FilePlan& file) {
    return !LookAlike(file.version->entry, file.history->left);
  }

  static void LeaveAll(FilePlan& file) {
    const bool is_edited =
        !file.holders.empty() &&
        file.holders.front()->action == StepAction::kEditedLater;
    for (Step* step : file.wanted_at) {
      if (step->action != StepAction::kRestore) continue;
      const bool is_output = step->name->content == Content::kOutput &&
                             file.version->maker != Maker::kUser;
      step->action = is_edited   ? StepAction::kMovedAndEdited
                     : is_output ? StepAction::kOutputNotKept
                                 : StepAction::kNotKept;
    }
  }

  // Looks through the workspace for further names of the span's files. This is
  // needed only when a run removed one name of a file that has several.
  void FindTwins() {
    twins_.emplace();
    std::vector<std::string> left = {history_.span().workspace};
    while (!left.empty()) {
      const std::string directory = std::move(left.back());
      left.pop_back();
      const auto names = tree_.List(directory);
      if (!names.ok()) continue;
      for (const std::string& name : *names) {
        std::string path = JoinPath(directory, name);
        const ErrnoOr<Entry> entry = tree_.Stat(path);
        if (!entry.ok()) continue;
        if (entry->info.is_directory()) {
          left.push_back(std::move(path));
        } else if (history_.FindFile(entry->info.id) != nullptr) {
          twins_->try_emplace(entry->info.id, std::move(path));
        }
      }
    }
  }

  Plan& plan_;
  History& history_;
  Contents& contents_;
  const bool force_;
  Tree tree_;
  std::optional<absl::flat_hash_map<FileId, std::string>> twins_;
};

}  // namespace

bool IsAsWanted(const Step& step, const Entry& now, Contents& contents,
                Tree& tree) {
  if (!LookAlike(*step.wanted, now)) return false;
  if (step.file == nullptr) return true;
  const FilePlan& file = *step.file;
  const auto open = [&] { return tree.OpenToRead(step.path()); };
  if (step.file_now == step.file) {
    return RepairOf(file, now.info, open) == Repair::kMetadata;
  }
  // A copy will do, such as an earlier undo made, unless the file that is there
  // or the one that is wanted has other names to be linked with.
  if (!step.edited_later && step.file_now != nullptr &&
      (step.file_now->version != nullptr ||
       now.info.links != step.wanted->info.links)) {
    return false;
  }
  return step.has_copy || HasWantedBytes(step, contents, tree);
}

bool IsCopyOfWanted(const Step& step, const Entry& now, Contents& contents,
                    Tree& tree) {
  if (step.file == nullptr || !LookAlike(*step.wanted, now)) return false;
  const auto has_it = [&](const Step* other) {
    const ErrnoOr<Entry> entry = tree.Stat(other->path());
    return entry.ok() && entry->info.id == now.info.id;
  };
  return (now.info.links == 1 ||
          now.info.links == absl::c_count_if(step.file->wanted_at, has_it)) &&
         HasWantedBytes(step, contents, tree);
}

void ChooseSources(Plan& plan, History& history, Contents& contents,
                   UndoRequest::LaterEdits later_edits) {
  SourceChooser(plan, history, contents, later_edits).Run();
}

}  // namespace cordon::journal
