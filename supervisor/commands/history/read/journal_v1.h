// Version 1 of the journal had one record for each path, with its state before
// the run and, once sealed, after it. It is converted as it is read.

#ifndef CORDON_COMMANDS_HISTORY_READ_JOURNAL_V1_H_
#define CORDON_COMMANDS_HISTORY_READ_JOURNAL_V1_H_

#include "absl/strings/string_view.h"
#include "commands/history/read/journal_file.h"
#include "core/events/run_store.h"

namespace cordon::journal {

inline constexpr absl::string_view kJournalHeaderV1 = "cordon journal 1\n";
inline constexpr absl::string_view kSealedJournalNameV1 = "changes";

enum class StageV1 { kUnsealed, kSealed };

// `bytes` follow the header.
JournalFile ConvertJournalV1(const RunInfo& run, absl::string_view bytes,
                             StageV1 stage);

}  // namespace cordon::journal

#endif  // CORDON_COMMANDS_HISTORY_READ_JOURNAL_V1_H_
