#include "core/git/users_versions.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/base/file_info.h"
#include "core/base/file_lock.h"
#include "core/base/files.h"
#include "core/base/path.h"
#include "core/git/layout.h"

namespace cordon::git {
namespace {

constexpr absl::string_view kAddedObjectsRecord = "added-objects-1";
constexpr absl::string_view kReplacedFilesRecord = "replaced-files-1";
constexpr absl::string_view kMarkerPrefix = "writing-1-";
constexpr size_t kMaxRecordBytes = 256 << 20;
// Each costs two descriptors.
constexpr size_t kMaxWrittenRepositories = 64;

// Starts a new line, in case a crash cut the last one short.
absl::Status AppendToRecord(const std::string& path, absl::string_view lines) {
  if (lines.empty()) return absl::OkStatus();
  RETURN_IF_ERROR(MakeDirectories(std::string(Dirname(path))));
  const UniqueFd fd(open(path.c_str(),
                         O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC,
                         kPrivateFileMode));
  if (!fd.valid()) return ErrnoError(path);
  return WriteAll(fd.get(), absl::StrCat("\n", lines));
}

absl::StatusOr<std::string> ReadRecord(const std::string& path) {
  absl::StatusOr<std::string> text = ReadFile(path, kMaxRecordBytes);
  return absl::IsNotFound(text.status()) ? "" : std::move(text);
}

std::string ReplacedLine(const std::string& blob, const FileVersion& version,
                         absl::string_view path) {
  return absl::StrCat(blob, " ", protocol::Flag(version.is_executable()), " ",
                      absl::BytesToHexString(path), "\n");
}

}  // namespace

std::string UsersVersions::RecordPath(const Reader& reader,
                                      absl::string_view name) const {
  return absl::StrCat(records_, "/", reader.key(), "/", name);
}

absl::Status UsersVersions::WillChangeObjects(const std::string& common_dir) {
  ASSIGN_OR_RETURN(const std::string key, Reader::KeyOf(common_dir));
  const std::lock_guard lock(mutex_);
  if (writing_.contains(key)) return absl::OkStatus();
  ASSIGN_OR_RETURN(Reader reader, Reader::Open(common_dir));
  ReviewMarkers(reader);

  // Locked before it gets its name, or another run could take it for abandoned.
  RETURN_IF_ERROR(MakeDirectories(RecordPath(reader, "")));
  std::string unnamed = RecordPath(reader, "XXXXXX");
  UniqueFd fd(mkostemp(unnamed.data(), O_CLOEXEC));
  std::string marker =
      RecordPath(reader, absl::StrCat(kMarkerPrefix, Basename(unnamed)));
  if (!fd.valid() || !HoldPresenceLock(fd.get()).ok() ||
      rename(unnamed.c_str(), marker.c_str()) != 0) {
    return ErrnoError(marker);
  }
  // Without a snapshot, the marker's time takes its place.
  reader.Ask(protocol::kSnapshot).IgnoreError();
  if (writing_.size() == kMaxWrittenRepositories) {
    // Left as if the run had died, since a write may still be under way.
    writing_.erase(writing_.begin());
  }
  writing_.emplace(
      key, Writing{std::move(reader), std::move(marker), std::move(fd)});
  return absl::OkStatus();
}

absl::Status UsersVersions::WillMakeConfig(const std::string& common_dir) {
  if (!PathExists(common_dir + "/objects")) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Reader reader, Reader::Open(common_dir));
  if (RecordAdded(reader, /*since_ns=*/1, /*is_own=*/false).ok()) {
    return absl::OkStatus();
  }
  return AppendToRecord(RecordPath(reader, kAddedObjectsRecord),
                        absl::StrCat(protocol::kAnyObject, "\n"));
}

void UsersVersions::Finish() {
  const std::lock_guard lock(mutex_);
  for (const auto& [key, writing] : writing_) {
    Conclude(writing.reader, writing.marker, /*is_own=*/true);
  }
  writing_.clear();
}

