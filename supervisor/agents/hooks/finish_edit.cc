#include "agents/hooks/finish_edit.h"

#include <string>
#include <vector>

#include "absl/strings/strip.h"
#include "agents/hooks/edit_result.h"
#include "core/base/files.h"
#include "core/base/path.h"
#include "core/journal/backup_writer.h"
#include "core/journal/format/record.h"
#include "core/journal/format/store.h"
#include "core/journal/provenance/provenance.h"
#include "core/journal/tree.h"

namespace cordon::journal {
namespace {

constexpr size_t kMaxEditJournalBytes = 256 << 20;
constexpr size_t kMaxComparedBytes = 8 << 20;

struct OpenEdit {
  JournalRecord before;
  std::string copy;  // Of the file's old bytes, if there is one.
};

// The edits that `run` opened; none if it has closed them.
absl::StatusOr<std::vector<OpenEdit>> ReadOpenEdits(const RunInfo& run) {
  const absl::StatusOr<std::string> bytes =
      ReadFile(JoinPath(run.directory, kJournalName), kMaxEditJournalBytes);
  std::vector<OpenEdit> edits;
  if (absl::IsNotFound(bytes.status())) return edits;
  RETURN_IF_ERROR(bytes.status());
  absl::string_view rest = *bytes;
  if (!absl::ConsumePrefix(&rest, kJournalHeader)) return edits;
  for (JournalRecord record; DecodeRecord(rest, record);) {
    if (record.kind == JournalRecord::Kind::kBefore) edits.push_back({record});
    if (record.kind == JournalRecord::Kind::kKept &&
        record.kept == Kept::kCopy && !edits.empty() &&
        edits.back().before.entry.info.id == record.entry.info.id) {
      edits.back().copy = JoinPath(run.directory, record.path);
    }
    if (record.kind == JournalRecord::Kind::kEnd) edits.clear();
  }
  return edits;
}

bool HasOthersChanges(const OpenEdit& edit, JsonView input, Tree& tree) {
  const ErrnoOr<UniqueFd> file = tree.OpenToRead(edit.before.path);
  if (!file.ok()) return false;
  const absl::StatusOr<std::string> after =
      ReadAll(file->get(), kMaxComparedBytes);
  const absl::StatusOr<std::string> before =
      edit.before.entry.exists() ? ReadFile(edit.copy, kMaxComparedBytes) : "";
  return before.ok() && after.ok() &&
         agents::IsNotTheResult(input, *before, *after);
}

}  // namespace

absl::Status FinishEdit(const UserDirs& dirs, const RunInfo& run,
                        JsonView input) {
  ASSIGN_OR_RETURN(const std::vector<OpenEdit> edits, ReadOpenEdits(run));
  if (edits.empty()) return absl::OkStatus();
  Store store(run.directory, nullptr);
  RETURN_IF_ERROR(store.Reopen());
  BackupWriter keeper(store, dirs, run.workspace);
  Provenance provenance(dirs, run.workspace, run.task);
  Tree tree;
  for (const OpenEdit& edit : edits) {
    const JournalRecord& before = edit.before;
    const ErrnoOr<Entry> left = tree.Look(before.path);
    if (!left.ok()) continue;
    const bool is_foreign = HasOthersChanges(edit, input, tree);
    store.Add({.kind = JournalRecord::Kind::kAfter,
               .path = before.path,
               .entry = *left,
               .content = before.content,
               .continuity =
                   is_foreign ? Continuity::kAfresh : Continuity::kContinued});
    const ErrnoOr<Tree::Place> place = tree.Locate(before.path);
    if (!left->exists() || !place.ok()) continue;
    if (!is_foreign &&
        (!before.entry.exists() || before.maker != Maker::kUser)) {
      provenance.NoteCreated(left->info, before.path);
      provenance.Release(left->info.id, left->info.changed_ns);
    }
    if (left->info.is_regular() && left->info.size <= kMaxResultBytes) {
      keeper.KeepResult(
          {place->parent_fd, place->name, before.path, left->info});
    }
  }
  provenance.Publish();
  return store.Close();
}

}  // namespace cordon::journal
