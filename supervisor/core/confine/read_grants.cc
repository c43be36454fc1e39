#include "core/confine/read_grants.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <map>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/base/file_info.h"
#include "core/base/files.h"
#include "core/base/path.h"

namespace cordon {
namespace {

// About a thousand entries on the common file systems.
constexpr uint64_t kCrowdedDirectoryBytes = 32 << 10;
constexpr size_t kMostProgramEntries = 200;

bool IsCrowdedAt(int directory, const std::string& name) {
  const ErrnoOr<FileInfo> info = StatAt(directory, name);
  return info.ok() && info->size > kCrowdedDirectoryBytes;
}

// Subdirectories and executable files, those that start with a dot first: tools
// install themselves there.
std::vector<std::string> ListProgramEntries(int directory) {
  std::vector<std::string> names = NamesIn(directory, ".");
  std::erase_if(names, [directory](const std::string& name) {
    const ErrnoOr<FileInfo> info = StatAt(directory, name);
    return !info.ok() || info->is_symlink() || (info->mode & 0111) == 0;
  });
  std::partition(names.begin(), names.end(),
                 [](const std::string& name) { return name[0] == '.'; });
  names.resize(std::min(names.size(), kMostProgramEntries));
  return names;
}

}  // namespace

bool IsCrowded(const std::string& directory) {
  return IsCrowdedAt(AT_FDCWD, directory);
}

// The cache file holds a version, the directory's change time and the names,
// with '/' between them.
std::vector<std::string> ReadGrants::ProgramEntries(int directory) {
  const ErrnoOr<FileInfo> info = StatAt(directory);
  if (!info.ok()) return {};
  const std::string cache =
      absl::StrCat(cache_directory_, "/", info->device, "-", info->id.inode);
  const std::string header = absl::StrCat("1/", info->changed_ns, "/");
  std::string text = ReadFile(cache, 1 << 20).value_or("");
  if (!absl::StartsWith(text, header)) {
    text = header + absl::StrJoin(ListProgramEntries(directory), "/");
    // Without the cache, the next start is only slower.
    WriteFileAtomically(cache, text).IgnoreError();
  }
  std::vector<std::string> names =
      absl::StrSplit(absl::StripPrefix(text, header), '/', absl::SkipEmpty());
  skipped_directories_ |= names.size() == kMostProgramEntries;
  return names;
}

absl::Status ReadGrants::AllowAround(
    const std::string& root, absl::Span<const absl::string_view> withheld) {
  // By the entry of `root` that they lie in.
  std::map<absl::string_view, std::vector<absl::string_view>> below;
  for (const absl::string_view path : withheld) {
    if (IsWithin(root, path)) return absl::OkStatus();
    if (!IsWithin(path, root)) continue;
    const absl::string_view rest = RelativePath(path, root);
    below[rest.substr(0, rest.find('/'))].push_back(path);
  }
  if (below.empty()) return ruleset_.Allow(root, grant_);

  const UniqueFd directory(open(root.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC));
  if (!directory.valid()) return absl::OkStatus();
  std::vector<std::string> names;
  if (!cache_directory_.empty() && IsCrowdedAt(directory.get(), "")) {
    names = ProgramEntries(directory.get());
  } else if (auto listed = ListDirectory(directory.get(), "."); listed.ok()) {
    names = *std::move(listed);
  } else if (listed.status().value() == EACCES) {
    skipped_directories_ = true;
  }
  for (const std::string& name : names) {
    if (below.contains(name)) continue;
    RETURN_IF_ERROR(ruleset_.AllowEntry(directory.get(), name, grant_));
  }
  for (const auto& [name, paths] : below) {
    RETURN_IF_ERROR(AllowAround(JoinPath(root, name), paths));
  }
  return absl::OkStatus();
}

}  // namespace cordon