absl::Status UsersVersions::RecordAdded(const Reader& reader, int64_t since_ns,
                                        bool is_own) {
  ASSIGN_OR_RETURN(
      const Reader::Answer answer,
      reader.Ask(protocol::kAddedObjects,
                 {absl::StrCat(since_ns), protocol::Flag(is_own)}));
  ASSIGN_OR_RETURN(const std::string lines,
                   ReadAll(answer.file.get(), kMaxRecordBytes));
  return AppendToRecord(RecordPath(reader, kAddedObjectsRecord), lines);
}

void UsersVersions::Conclude(const Reader& reader, const std::string& marker,
                             bool is_own) {
  const ErrnoOr<FileInfo> began = StatAt(AT_FDCWD, marker);
  if (!began.ok()) return;
  if (!reader.WasRemoved() &&
      !RecordAdded(reader, began->changed_ns, is_own).ok()) {
    return;
  }
  unlink(marker.c_str());
  rmdir(RecordPath(reader, "").c_str());  // If nothing was ever recorded.
}

int64_t UsersVersions::ReviewMarkers(const Reader& reader) {
  const auto own = writing_.find(reader.key());
  int64_t earliest_ns = 0;
  for (const std::string& name : NamesIn(AT_FDCWD, RecordPath(reader, ""))) {
    const std::string marker = RecordPath(reader, name);
    if (!absl::StartsWith(name, kMarkerPrefix) ||
        (own != writing_.end() && own->second.marker == marker)) {
      continue;
    }
    if (!HasPresenceLock(marker)) Conclude(reader, marker, /*is_own=*/false);
    const ErrnoOr<FileInfo> info = StatAt(AT_FDCWD, marker);
    if (info.ok() && (earliest_ns == 0 || info->changed_ns < earliest_ns)) {
      earliest_ns = info->changed_ns;
    }
  }
  return earliest_ns;
}

void UsersVersions::Remember(const std::string& path,
                             const FileVersion& version) {
  const std::optional<Layout> layout = InnermostAround(path);
  if (!layout) return;
  const absl::StatusOr<Reader> reader = Reader::Open(layout->common_dir);
  if (!reader.ok()) return;
  const auto blob = reader->AskAbout(protocol::kBlobId, version.bytes);
  const auto added = ReadRecord(RecordPath(*reader, kAddedObjectsRecord));
  if (!blob.ok() || !added.ok() || absl::StrContains(*added, *blob)) return;
  const std::string record = RecordPath(*reader, kReplacedFilesRecord);
  const std::string line =
      ReplacedLine(*blob, version, RelativePath(path, layout->work_tree));
  if (!absl::StrContains(ReadRecord(record).value_or(""), line)) {
    AppendToRecord(record, line).IgnoreError();  // It only avoids a question.
  }
}

bool UsersVersions::Includes(const std::string& path,
                             const std::optional<FileVersion>& version) {
  const std::optional<Layout> layout = InnermostAround(path);
  if (!layout || !PathExists(layout->common_dir + "/config")) return false;
  const absl::StatusOr<Reader> reader = Reader::Open(layout->common_dir);
  if (!reader.ok()) return false;
  const std::string relative(RelativePath(path, layout->work_tree));
  std::string blob;
  if (version) {
    blob = reader->AskAbout(protocol::kBlobId, version->bytes).value_or("");
    if (blob.empty()) return false;
    if (absl::StrContains(
            ReadRecord(RecordPath(*reader, kReplacedFilesRecord)).value_or(""),
            ReplacedLine(blob, *version, relative))) {
      return true;
    }
  }

  // In this order, another run's objects are too new for the snapshot, or its
  // marker is seen, or it has recorded them.
  const std::lock_guard lock(mutex_);
  if (!writing_.contains(reader->key()) &&
      !reader->Ask(protocol::kSnapshot).ok()) {
    return false;
  }
  const int64_t others_ns = ReviewMarkers(*reader);
  const UniqueFd added(open(RecordPath(*reader, kAddedObjectsRecord).c_str(),
                            O_RDONLY | O_CLOEXEC));
  if (!added.valid() && errno != ENOENT) return false;
  const auto answer =
      reader->Ask(protocol::kFindVersion,
                  {GitDirPrefix(*layout), relative, blob,
                   protocol::Flag(version && version->is_executable()),
                   absl::StrCat(others_ns)},
                  added.get());
  return answer.ok() && answer->fields[0] == protocol::Flag(true);
}

}  // namespace cordon::git
