#include "core/broker/staging/file_versions.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <mutex>
#include <utility>

#include "core/base/files.h"
#include "core/base/path.h"
#include "core/broker/files/file_call.h"
#include "core/broker/files/file_context.h"

namespace cordon {
namespace {

// Git replaces the files that it checks out, and a file with other names must
// not change under those.
bool NeedsNewInode(const ContentChange& change, const FileInfo& old) {
  return !change.after || old.links > 1 || change.program == Program::kGit ||
         change.after->permissions != change.before->permissions;
}

}  // namespace

ErrnoOr<FileVersion> ReadVersion(int fd) {
  ASSIGN_OR_RETURN(const FileInfo info, StatAt(fd));
  if (!info.is_regular()) return Errno(EINVAL);
  RETURN_IF_ERROR(Errno::Of(lseek(fd, 0, SEEK_SET)));
  absl::StatusOr<std::string> bytes = ReadAll(fd, kMaxStagedBytes);
  if (!bytes.ok())
    return Errno(absl::IsOutOfRange(bytes.status()) ? EFBIG : EIO);
  return FileVersion{*std::move(bytes), info.mode & ACCESSPERMS};
}

ErrnoOr<std::optional<FileVersion>> ReadVersion(const std::string& path) {
  const ErrnoOr<UniqueFd> fd = OpenWithoutLinks(
      AT_FDCWD, path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
  if (fd.status().value() == ENOENT) return std::optional<FileVersion>();
  if (!fd.ok()) return fd.status();
  ASSIGN_OR_RETURN(FileVersion version, ReadVersion(fd->get()));
  return std::optional(std::move(version));
}

Errno InstallVersion(FileContext& context, const ContentChange& change) {
  const std::string& path = change.judgement.target;
  const std::string name(Basename(path));
  const std::lock_guard tree(context.file_tree_mutex);
  ASSIGN_OR_RETURN(const UniqueFd parent,
                   OpenWithoutLinks(AT_FDCWD, std::string(Dirname(path)),
                                    O_PATH | O_DIRECTORY | O_CLOEXEC));
  ASSIGN_OR_RETURN(const auto present, ReadVersion(path));
  const ErrnoOr<FileInfo> old = StatAt(parent.get(), name);
  if (present != change.before || old.ok() != present.has_value()) {
    return Errno(ESTALE);
  }
  const bool unlinks = old.ok() && NeedsNewInode(change, *old);
  // What takes the place of a file from before the run is not the run's own.
  const bool is_own = !old.ok() || IsOwn(context.provenance.OriginOf(*old));

  context.facts.output_directories().WillChange(path);
  if (change.judgement.backup != BackupKind::kNothing) {
    NullWaiter nobody;
    const journal::Content content = ContentOf(change.judgement.backup);
    absl::Status kept;
    if (old.ok()) {
      const journal::Subject subject = {parent.get(),
                                        name,
                                        path,
                                        *old,
                                        change.program == Program::kGit
                                            ? journal::Actor::kGit
                                            : journal::Actor::kOther,
                                        content};
      kept = unlinks ? context.journal.WillRemove(subject, nobody,
                                                  journal::Removal::kUnlinked)
                     : context.journal.WillWrite(subject, nobody);
    }
    if (kept.ok() && change.after && (unlinks || !old.ok())) {
      kept = context.journal.WillCreate(path, content);
    }
    if (!kept.ok()) return Errno(EIO);
  }

  if (unlinks)
    RETURN_IF_ERROR(Errno::Of(unlinkat(parent.get(), name.c_str(), 0)));
  if (!change.after) return Errno();
  const UniqueFd fd(
      openat(parent.get(), name.c_str(),
             O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC,
             change.after->permissions));
  if (!fd.valid() || !WriteAll(fd.get(), change.after->bytes).ok()) {
    return Errno::Last();
  }
  if (unlinks || !old.ok()) {
    ASSIGN_OR_RETURN(const FileInfo made, StatAt(fd.get()));
    if (!is_own) context.provenance.NoteReplaced(path);
    context.journal.DidCreate(made, path);
  }
  return Errno();
}

}  // namespace cordon
