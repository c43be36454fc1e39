// Reading and setting what an Entry holds. No final link is ever followed.

#ifndef CORDON_CORE_JOURNAL_ENTRY_IO_H_
#define CORDON_CORE_JOURNAL_ENTRY_IO_H_

#include <string>

#include "core/base/file_info.h"
#include "core/base/status.h"
#include "core/journal/format/record.h"

namespace cordon::journal {

// Completes `info`, which was just read of `name`.
Entry ReadEntry(int parent_fd, const std::string& name, const FileInfo& info);

// Gives `name` the mode, attributes and modification time of `wanted`, and its
// owner if this user may.
Errno ApplyMetadata(int parent_fd, const std::string& name,
                    const Entry& wanted);

}  // namespace cordon::journal

#endif  // CORDON_CORE_JOURNAL_ENTRY_IO_H_
