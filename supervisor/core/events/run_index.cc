#include "core/events/run_index.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "core/base/encoding.h"
#include "core/base/file_info.h"
#include "core/base/files.h"
#include "core/base/hash.h"
#include "core/base/path.h"

namespace cordon {
namespace {

using IndexVisitor = absl::FunctionRef<bool(const RunIndexEntry&)>;

constexpr uint64_t kRunIndexVersion = 1;

struct RunIndexHeader {
  uint64_t version = kRunIndexVersion;
  uint64_t entries = 0;
  // Of STATE/runs. Its change time alone misses two changes in one clock tick.
  int64_t changed_ns = 0;
  uint64_t links = 0;
  uint64_t size = 0;

  bool operator==(const RunIndexHeader&) const = default;
};

std::string RunIndexPath(const UserDirs& dirs) {
  return JoinPath(dirs.state, "run-index");
}

off_t OffsetOfEntry(uint64_t position) {
  return sizeof(RunIndexHeader) + position * sizeof(RunIndexEntry);
}

RunIndexHeader HeaderFor(int runs, uint64_t entries) {
  const ErrnoOr<FileInfo> info = StatAt(runs);
  if (!info.ok()) return {.entries = entries};
  return {.entries = entries,
          .changed_ns = info->changed_ns,
          .links = info->links,
          .size = info->size};
}

// That of an empty, outdated index if the file is absent, cut short or of
// another version.
RunIndexHeader ReadIndexHeader(int index) {
  RunIndexHeader header;
  const ErrnoOr<FileInfo> file = StatAt(index);
  const bool is_usable =
      file.ok() && pread(index, &header, sizeof header, 0) == sizeof header &&
      header.version == kRunIndexVersion &&
      header.entries <= (file->size - sizeof header) / sizeof(RunIndexEntry);
  return is_usable ? header : RunIndexHeader();
}

RunIndexEntry EntryFor(absl::string_view id, const RunInfo* run) {
  RunIndexEntry entry = {};
  id.copy(entry.id_bytes, sizeof entry.id_bytes);
  if (run == nullptr) return entry;
  entry.has_keys = 1;
  entry.workspace = RunIndexKey(run->workspace);
  entry.workspace_identity = RunIndexKey(run->workspace_identity);
  entry.task = RunIndexKey(run->task);
  return entry;
}

absl::Status ScanIndexFile(int index, uint64_t entries, IndexVisitor visit) {
  RunIndexEntry block[512];
  while (entries > 0) {
    const size_t count = std::min<uint64_t>(entries, std::size(block));
    entries -= count;
    const ssize_t size = count * sizeof(RunIndexEntry);
    if (pread(index, block, size, OffsetOfEntry(entries)) != size) {
      return absl::DataLossError("cannot read the index of runs");
    }
    for (size_t i = count; i-- > 0;) {
      if (!visit(block[i])) return absl::OkStatus();
    }
  }
  return absl::OkStatus();
}

// Oldest first. Reads only the records that the outdated index lacks.
absl::StatusOr<std::vector<RunIndexEntry>> CurrentEntries(const UserDirs& dirs,
                                                          int index,
                                                          uint64_t indexed) {
  absl::flat_hash_map<std::string, RunIndexEntry> known;
  ScanIndexFile(index, indexed, [&known](const RunIndexEntry& entry) {
    if (entry.has_keys != 0) known.emplace(entry.id(), entry);
    return true;
  }).IgnoreError();
  const std::string runs = RunsDirectory(dirs);
  ErrnoOr<std::vector<std::string>> ids = ListDirectory(AT_FDCWD, runs);
  if (!ids.ok()) return ids.status().ToStatus(runs);
  std::sort(ids->begin(), ids->end());
  std::vector<RunIndexEntry> entries;
  for (const std::string& id : *ids) {
    if (id.size() != sizeof RunIndexEntry::id_bytes) continue;
    if (const auto found = known.find(id); found != known.end()) {
      entries.push_back(found->second);
    } else {
      const absl::StatusOr<RunInfo> run = LoadRun(dirs, id);
      entries.push_back(EntryFor(id, run.ok() ? &*run : nullptr));
    }
  }
  return entries;
}

// The index is only a cache, so a full or read-only disk is no error.
void SaveIndex(const UserDirs& dirs, const RunIndexHeader& header,
               const std::vector<RunIndexEntry>& entries) {
  std::string bytes(RawBytes(&header));
  bytes.append(std::string(RawBytes(entries.data(), entries.size())));
  WriteFileAtomically(RunIndexPath(dirs), bytes).IgnoreError();
}

UniqueFd OpenRunsDirectory(const UserDirs& dirs) {
  return UniqueFd(
      open(RunsDirectory(dirs).c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
}

}  // namespace

uint32_t RunIndexKey(absl::string_view field) {
  if (field.empty()) return 0;
  const uint64_t hash = Fnv1a64(field);
  return static_cast<uint32_t>(hash ^ hash >> 32) | 1;
}

absl::Status ScanRunIndex(const UserDirs& dirs, IndexVisitor visit) {
  const UniqueFd runs = OpenRunsDirectory(dirs);
  if (!runs.valid()) {
    return errno == ENOENT ? absl::OkStatus() : ErrnoError(RunsDirectory(dirs));
  }
  // Entries are only ever appended, so the lock need cover only the header.
  flock(runs.get(), LOCK_SH);
  const UniqueFd index(open(RunIndexPath(dirs).c_str(), O_RDONLY | O_CLOEXEC));
  const RunIndexHeader stored = ReadIndexHeader(index.get());
  RunIndexHeader current = HeaderFor(runs.get(), stored.entries);
  flock(runs.get(), LOCK_UN);
  if (stored == current) {
    return ScanIndexFile(index.get(), stored.entries, visit);
  }

  ASSIGN_OR_RETURN(const std::vector<RunIndexEntry> entries,
                   CurrentEntries(dirs, index.get(), stored.entries));
  current.entries = entries.size();
  SaveIndex(dirs, current, entries);
  for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) {
    if (!visit(*entry)) break;
  }
  return absl::OkStatus();
}

absl::StatusOr<RunIndexWriter> RunIndexWriter::Lock(const UserDirs& dirs) {
  RunIndexWriter writer;
  writer.runs_ = OpenRunsDirectory(dirs);
  if (!writer.runs_.valid()) {
    RETURN_IF_ERROR(MakeDirectories(RunsDirectory(dirs)));
    RETURN_IF_ERROR(ScanRunIndex(dirs, [](const auto&) { return false; }));
    writer.runs_ = OpenRunsDirectory(dirs);
  }
  // Where locks do not work, readers maintain the index alone.
  if (flock(writer.runs_.get(), LOCK_EX) != 0) return writer;
  UniqueFd index(open(RunIndexPath(dirs).c_str(), O_RDWR | O_CLOEXEC));
  const RunIndexHeader stored = ReadIndexHeader(index.get());
  if (stored == HeaderFor(writer.runs_.get(), stored.entries)) {
    writer.index_ = std::move(index);
  }
  return writer;
}

void RunIndexWriter::Add(const RunInfo& run) {
  if (!index_.valid()) return;
  const uint64_t position = ReadIndexHeader(index_.get()).entries;
  const RunIndexEntry entry = EntryFor(run.id, &run);
  const RunIndexHeader header = HeaderFor(runs_.get(), position + 1);
  if (pwrite(index_.get(), &entry, sizeof entry, OffsetOfEntry(position)) !=
          sizeof entry ||
      pwrite(index_.get(), &header, sizeof header, 0) != sizeof header) {
    index_.Reset();
  }
}

}  // namespace cordon
