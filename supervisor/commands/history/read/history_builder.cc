// Reads the journals of a span's runs, in the order of time, into a History.

#include <algorithm>
#include <deque>
#include <memory>
#include <queue>
#include <string>
#include <utility>
#include <vector>

#include "commands/history/read/history.h"
#include "commands/history/read/journal_file.h"
#include "core/base/path.h"
#include "core/journal/tree.h"

namespace cordon::journal {

// One run's journal, and how far it has been read.
struct JournalCursor {
  const RunInfo* run = nullptr;
  JournalFile file;
  absl::string_view rest;
  JournalRecord next;
  int64_t last_change_ns = 0;
  bool has_ended = false;

  bool is_live() const { return last_change_ns == INT64_MAX; }
};

// The run that last had to do with a name or a file.
struct LastEdit {
  const JournalCursor* by = nullptr;
  bool is_open = false;

  // Whether the journal does not say how the run left it.
  bool is_unfinished() const { return is_open && !by->has_ended; }
};

namespace {

bool IsUnchanged(const FileHistory& file) {
  const Version* first = file.first.get();
  return first != nullptr && !file.users && !file.has_changed_log &&
         LookAlike(first->entry, file.left) &&
         (first->bytes == Version::Bytes::kUntouched ||
          first->entry.info.changed_ns == file.left.info.changed_ns);
}

bool IsUnchanged(const NameHistory& name) {
  if (name.users || name.first.file != name.left.file) return false;
  return name.first.file != nullptr
             ? IsUnchanged(*name.first.file)
             : LookAlike(name.first.entry, name.left.entry);
}

// For a state that a name is to go back to.
const NameState& AsGoal(const NameState& state) {
  if (state.file != nullptr) state.file->had_a_name = true;
  return state;
}

void NoteKept(Version& version, const JournalRecord& record,
              std::string place) {
  using Bytes = Version::Bytes;
  const std::pair state(record.entry.info.size, record.entry.info.modified_ns);
  if (version.bytes == Bytes::kCopied) {
    if (record.kept == Kept::kDropped && version.copy == place) {
      version.bytes = Bytes::kUntouched;
    }
    return;
  }
  if (version.bytes >= Bytes::kLost && version.at_loss != state) return;
  if (record.kept == Kept::kCopy) {
    version.bytes = Bytes::kCopied;
    version.copy = std::move(place);
  } else if (record.kept == Kept::kLength && version.bytes != Bytes::kPrefix) {
    version.bytes = Bytes::kPrefix;
    version.digest = record.digest;
  } else if ((record.kept == Kept::kFailed || record.kept == Kept::kSkipped) &&
             version.bytes != Bytes::kPrefix) {
    version.bytes =
        record.kept == Kept::kFailed ? Bytes::kLost : Bytes::kSkipped;
    version.at_loss = state;
  }
}

}  // namespace

class History::Builder {
 public:
  explicit Builder(History& history) : history_(history) {}

  absl::Status Build() {
    const auto is_later = [](const JournalCursor* a, const JournalCursor* b) {
      return std::pair(a->next.time_ns, a->run) >
             std::pair(b->next.time_ns, b->run);
    };
    std::priority_queue<JournalCursor*, std::vector<JournalCursor*>,
                        decltype(is_later)>
        waiting(is_later);
    for (const RunInfo& run : history_.span_.runs) {
      JournalCursor& cursor = cursors_.emplace_back();
      cursor.run = &run;
      ASSIGN_OR_RETURN(cursor.file, ReadJournalFile(run));
      cursor.rest = cursor.file.records;
      cursor.last_change_ns = LastChangeNs(run);
      if (Advance(cursor)) waiting.push(&cursor);
    }
    while (!waiting.empty()) {
      JournalCursor& cursor = *waiting.top();
      waiting.pop();
      if (cursor.next.time_ns >= history_.span_.since_ns) Apply(cursor);
      if (Advance(cursor)) waiting.push(&cursor);
    }
    Finish();
    return absl::OkStatus();
  }

 private:
  struct Name {
    NameHistory* history = nullptr;
    LastEdit edit;
  };

  bool Advance(JournalCursor& cursor) {
    if (DecodeRecord(cursor.rest, cursor.next)) return true;
    if (cursor.file.is_damaged || IsDamagedEnding(*cursor.run, cursor.rest)) {
      history_.damaged_.push_back(*cursor.run);
    }
    cursor.file = {};
    return false;
  }

  void Apply(JournalCursor& cursor) {
    JournalRecord& record = cursor.next;
    const RunInfo& run = *cursor.run;
    if (record.kind == JournalRecord::Kind::kEnd) {
      cursor.has_ended = true;
    } else if (record.kind == JournalRecord::Kind::kKept) {
      OnKept(record, JoinPath(run.directory, record.path));
    } else {
      if (!run.workspace_moved_to.empty() &&
          IsWithin(record.path, run.workspace)) {
        record.path.replace(0, run.workspace.size(), run.workspace_moved_to);
      }
      if (record.kind == JournalRecord::Kind::kBefore) {
        OnBefore(record, cursor);
      } else {
        OnAfter(record, cursor);
      }
    }
  }

