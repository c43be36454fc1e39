#include "core/broker/staging/content_facts.h"

#include <algorithm>

#include "core/base/files.h"
#include "core/broker/files/file_context.h"
#include "core/git/repository.h"

namespace cordon {
namespace {

// Past this, going back to a later version asks.
constexpr size_t kMaxEarlierVersionBytes = 16 << 20;

}  // namespace

DiskContentFacts::DiskContentFacts(FileContext& context)
    : context_(context), users_versions_(context.policy.rules().dirs.state) {}

std::vector<FileVersion> DiskContentFacts::EarlierVersions(
    const std::string& path) {
  const std::lock_guard lock(mutex_);
  const auto found = earlier_.find(path);
  return found == earlier_.end() ? std::vector<FileVersion>() : found->second;
}

bool DiskContentFacts::IsUsersVersion(
    const std::string& path, const std::optional<FileVersion>& version) {
  return users_versions_.Includes(path, version);
}

bool DiskContentFacts::IsOwnWorkTree(absl::string_view git_dir,
                                     absl::string_view value) {
  return git::IsOwnWorkTree(git_dir, value);
}

bool DiskContentFacts::LeadsThroughLink(const std::string& path) {
  return CanonicalPath(path) != path;
}

Guard DiskContentFacts::GuardOf(const std::string& path) {
  return context_.policy.zones()
      .Locate(path, PathKind::kFile, context_.facts)
      .guard;
}

void DiskContentFacts::RememberOldVersion(const ContentChange& change) {
  const Judgement& judgement = change.judgement;
  if (!change.before || judgement.zone == Zone::kAgentState ||
      judgement.guard == Guard::kGitConfig ||
      judgement.guard == Guard::kGitRunState) {
    return;  // These change often, and are judged by what they say.
  }
  bool is_first = false;
  {
    const std::lock_guard lock(mutex_);
    const auto [entry, is_new] = earlier_.try_emplace(judgement.target);
    std::vector<FileVersion>& versions = entry->second;
    is_first = is_new;
    const size_t size = sizeof(FileVersion) + change.before->bytes.size();
    if (earlier_bytes_ + size <= kMaxEarlierVersionBytes &&
        std::count(versions.begin(), versions.end(), *change.before) == 0) {
      earlier_bytes_ += size;
      versions.push_back(*change.before);
    }
  }
  if (is_first && change.program == Program::kGit &&
      context_.facts.OriginOf(judgement.target) == Origin::kUser) {
    users_versions_.Remember(judgement.target, *change.before);
  }
}

}  // namespace cordon
