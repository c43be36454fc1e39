// Reads and writes whole guarded files in the supervisor, apart from any call.
// Paths are canonical, and no symbolic link is followed.

#ifndef CORDON_CORE_BROKER_STAGING_FILE_VERSIONS_H_
#define CORDON_CORE_BROKER_STAGING_FILE_VERSIONS_H_

#include <cstddef>
#include <optional>
#include <string>

#include "core/base/status.h"
#include "core/policy/git/content_rules.h"

namespace cordon {

struct FileContext;

inline constexpr size_t kMaxStagedBytes = 64 << 20;

// Moves the offset of `fd`. EFBIG past kMaxStagedBytes.
ErrnoOr<FileVersion> ReadVersion(int fd);
// Absent if there is no such file. EINVAL if it is not a regular one.
ErrnoOr<std::optional<FileVersion>> ReadVersion(const std::string& path);

// Makes the change, and tells the journal first. ESTALE if the file is no
// longer as the change found it. Takes the file tree's lock.
Errno InstallVersion(FileContext& context, const ContentChange& change);

}  // namespace cordon

#endif  // CORDON_CORE_BROKER_STAGING_FILE_VERSIONS_H_