  void OnBefore(const JournalRecord& record, const JournalCursor& cursor) {
    const auto found = names_.find(record.path);
    const bool is_first = found == names_.end();
    Name& name = is_first ? AddName(record) : found->second;
    NameHistory& history = *name.history;
    const bool was_unchanged =
        !is_first && !name.edit.is_open && IsUnchanged(history);

    NameState state = {record.entry, nullptr, record.maker};
    bool is_made_file_edited = false;
    if (record.entry.info.is_regular()) {
      state.file = &FileBefore(record, cursor, name, is_made_file_edited);
      state.file->last_name = &history;
    }
    if (is_first) {
      const bool is_spans_own = state.file != nullptr
                                    ? state.file->base() == nullptr
                                    : record.maker == Maker::kNew;
      if (!is_spans_own) history.first = AsGoal(state);
    } else if (is_made_file_edited ||
               IsNameChanged(record, cursor, name, state)) {
      if (was_unchanged) {
        history.first = AsGoal(state);
      } else if (state.entry.exists()) {
        Interfere(history, state, name.edit, cursor);
      }
    }
    history.left = std::move(state);
    name.edit = {&cursor, true};
  }

  Name& AddName(const JournalRecord& record) {
    NameHistory& history = history_.names_.emplace_back(NameHistory{
        .path = record.path, .content = record.content, .actor = record.actor});
    return names_[history.path] = {&history};
  }

  FileHistory& AddFile(FileId id) {
    return *(history_.by_id_[id] = &history_.files_.emplace_back());
  }

  FileHistory& FileBefore(const JournalRecord& record,
                          const JournalCursor& cursor, const Name& at,
                          bool& is_made_file_edited) {
    const NameHistory& name = *at.history;
    const Entry& entry = record.entry;
    const auto version = [&record] {
      return std::make_unique<Version>(Version{record.entry, record.maker});
    };
    const auto found = history_.by_id_.find(entry.info.id);
    FileHistory* file =
        found == history_.by_id_.end() ? nullptr : found->second;
    // An undo that is not in the span may have put back a copy of the file.
    if (file == nullptr && name.left.file != nullptr &&
        file_edits_[name.left.file].by != &cursor &&
        history_.IsAsLeft(record.path, name.left.file->left, entry)) {
      file = history_.by_id_[entry.info.id] = name.left.file;
    }
    if (file == nullptr) {
      file = &AddFile(entry.info.id);
      if (record.maker != Maker::kNew && !IsLeftByKill(at.edit, entry)) {
        file->first = version();
      }
    } else if (const LastEdit& last = file_edits_[file];
               record.continuity == Continuity::kAfresh &&
               !IsAsLeft(file->left, last, cursor, record)) {
      if (!last.is_unfinished() && IsUnchanged(*file)) {
        file->first = version();
      } else {
        is_made_file_edited = !file->first;
        file->users = version();
        file->interference =
            std::max(file->interference, InterferenceAfter(last, cursor));
      }
    } else if (file->base() == nullptr && record.maker != Maker::kNew &&
               record.continuity == Continuity::kAfresh &&
               name.left.file != file && !IsLeftByKill(at.edit, entry)) {
      // Somebody has given the span's own file this name.
      file->users = version();
    }
    file->left = entry;
    file_edits_[file] = {&cursor, true};
    return *file;
  }

  // Whether a run put `now` there, and was killed before it could say so.
  bool IsLeftByKill(const LastEdit& last, const Entry& now) {
    return last.is_open && !last.by->run->ended && !last.by->is_live() &&
           history_.IsNoNewerThan(last.by->last_change_ns, now);
  }

  bool IsAsLeft(const Entry& left, const LastEdit& last,
                const JournalCursor& cursor, const JournalRecord& now) {
    if (last.is_unfinished() && last.by != &cursor) {
      return history_.IsNoNewerThan(last.by->last_change_ns, now.entry);
    }
    return history_.IsAsLeft(now.path, left, now.entry);
  }

  bool IsNameChanged(const JournalRecord& record, const JournalCursor& cursor,
                     const Name& name, const NameState& now) {
    const NameState& left = name.history->left;
    if (!now.entry.exists()) return left.entry.exists();
    if (record.continuity == Continuity::kContinued) return false;
    if (name.edit.is_open) {
      // The file's own history knows what happened to it, under any name.
      if (name.edit.by != &cursor && now.file != nullptr &&
          now.file == left.file)
        return false;
      return name.edit.by == &cursor ||
             !history_.IsNoNewerThan(name.edit.by->last_change_ns, now.entry);
    }
    // `git status` writes a new index that stages the same.
    if (record.digest != 0 && record.digest == name.history->staged) {
      return false;
    }
    return now.file != nullptr
               ? now.file != left.file
               : !history_.IsAsLeft(record.path, left.entry, now.entry);
  }

