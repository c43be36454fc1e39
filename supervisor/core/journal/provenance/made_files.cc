#include "core/journal/provenance/made_files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "core/base/encoding.h"
#include "core/base/files.h"
#include "core/base/hash.h"
#include "core/base/path.h"
#include "core/journal/format/record.h"

namespace cordon {
namespace {

// Records follow it, in the host's byte order.
struct MadeFilesHeader {
  char format[32] = "cordon made files 2\n";
  uint64_t sorted_count = 0;
};

// Other runs' records are looked for at most this often.
constexpr int64_t kTailReadIntervalNs = 5'000'000;
// The record of a file that the user has removed would otherwise stay for ever.
constexpr int64_t kMadeFileLifetimeNs = 365LL * 24 * 3600 * 1'000'000'000;
constexpr size_t kRecordsInOneWrite = 1024;

constexpr absl::string_view kOwnersV1Header = "cordon-task   1\n";
constexpr size_t kMaxOwnersV1Bytes = 256 << 20;

}  // namespace

MadeFiles::MadeFiles(std::string path) : path_(std::move(path)) {}

MadeFiles::~MadeFiles() { Unmap(); }

size_t MadeFiles::SortedEnd() const {
  return sizeof(MadeFilesHeader) + sorted_.size_bytes();
}

void MadeFiles::Unmap() {
  if (sorted_.empty()) return;
  const auto* start = reinterpret_cast<const MadeFilesHeader*>(sorted_.data());
  munmap(const_cast<MadeFilesHeader*>(start - 1), SortedEnd());
  sorted_ = {};
}

void MadeFiles::Open() {
  Unmap();
  tail_.clear();
  file_.Reset(open(path_.c_str(), O_RDWR | O_APPEND | O_CLOEXEC));
  if (!file_.valid()) return;
  MadeFilesHeader header;
  const ErrnoOr<FileInfo> info = StatAt(file_.get());
  if (!info.ok() ||
      pread(file_.get(), &header, sizeof header, 0) != sizeof header ||
      std::memcmp(header.format, MadeFilesHeader().format,
                  sizeof header.format) != 0 ||
      header.sorted_count > (info->size - sizeof header) / sizeof(Record)) {
    file_.Reset();
    return;
  }
  read_until_ = sizeof header + header.sorted_count * sizeof(Record);
  if (header.sorted_count == 0) return;
  void* mapping =
      mmap(nullptr, read_until_, PROT_READ, MAP_SHARED, file_.get(), 0);
  if (mapping == MAP_FAILED) {
    file_.Reset();
    return;
  }
  sorted_ = {reinterpret_cast<const Record*>(
                 static_cast<const MadeFilesHeader*>(mapping) + 1),
             header.sorted_count};
}

void MadeFiles::ReadTail() {
  // Another run may have made the file, or put a compacted one in its place.
  const ErrnoOr<FileInfo> info =
      file_.valid() ? StatAt(file_.get()) : Errno(EBADF);
  if (!info.ok() || info->links == 0) {
    Open();
  } else if (info->size <= read_until_) {
    return;
  }
  std::vector<Record> records(file_.valid() ? kRecordsInOneWrite : 0);
  while (!records.empty()) {
    const ssize_t size =
        pread(file_.get(), records.data(), records.size() * sizeof(Record),
              static_cast<off_t>(read_until_));
    records.resize(std::max<ssize_t>(size, 0) / sizeof(Record));
    for (const Record& record : records) tail_[record.key] = record;
    read_until_ += records.size() * sizeof(Record);
  }
}

std::optional<MadeFiles::Record> MadeFiles::Find(const Key& key) {
  if (const int64_t now = journal::NowNs();
      now >= next_read_ns_ && !path_.empty()) {
    ReadTail();
    next_read_ns_ = now + kTailReadIntervalNs;
  }
  if (const auto found = tail_.find(key); found != tail_.end()) {
    return found->second;
  }
  const auto found = std::partition_point(
      sorted_.begin(), sorted_.end(),
      [&key](const Record& record) { return record.key < key; });
  if (found == sorted_.end() || found->key != key) return std::nullopt;
  return *found;
}

void MadeFiles::Append(std::span<const Record> records) {
  if (path_.empty() || records.empty()) return;
  ReadTail();
  if (!file_.valid()) {
    const MadeFilesHeader header;
    WriteFileAtomically(path_, RawBytes(&header)).IgnoreError();
    Open();
  }
  const absl::string_view bytes = RawBytes(records.data(), records.size());
  const ssize_t written = write(file_.get(), bytes.data(), bytes.size());
  if (written <= 0) return;
  const off_t end = lseek(file_.get(), 0, SEEK_CUR);
  if (static_cast<size_t>(written) != bytes.size()) {
    if (ftruncate(file_.get(), end - written) != 0) unlink(path_.c_str());
  } else if (static_cast<size_t>(end) == read_until_ + bytes.size()) {
    read_until_ = end;
  }
}

void MadeFiles::Compact(size_t longest_tail) {
  if (!file_.valid() ||
      (read_until_ - SortedEnd()) / sizeof(Record) <= longest_tail ||
      flock(file_.get(), LOCK_EX | LOCK_NB) != 0) {
    return;
  }
  read_until_ = SortedEnd();
  ReadTail();

  const std::string draft = path_ + ".part";
  std::FILE* out = std::fopen(draft.c_str(), "wbe");
  if (out != nullptr) {
    MadeFilesHeader header;
    std::fwrite(&header, sizeof header, 1, out);
    const int64_t oldest_ns = journal::NowNs() - kMadeFileLifetimeNs;
    const auto put = [&](const Record& record) {
      if (record.changed_ns < oldest_ns) return;
      header.sorted_count += std::fwrite(&record, sizeof record, 1, out);
    };
    auto old = sorted_.begin();
    for (const auto& [key, record] : tail_) {
      for (; old != sorted_.end() && old->key <= key; ++old) {
        if (old->key != key) put(*old);
      }
      put(record);
    }
    std::for_each(old, sorted_.end(), put);
    const bool is_whole = std::ferror(out) == 0 &&
                          std::fseek(out, 0, SEEK_SET) == 0 &&
                          std::fwrite(&header, sizeof header, 1, out) == 1 &&
                          fchmod(fileno(out), kPrivateFileMode) == 0;
    if (std::fclose(out) != 0 || !is_whole ||
        rename(draft.c_str(), path_.c_str()) != 0) {
      unlink(draft.c_str());
    }
  }
  Open();
}

TaskOwnersV1::TaskOwnersV1(const std::string& state_directory,
                           const std::string& task) {
  const std::string bytes =
      ReadFile(absl::StrCat(state_directory, "/owners/",
                            absl::Hex(Fnv1a64(task), absl::kZeroPad16)),
               kMaxOwnersV1Bytes)
          .value_or("");
  absl::string_view rest = bytes;
  if (!absl::ConsumePrefix(&rest, kOwnersV1Header)) return;
  struct {
    uint64_t change;  // 1 adds and 2 removes.
    uint64_t hash;
  } record;
  for (; rest.size() >= sizeof record; rest.remove_prefix(sizeof record)) {
    std::memcpy(&record, rest.data(), sizeof record);
    if (record.change == 1) hashes_.insert(record.hash);
    if (record.change == 2) hashes_.erase(record.hash);
  }
}

bool TaskOwnersV1::Contains(const FileId& id) const {
  const uint64_t words[] = {id.inode, id.device_and_birth};
  return hashes_.contains(Fnv1a64(RawBytes(words, 2)));
}

}  // namespace cordon
