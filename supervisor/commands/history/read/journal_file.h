// Reading a run's journal, of any released version.

#ifndef CORDON_COMMANDS_HISTORY_READ_JOURNAL_FILE_H_
#define CORDON_COMMANDS_HISTORY_READ_JOURNAL_FILE_H_

#include <cstdint>
#include <string>

#include "absl/strings/string_view.h"
#include "core/base/status.h"
#include "core/events/run_store.h"

namespace cordon::journal {

struct JournalFile {
  std::string records;  // In today's form, for DecodeRecord.
  bool is_damaged = false;
};

// Has no records if the run never set out to change a file.
absl::StatusOr<JournalFile> ReadJournalFile(const RunInfo& run);

// Whether the run set out to change any file.
bool HasJournal(const RunInfo& run);

// The last moment at which the run can have changed a file.
int64_t LastChangeNs(const RunInfo& run);

// Whether `rest`, which follows the last whole record, shows damage. A kill can
// cut the last record short, before the change that it announces is made.
bool IsDamagedEnding(const RunInfo& run, absl::string_view rest);

}  // namespace cordon::journal

#endif  // CORDON_COMMANDS_HISTORY_READ_JOURNAL_FILE_H_
