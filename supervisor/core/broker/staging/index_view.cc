#include "core/broker/staging/index_view.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <utility>

#include "absl/strings/escaping.h"
#include "core/base/byte_reader.h"
#include "core/base/files.h"
#include "core/base/path.h"
#include "core/broker/files/file_call.h"
#include "core/git/index_flags.h"
#include "core/git/layout.h"
#include "core/git/reader.h"

namespace cordon {
namespace {

using git::IndexEntry;

constexpr int64_t kIndexTimeUnitNs = 1'000'000'000;
constexpr size_t kEntryModifiedAt = 8;  // Seconds, in an entry's head.

// A quick test that most paths fail.
bool MayBeHidden(const FilePolicy& policy, const std::string& path) {
  const FileRules& rules = policy.rules();
  if (!rules.hidden.empty() &&
      policy.zones().LocateByPrefix(path).zone == Zone::kHidden) {
    return true;
  }
  return IsWithin(path, rules.workspace) &&
         std::any_of(rules.hide_patterns.begin(), rules.hide_patterns.end(),
                     [&](const PatternList& list) {
                       return list.Match(RelativePath(path, rules.workspace),
                                         PathKind::kFile) != nullptr;
                     });
}

bool IsUnreadable(FileCall& file_call, const std::string& path) {
  Node node = {.path = path};
  const ErrnoOr<FileInfo> info = StatAt(AT_FDCWD, path);
  if (!info.ok() || !info->is_regular()) return false;
  node.info = *info;
  return !file_call.Judge(FileOp::kRead, file_call.ObjectOf(node)).allowed();
}

absl::StatusOr<std::string> WithChecksum(const git::Layout& layout,
                                         std::string bytes) {
  ASSIGN_OR_RETURN(const git::Reader reader,
                   git::Reader::Open(layout.common_dir));
  ASSIGN_OR_RETURN(const std::string hex,
                   reader.AskAbout(git::protocol::kChecksum, bytes));
  return bytes.append(absl::HexStringToBytes(hex));
}

std::string ReadIndexFile(const Node& node) {
  const ErrnoOr<UniqueFd> fd = OpenWithoutLinks(
      node.parent.get(), node.name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  return fd.ok() ? ReadAll(fd->get(), git::kMaxIndexBytes).value_or("") : "";
}

}  // namespace

std::optional<UniqueFd> IndexView::Open(FileCall& file_call,
                                        const Node& index) {
  const FileInfo& info = *index.info;
  const std::lock_guard lock(mutex_);
  if (const auto& last = last_without_hidden_files_;
      last && last->id == info.id && last->changed_ns == info.changed_ns) {
    return std::nullopt;
  }
  const git::Layout layout =
      git::LayoutOfGitDir(std::string(Dirname(index.path)));
  bool any_match = false;
  Paths hidden;
  std::string head;
  std::optional<std::string> view = git::EditIndexEntries(
      ReadIndexFile(index), git::HashSize(git::ObjectFormat(layout)),
      [&](IndexEntry& entry) {
        const std::string path = JoinPath(layout.work_tree, entry.path);
        if (!MayBeHidden(file_call.context().policy, path)) return;
        any_match = true;
        if (!IsUnreadable(file_call, path)) return;
        hidden.emplace(entry.path);
        entry.flags |= IndexEntry::kAssumeValid;
        entry.extended_flags |= IndexEntry::kSkipWorktree;
        // Whatever the bits say, git reads a file that is as new as the index.
        if (ByteReader(entry.head.substr(kEntryModifiedAt)).Number(4) >=
            info.modified_ns / kIndexTimeUnitNs) {
          head = std::string(entry.head);
          entry.head = head.replace(kEntryModifiedAt, 4, 4, '\0');
        }
      });
  if (!any_match) last_without_hidden_files_ = info;
  if (!view) return std::nullopt;

  const auto bytes = WithChecksum(layout, *std::move(view));
  if (!bytes.ok()) return std::nullopt;
  absl::StatusOr<UniqueFd> file = MakeMemoryFile(*bytes);
  // From the index's time git knows which other files it must read.
  const timespec modified = {info.modified_ns / kIndexTimeUnitNs,
                             info.modified_ns % kIndexTimeUnitNs};
  const timespec times[] = {modified, modified};
  if (!file.ok() || futimens(file->get(), times) != 0) return std::nullopt;
  marked_[index.path].merge(hidden);
  return *std::move(file);
}

Errno IndexView::RestoreFlags(const Node& from, const Node& index) {
  const std::lock_guard lock(mutex_);
  const auto marked = marked_.find(index.path);
  if (marked == marked_.end()) return Errno();
  const git::Layout layout =
      git::LayoutOfGitDir(std::string(Dirname(index.path)));
  const size_t hash_size = git::HashSize(git::ObjectFormat(layout));

  absl::flat_hash_map<std::string, std::pair<uint16_t, uint16_t>> real_flags;
  git::ForEachIndexEntry(
      ReadIndexFile(index), hash_size, [&](const IndexEntry& entry) {
        if (marked->second.contains(entry.path)) {
          real_flags[entry.path] = {entry.flags, entry.extended_flags};
        }
      });
  ASSIGN_OR_RETURN(const UniqueFd fd,
                   OpenWithoutLinks(from.parent.get(), from.name,
                                    O_RDWR | O_NONBLOCK | O_CLOEXEC));
  ASSIGN_OR_RETURN(const FileInfo written, StatAt(fd.get()));
  if (written.id != from.info->id) return Errno(EBUSY);
  std::optional<std::string> restored = git::EditIndexEntries(
      ReadAll(fd.get(), git::kMaxIndexBytes).value_or(""), hash_size,
      [&](IndexEntry& entry) {
        if (!marked->second.contains(entry.path)) return;
        const auto [flags, extended_flags] = real_flags[entry.path];
        entry.flags &= flags | ~IndexEntry::kAssumeValid;
        entry.extended_flags &= extended_flags | ~IndexEntry::kSkipWorktree;
      });
  if (!restored) return Errno();

  const auto bytes = WithChecksum(layout, *std::move(restored));
  // A later time would make git trust entries that it has not checked.
  const timespec times[] = {{0, UTIME_OMIT},
                            {written.modified_ns / kIndexTimeUnitNs,
                             written.modified_ns % kIndexTimeUnitNs}};
  if (!bytes.ok() || lseek(fd.get(), 0, SEEK_SET) != 0 ||
      !WriteAll(fd.get(), *bytes).ok() ||
      ftruncate(fd.get(), static_cast<off_t>(bytes->size())) != 0) {
    return Errno(EIO);
  }
  return Errno::Of(futimens(fd.get(), times));
}

}  // namespace cordon
