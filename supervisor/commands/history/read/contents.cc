#include "commands/history/read/contents.h"

#include <fcntl.h>

#include <utility>

#include "commands/history/read/journal_file.h"
#include "commands/records/run_query.h"
#include "core/base/files.h"
#include "core/base/path.h"
#include "core/journal/file_bytes.h"

namespace cordon::journal {
namespace {

bool HasSameSizeAndTime(const FileInfo& a, const FileInfo& b) {
  return a.size == b.size && a.modified_ns == b.modified_ns;
}

ErrnoOr<UniqueFd> OpenStored(const std::string& path) {
  return OpenRegularFile(AT_FDCWD, path, O_RDONLY);
}

}  // namespace

bool Contents::StillHas(const FileHistory& file, const Version& version, int fd,
                        const FileInfo& seen) {
  const FileInfo& old = version.entry.info;
  switch (version.bytes) {
    case Version::Bytes::kUntouched:
      // The span may have set its modification time.
      return seen.size == old.size &&
             (seen.modified_ns == old.modified_ns ||
              (&version == file.base() &&
               seen.modified_ns == file.left.info.modified_ns));
    case Version::Bytes::kPrefix:
      return PrefixDigest(fd, old.size) == version.digest;
    case Version::Bytes::kCopied:
      return HasSameSizeAndTime(seen, old) && seen.changed_ns == old.changed_ns;
    default:
      return std::pair(seen.size, seen.modified_ns) == version.at_loss;
  }
}

std::string Contents::FindInStore(const FileHistory& file,
                                  const Version& version, Search search) {
  if (version.bytes == Version::Bytes::kCopied) {
    return PathExists(version.copy) ? version.copy : "";
  }
  const auto has_them = [&](const std::string& path, const FileInfo* seen) {
    const ErrnoOr<UniqueFd> fd = OpenStored(path);
    const ErrnoOr<FileInfo> info = fd.ok() ? StatAt(fd->get()) : fd.status();
    return info.ok() &&
           StillHas(file, version, fd->get(), seen != nullptr ? *seen : *info);
  };
  for (const std::string& link : file.links) {
    if (has_them(link, nullptr)) return link;
  }
  if (search == Search::kSpan) return "";
  for (const Stored& stored : KeptLater(file.left.info.id)) {
    if (has_them(stored.path, &stored.info)) return stored.path;
  }
  return "";
}

ErrnoOr<UniqueFd> Contents::OpenBefore(const NameHistory& name, Search search) {
  const Version* version = VersionBefore(name);
  if (version == nullptr) return Errno(ENOENT);
  const FileHistory& file = *name.before().file;
  if (const std::string stored = FindInStore(file, *version, Search::kSpan);
      !stored.empty()) {
    return OpenStored(stored);
  }
  // It may have moved, and an undo may have moved it back.
  for (const NameHistory* where : {file.last_name, &name}) {
    ErrnoOr<UniqueFd> fd = tree_.OpenToRead(where->path);
    const ErrnoOr<FileInfo> info = fd.ok() ? StatAt(fd->get()) : fd.status();
    if (info.ok() &&
        (where->left.file == &file || info->id == file.left.info.id) &&
        StillHas(file, *version, fd->get(), *info)) {
      return fd;
    }
  }
  return OpenStored(FindInStore(file, *version, search));
}

ErrnoOr<UniqueFd> Contents::OpenLeft(const NameHistory& name, Search search) {
  const FileHistory* file = name.left.file;
  if (file == nullptr) return Errno(ENOENT);
  const FileInfo& left = file->left.info;
  if (ErrnoOr<UniqueFd> fd = OpenStored(file->result); fd.ok()) return fd;
  ErrnoOr<UniqueFd> fd = tree_.OpenToRead(name.path);
  const ErrnoOr<FileInfo> now = fd.ok() ? StatAt(fd->get()) : fd.status();
  if (now.ok() && HasSameSizeAndTime(*now, left)) return fd;
  if (search == Search::kSpan) return Errno(ENOENT);
  for (const Stored& stored : KeptLater(left.id)) {
    if (!HasSameSizeAndTime(stored.info, left)) continue;
    if (ErrnoOr<UniqueFd> kept = OpenStored(stored.path); kept.ok())
      return kept;
  }
  return Errno(ENOENT);
}

bool Contents::HasSameBytes(const NameHistory& name) {
  const Version* version = VersionBefore(name);
  const FileHistory* left = name.left.file;
  if (version == nullptr || left == nullptr ||
      version->entry.info.size != left->left.info.size) {
    return false;
  }
  if (name.before().file == left && version == left->base()) {
    if (version->bytes == Version::Bytes::kUntouched) return true;
    if (version->bytes != Version::Bytes::kCopied) {
      return HasSameSizeAndTime(version->entry.info, left->left.info);
    }
  }
  const ErrnoOr<UniqueFd> before = OpenBefore(name, Search::kSpan);
  const ErrnoOr<UniqueFd> after = OpenLeft(name, Search::kSpan);
  if (!before.ok() || !after.ok()) {
    return name.before().file == left && !name.was_changed_after_kill &&
           version->entry.info.changed_ns == left->left.info.changed_ns;
  }
  return HaveSameBytes(before->get(), after->get(), left->left.info.size);
}

const std::vector<Contents::Stored>& Contents::KeptLater(FileId id) {
  if (later_) return (*later_)[id];
  later_.emplace();
  const auto read = [this](const RunInfo& run) {
    const absl::StatusOr<JournalFile> file = ReadJournalFile(run);
    absl::string_view rest = file.ok() ? file->records : absl::string_view();
    for (JournalRecord record; DecodeRecord(rest, record);) {
      if (record.kind == JournalRecord::Kind::kKept && !record.path.empty()) {
        (*later_)[record.entry.info.id].push_back(
            {JoinPath(run.directory, record.path), record.entry.info});
      }
    }
    return true;
  };
  const Span& span = history_.span();
  VisitRuns(span.dirs,
            {.workspace = span.workspace, .after = span.runs.front().id}, read)
      .IgnoreError();
  return (*later_)[id];
}

}  // namespace cordon::journal
