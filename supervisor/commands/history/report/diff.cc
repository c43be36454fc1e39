#include "commands/history/report/diff.h"

#include <sys/stat.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/base/path.h"

namespace cordon::journal {
namespace {

// Nothing if only its times or its inode differ.
std::optional<ChangeKind> KindOf(const NameHistory& name, Contents& contents) {
  const Version* version = VersionBefore(name);
  const Entry& before = version ? version->entry : name.before().entry;
  const Entry& after = name.left.entry;
  if (!before.exists()) {
    return after.exists() ? std::optional(ChangeKind::kCreated) : std::nullopt;
  }
  if (!after.exists()) return ChangeKind::kDeleted;
  if ((before.info.mode & S_IFMT) != (after.info.mode & S_IFMT) ||
      before.link_target != after.link_target ||
      (before.info.is_regular() && !contents.HasSameBytes(name))) {
    return ChangeKind::kModified;
  }
  // The attributes of a new file are not recorded.
  const bool has_same_attributes =
      before.info.id != after.info.id || before.attributes == after.attributes;
  if (before.info.mode == after.info.mode &&
      before.info.uid == after.info.uid && before.info.gid == after.info.gid &&
      has_same_attributes) {
    return std::nullopt;
  }
  return ChangeKind::kMetadata;
}

void PairMoves(std::vector<FileDiff>& files) {
  absl::flat_hash_map<FileId, const NameHistory*> origins;
  for (const FileDiff& diff : files) {
    const FileInfo& before = diff.before().info;
    if (diff.before().exists() && !before.is_directory() &&
        before.id != diff.after().info.id) {
      origins[before.id] = diff.name;
    }
  }
  absl::flat_hash_set<const NameHistory*> moved;
  for (FileDiff& diff : files) {
    const auto origin = origins.extract(diff.after().info.id);
    if (origin.empty()) continue;
    diff.kind = ChangeKind::kMoved;
    diff.origin = origin.mapped();
    diff.moved_from = diff.origin->path;
    if (AreaOf(*origin.mapped()) == Area::kWork) diff.area = Area::kWork;
    moved.insert(origin.mapped());
  }
  std::erase_if(files, [&moved](const FileDiff& diff) {
    return diff.kind == ChangeKind::kDeleted && moved.contains(diff.name);
  });
}

}  // namespace

absl::string_view KindName(ChangeKind kind) {
  constexpr absl::string_view kNames[] = {"created", "deleted", "modified",
                                          "metadata", "moved"};
  return kNames[static_cast<int>(kind)];
}

bool FileDiff::destroys_users_file() const {
  return before().exists() && !before().info.is_directory() &&
         name->before().maker == Maker::kUser && kind != ChangeKind::kMetadata;
}

bool FileDiff::includes_users_edit() const {
  const FileHistory* file = name->left.file;
  return name->interference == Interference::kBetweenRuns ||
         (file != nullptr && file->interference == Interference::kBetweenRuns);
}

bool FileDiff::is_listed() const {
  return area == Area::kWork ||
         (area == Area::kOutput && destroys_users_file());
}

std::string Tally::Describe() const {
  std::vector<std::string> parts;
  const std::pair<size_t, absl::string_view> counts[] = {
      {created, "created"}, {modified, "modified"},
      {deleted, "deleted"}, {moved, "moved"},
      {in_git, "in .git"},  {in_output, "in build folders"}};
  for (const auto& [count, words] : counts) {
    if (count > 0) parts.push_back(absl::StrCat(count, " ", words));
  }
  return parts.empty() ? "no changes" : absl::StrJoin(parts, ", ");
}

absl::StatusOr<Diff> Diff::Of(const Span& span) {
  Diff diff;
  ASSIGN_OR_RETURN(diff.history_, History::Load(span));
  diff.contents_ = std::make_unique<Contents>(*diff.history_);
  for (const NameHistory* name : diff.history_->names()) {
    const Area area = AreaOf(*name);
    if (area == Area::kAgentState) continue;
    if (const std::optional<ChangeKind> kind = KindOf(*name, *diff.contents_)) {
      diff.files_.push_back({name, *kind, area});
    }
  }
  PairMoves(diff.files_);
  return diff;
}

std::vector<FileDiff> Diff::FilesWithin(
    const std::vector<std::string>& paths) const {
  std::vector<FileDiff> files;
  for (const FileDiff& diff : files_) {
    const auto covers = [&diff](const std::string& path) {
      return IsWithin(diff.path(), path) ||
             (!diff.moved_from.empty() && IsWithin(diff.moved_from, path));
    };
    if (std::any_of(paths.begin(), paths.end(), covers)) files.push_back(diff);
  }
  return files;
}

Tally Diff::Count() const {
  Tally tally;
  for (const FileDiff& diff : files_) {
    if (diff.area == Area::kGit) {
      ++tally.in_git;
    } else if (diff.area == Area::kOutput) {
      ++tally.in_output;
    } else if (diff.kind == ChangeKind::kCreated) {
      tally.created += diff.after().info.is_directory() ? 0 : 1;
    } else if (diff.kind == ChangeKind::kDeleted) {
      tally.deleted += diff.before().info.is_directory() ? 0 : 1;
    } else {
      ++(diff.kind == ChangeKind::kMoved ? tally.moved : tally.modified);
    }
  }
  return tally;
}

absl::StatusOr<Tally> TallyRun(const UserDirs& dirs, const RunInfo& run) {
  ASSIGN_OR_RETURN(const Diff diff,
                   Diff::Of({.id = run.id,
                             .dirs = dirs,
                             .workspace = run.current_workspace(),
                             .runs = {run}}));
  if (!diff.history().damaged().empty()) {
    return absl::DataLossError("its journal is cut short or damaged");
  }
  return diff.Count();
}

}  // namespace cordon::journal
