#include "core/git/reader.h"

#include <dirent.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <poll.h>
#include <sys/stat.h>

#include <memory>
#include <mutex>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "core/base/file_info.h"
#include "core/base/files.h"
#include "core/base/packet.h"
#include "core/base/path.h"
#include "core/confine/helpers/helper_process.h"
#include "core/git/layout.h"

namespace cordon::git {
namespace {

constexpr int kReaderTimeoutMs = 60'000;
constexpr size_t kMaxListingBytes = 256 << 20;
constexpr int kMaxListingDepth = 64;

// The reader is not trusted, so it gets nothing from outside the repository.
UniqueFd OpenBeneath(int directory, const std::string& path, int flags) {
  return OpenWithoutLinks(directory, path, flags | O_CLOEXEC, RESOLVE_BENEATH)
      .value_or({});
}

absl::StatusOr<UniqueFd> OpenForReader(int directory, const std::string& path) {
  UniqueFd file =
      OpenBeneath(directory, path, O_RDONLY | O_NONBLOCK | O_NOCTTY);
  const ErrnoOr<FileInfo> info = StatAt(file.get());
  if (!info.ok() || !info->is_regular()) return absl::NotFoundError(path);
  return file;
}

// A directory that cannot be listed is named as a file would be.
void AppendListing(int top, const std::string& path, int64_t before_ns,
                   int depth, std::string& listing) {
  UniqueFd fd = OpenBeneath(top, path, O_RDONLY | O_DIRECTORY);
  if (!fd.valid() && errno == ENOENT) return;
  const std::unique_ptr<DIR, int (*)(DIR*)> directory(
      fd.valid() && depth < kMaxListingDepth ? fdopendir(fd.Release())
                                             : nullptr,
      closedir);
  if (directory == nullptr) {
    listing.append(path).push_back('\0');
    return;
  }
  while (const dirent* entry = readdir(directory.get())) {
    const absl::string_view name = entry->d_name;
    if (listing.size() > kMaxListingBytes) return;
    if (name == "." || name == "..") continue;
    const std::string child = JoinPath(path, name);
    bool is_directory = entry->d_type == DT_DIR;
    if (before_ns != 0 || entry->d_type == DT_UNKNOWN) {
      const auto info = StatAt(dirfd(directory.get()), entry->d_name);
      if (!info.ok()) continue;
      is_directory = info->is_directory();
      if (!is_directory && before_ns != 0 && info->changed_ns >= before_ns) {
        continue;
      }
    }
    if (is_directory) {
      AppendListing(top, child, before_ns, depth + 1, listing);
    } else {
      listing.append(child).push_back('\0');
    }
  }
}

absl::StatusOr<UniqueFd> ServeReader(int directory,
                                     const protocol::Fields& request) {
  if (request.size() == 2 && request[0] == protocol::kOpen) {
    return OpenForReader(directory, request[1]);
  }
  int64_t before_ns = 0;
  if (request.size() != 3 || request[0] != protocol::kList ||
      !absl::SimpleAtoi(request[2], &before_ns)) {
    return absl::InvalidArgumentError("unknown message");
  }
  std::string listing;
  AppendListing(directory, request[1], before_ns, 0, listing);
  if (listing.size() > kMaxListingBytes) {
    return absl::OutOfRangeError("too many files");
  }
  return MakeMemoryFile(listing);
}

bool SendToReader(int channel, const protocol::Fields& fields, int file) {
  return SendMessage(channel, protocol::Join(fields),
                     absl::MakeConstSpan(&file, file >= 0 ? 1 : 0))
      .ok();
}

absl::StatusOr<Reader::Answer> AwaitAnswer(const HelperProcess& helper,
                                           int directory) {
  while (true) {
    pollfd state = {helper.channel(), POLLIN};
    if (TEMP_FAILURE_RETRY(poll(&state, 1, kReaderTimeoutMs)) <= 0) break;
    ErrnoOr<Message> message = ReceiveMessage(helper.channel());
    if (!message.ok() || message->bytes.empty()) break;
    protocol::Fields fields = protocol::Split(message->bytes);
    if (fields.size() < 2) break;
    if (fields[0] == protocol::kFailed) return absl::DataLossError(fields[1]);
    if (fields[0] == protocol::kDone) {
      fields.erase(fields.begin());
      return Reader::Answer{
          std::move(fields),
          message->fds.empty() ? UniqueFd() : std::move(message->fds[0])};
    }
    const absl::StatusOr<UniqueFd> file = ServeReader(directory, fields);
    if (!SendToReader(helper.channel(),
                      {file.ok() ? protocol::kDone : protocol::kFailed},
                      file.ok() ? file->get() : -1)) {
      break;
    }
  }
  helper.Kill();
  return absl::UnavailableError("the git reader stopped answering");
}

}  // namespace

absl::StatusOr<std::string> Reader::KeyOf(const std::string& common_dir) {
  struct statx info = {};
  if (statx(AT_FDCWD, common_dir.c_str(), 0, STATX_INO | STATX_BTIME, &info) !=
      0) {
    return ErrnoError(common_dir);
  }
  // Without the device, whose number may change at a restart.
  return absl::StrCat(info.stx_ino, "-", info.stx_btime.tv_sec, "-",
                      info.stx_btime.tv_nsec);
}

absl::StatusOr<Reader> Reader::Open(const std::string& common_dir) {
  return Open(common_dir, ObjectFormat({.common_dir = common_dir}));
}

absl::StatusOr<Reader> Reader::Open(const std::string& directory,
                                    HashKind hash) {
  Reader reader;
  reader.directory_.Reset(
      open(directory.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  if (!reader.directory_.valid()) return ErrnoError(directory);
  ASSIGN_OR_RETURN(reader.key_, KeyOf(PathOfFd(reader.directory_.get())));
  reader.hash_ = hash;
  return reader;
}

bool Reader::WasRemoved() const {
  const ErrnoOr<FileInfo> info = StatAt(directory_.get());
  return info.ok() && info->links == 0;
}

absl::StatusOr<Reader::Answer> Reader::Ask(const char* request,
                                           const protocol::Fields& arguments,
                                           int file) const {
  static auto& helper = *new LazyHelper({protocol::kProgram});
  static auto& one_at_a_time = *new std::mutex;
  protocol::Fields fields = {request, key_, absl::StrCat(HashSize(hash_))};
  fields.insert(fields.end(), arguments.begin(), arguments.end());

  const std::lock_guard lock(one_at_a_time);
  ASSIGN_OR_RETURN(const auto process, helper.Get());
  if (!SendToReader(process->channel(), fields, file)) {
    return absl::UnavailableError("cannot reach the git reader");
  }
  return AwaitAnswer(*process, directory_.get());
}

absl::StatusOr<std::string> Reader::AskAbout(const char* request,
                                             absl::string_view bytes) const {
  ASSIGN_OR_RETURN(const UniqueFd file, MakeMemoryFile(bytes));
  ASSIGN_OR_RETURN(Answer answer, Ask(request, {}, file.get()));
  return std::move(answer.fields[0]);
}

std::string GitDirPrefix(const Layout& layout) {
  return layout.git_dir == layout.common_dir
             ? ""
             : absl::StrCat("worktrees/", Basename(layout.git_dir), "/");
}

}  // namespace cordon::git
