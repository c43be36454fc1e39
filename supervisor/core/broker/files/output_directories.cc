#include "core/broker/files/output_directories.h"

#include <fcntl.h>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "core/base/files.h"
#include "core/base/path.h"

namespace cordon {
namespace {

const BuiltinNode& Markers() {
  static const BuiltinNode& markers = FileLists()["disposable"]["markers"];
  return markers;
}

}  // namespace

DirectoryFacts OutputDirectories::FactsOf(const std::string& path) {
  const std::lock_guard lock(mutex_);
  const auto [entry, is_new] = directories_.try_emplace(path);
  if (is_new) entry->second = Examine(path);
  return entry->second;
}

bool OutputDirectories::Preexists(const FileInfo& info) {
  return IsPreexisting(provenance_.OriginOf(info));
}

DirectoryFacts OutputDirectories::Examine(const std::string& path) {
  const ErrnoOr<FileInfo> info = StatAt(AT_FDCWD, path);
  const bool preexists = info.ok() && Preexists(*info);
  DirectoryFacts facts = {
      .holds_users_files =
          (info.ok() && holding_users_files_.contains(info->id)) ||
          repositories_.MayHoldTrackedFile(path),
      .ignored = repositories_.Ignores(path, PathKind::kDirectory),
      .fresh = !preexists,
      .distrusted = preexists && distrusts_new_facts_};
  if (!info.ok() || facts.holds_users_files || facts.ignored) return facts;
  facts.marked = absl::c_any_of(Markers(), [&](const BuiltinNode& name) {
    const ErrnoOr<FileInfo> marker =
        StatAt(AT_FDCWD, JoinPath(path, name.text()));
    // The run cannot mark a directory that was there before it.
    return marker.ok() && (!preexists || Preexists(*marker));
  });
  return facts;
}

void OutputDirectories::WillChange(const std::string& path) {
  const absl::string_view name = Basename(path);
  if (Markers().Contains(name)) {
    const std::string directory(Dirname(path));
    const ErrnoOr<FileInfo> info = StatAt(AT_FDCWD, directory);
    if (!info.ok() || Preexists(*info)) return;
    const std::lock_guard lock(mutex_);
    if (const auto known = directories_.find(directory);
        known != directories_.end()) {
      known->second.marked = true;
    }
  } else if (name == ".gitignore" || absl::EndsWith(path, "/.git/index") ||
             absl::EndsWith(path, "/.git/info/exclude")) {
    DistrustNewFacts();
  }
}

// Examines the directories at the project's top while the facts are still the
// user's. Any other that is examined later is distrusted.
void OutputDirectories::DistrustNewFacts() {
  const std::lock_guard lock(mutex_);
  if (distrusts_new_facts_) return;
  const std::string& workspace = policy_.rules().workspace;
  for (const std::string& name : NamesIn(AT_FDCWD, workspace)) {
    const std::string path = JoinPath(workspace, name);
    if (policy_.zones().HasDisposableName(name) &&
        !directories_.contains(path)) {
      directories_[path] = Examine(path);
    }
  }
  distrusts_new_facts_ = true;
}

void OutputDirectories::UsersFilesArrived(const std::string& path) {
  DistrustNewFacts();
  const std::lock_guard lock(mutex_);
  for (std::string above = path; above != "/";
       above = std::string(Dirname(above))) {
    if (!policy_.zones().HasDisposableName(Basename(above))) continue;
    if (const auto info = StatAt(AT_FDCWD, above); info.ok()) {
      holding_users_files_.insert(info->id);
    }
    directories_.erase(above);
  }
}

void OutputDirectories::DirectoryChanged(const std::string& path) {
  const std::lock_guard lock(mutex_);
  directories_.erase(path);
  // '0' follows '/'.
  directories_.erase(directories_.lower_bound(path + '/'),
                     directories_.lower_bound(path + '0'));
}

}  // namespace cordon