  static Interference InterferenceAfter(const LastEdit& last,
                                        const JournalCursor& cursor) {
    return last.by == &cursor ? Interference::kDuringRun
                              : Interference::kBetweenRuns;
  }

  static void Interfere(NameHistory& name, const NameState& state,
                        const LastEdit& last, const JournalCursor& cursor) {
    name.users = std::make_unique<NameState>(AsGoal(state));
    name.interference =
        std::max(name.interference, InterferenceAfter(last, cursor));
  }

  void OnAfter(const JournalRecord& record, const JournalCursor& cursor) {
    const auto found = names_.find(record.path);
    if (found == names_.end()) return;  // Its edit began before the span.
    Name& name = found->second;
    bool is_foreign = record.continuity != Continuity::kContinued;
    // What the span has only had open starts afresh from the user's version.
    if (FileHistory* file = name.history->left.file;
        record.continuity == Continuity::kOthersOnly && file != nullptr &&
        IsUnchanged(*file)) {
      file->first = std::make_unique<Version>(Version{record.entry});
      is_foreign = false;
    }
    Leave(*name.history, record.entry);
    name.history->staged = record.digest;
    if (FileHistory* file = name.history->left.file) {
      if (is_foreign && file->base() == nullptr) {
        file->first = std::make_unique<Version>(Version{record.entry});
      } else if (is_foreign) {
        file->users = std::make_unique<Version>(Version{record.entry});
        file->interference =
            std::max(file->interference, Interference::kDuringRun);
      }
      file_edits_[file] = {&cursor, false};
    }
    if (is_foreign) {
      Interfere(*name.history, name.history->left, name.edit, cursor);
    }
    name.edit = {&cursor, false};
    NoteIfLog(*name.history);
  }

  void NoteIfLog(const NameHistory& log) {
    const auto database = names_.find(DatabaseOfLog(log.path));
    if (database == names_.end()) return;
    if (FileHistory* file = database->second.history->left.file) {
      file->has_changed_log = log.left.entry.info.size > 0 && !IsUnchanged(log);
    }
  }

  void Leave(NameHistory& name, const Entry& entry) {
    name.left = {entry};
    if (!entry.info.is_regular()) return;
    const auto found = history_.by_id_.find(entry.info.id);
    FileHistory& file = found == history_.by_id_.end() ? AddFile(entry.info.id)
                                                       : *found->second;
    file.left = entry;
    file.last_name = &name;
    file.result.clear();
    name.left.file = &file;
  }

  void OnKept(const JournalRecord& record, std::string place) {
    const auto found = history_.by_id_.find(record.entry.info.id);
    if (found == history_.by_id_.end()) return;
    FileHistory& file = *found->second;
    if (record.kept == Kept::kResult) {
      file.result = std::move(place);
    } else if (record.kept == Kept::kLink) {
      file.links.push_back(std::move(place));
    } else if (file.users || file.first) {
      NoteKept(file.users ? *file.users : *file.first, record,
               std::move(place));
    }
  }

  // That run may have reached the file by another of its names.
  bool IsAsALaterRunLeftIt(const Name& name, const Entry& now) {
    const FileHistory* file = history_.FindFile(now.info.id);
    if (file == nullptr) return false;
    const LastEdit& last = file_edits_[file];
    return last.by != nullptr && last.by != name.edit.by &&
           !last.is_unfinished() &&
           history_.IsNoNewerThan(last.by->last_change_ns, now);
  }

  void Finish() {
    std::vector<const NameHistory*>& sorted = history_.sorted_;
    for (const NameHistory& name : history_.names_) sorted.push_back(&name);
    std::sort(sorted.begin(), sorted.end(),
              [](const NameHistory* a, const NameHistory* b) {
                return a->path < b->path;
              });
    // Where a journal does not say how its run left a path, the tree does.
    Tree tree;
    for (const NameHistory* each : sorted) {
      const Name& name = names_[each->path];
      if (!name.edit.is_open) continue;
      const ErrnoOr<Entry> now = tree.Look(each->path);
      if (!now.ok()) continue;
      const bool is_known = IsAsALaterRunLeftIt(name, *now);
      Leave(*name.history, *now);
      name.history->was_changed_after_kill =
          now->exists() && !is_known &&
          !history_.IsNoNewerThan(name.edit.by->last_change_ns, *now);
    }
    // A file may have changed under another of its names.
    for (NameHistory& name : history_.names_) {
      if (name.left.file != nullptr) name.left.entry = name.left.file->left;
      if (const FileHistory* file = name.first.file; file && file->first) {
        name.first.entry = file->first->entry;
      }
    }
  }

  History& history_;
  std::deque<JournalCursor> cursors_;
  absl::flat_hash_map<absl::string_view, Name> names_;
  absl::flat_hash_map<const FileHistory*, LastEdit> file_edits_;
};

absl::StatusOr<std::unique_ptr<History>> History::Load(Span span) {
  std::unique_ptr<History> history(new History(std::move(span)));
  RETURN_IF_ERROR(Builder(*history).Build());
  return history;
}

}  // namespace cordon::journal
