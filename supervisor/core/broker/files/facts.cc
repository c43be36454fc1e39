#include "core/broker/files/facts.h"

#include <fcntl.h>

#include <algorithm>

#include "core/base/fd.h"
#include "core/base/files.h"
#include "core/base/path.h"
#include "core/broker/files/redirections.h"
#include "core/git/stored_contents.h"

namespace cordon {

DiskFacts::DiskFacts(const FilePolicy& policy, Provenance& provenance)
    : policy_(policy),
      provenance_(provenance),
      repositories_(git::Repositories::Create(policy.rules().dirs.home)),
      output_directories_(policy, provenance, *repositories_) {}

DirectoryFacts DiskFacts::Directory(const std::string& path) {
  return output_directories_.FactsOf(path);
}

// What cannot be examined counts as the user's.
Origin DiskFacts::OriginOf(const std::string& path) {
  const ErrnoOr<FileInfo> info = StatAt(AT_FDCWD, path);
  if (info.ok()) return provenance_.OriginOf(*info);
  const int error = info.status().value();
  return error == ENOENT || error == ENOTDIR ? Origin::kAbsent : Origin::kUser;
}

std::string DiskFacts::FirstBlock(const std::string& path) {
  const ErrnoOr<FileInfo> info = StatAt(AT_FDCWD, path);
  if (!info.ok() || !info->is_regular()) return "";
  const UniqueFd fd(open(
      path.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  std::string block(512, '\0');
  block.resize(
      std::max<ssize_t>(0, read(fd.get(), block.data(), block.size())));
  return block;
}

bool DiskFacts::IsNewer(const std::string& path, const std::string& other) {
  const ErrnoOr<FileInfo> a = StatAt(AT_FDCWD, path);
  const ErrnoOr<FileInfo> b = StatAt(AT_FDCWD, CanonicalPath(other));
  return a.ok() && b.ok() && a->changed_ns > b->changed_ns;
}

bool DiskFacts::IsTracked(const std::string& path) {
  return repositories_->IsTracked(path);
}

bool DiskFacts::IsUntracked(const std::string& path) {
  return !repositories_->MayHoldTrackedFile(path);
}

bool DiskFacts::IsIgnored(const std::string& path) {
  return repositories_->Ignores(path, PathKind::kFile);
}

bool DiskFacts::IsSaved(const std::string& path) {
  return IsTracked(path) && git::IsHeldByGit(git::FindStored(path));
}

const std::vector<std::string>& DiskFacts::Redirections() {
  std::call_once(redirections_found_,
                 [this] { redirections_ = FindRedirections(policy_.rules()); });
  return redirections_;
}

}  // namespace cordon
