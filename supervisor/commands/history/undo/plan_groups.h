// Files that are only valid together go back together, or not at all.

#ifndef CORDON_COMMANDS_HISTORY_UNDO_PLAN_GROUPS_H_
#define CORDON_COMMANDS_HISTORY_UNDO_PLAN_GROUPS_H_

#include <map>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "commands/history/read/history.h"
#include "commands/history/undo/plan.h"
#include "core/journal/edits/writers.h"
#include "core/journal/tree.h"

namespace cordon::journal {

// `path` without the suffix that SQLite gives a database's other files.
absl::string_view DatabaseOf(absl::string_view path);

// The groups are a SQLite database with its logs, a git repository with its
// worktrees' `.git` files, and the output in one disposable directory.
class Groups {
 public:
  // Also spares git's objects, and leaves files that a live process has open
  // for writing.
  Groups(Plan& plan, History& history, UndoRequest::LaterEdits later_edits);

  // Leaves every step of a group in which one is left. Returns whether that
  // left any more.
  bool KeepWhole();

 private:
  enum class Kind { kDatabase, kRepository, kOutput };
  struct Group {
    Kind kind;
    std::vector<Step*> steps;
    std::string obstacle;  // Why it is left, as a clause.
  };

  void Assign(Step& step);
  std::string RepositoryOf(const Step& step);
  void SpareObjects(const std::string& repository, Group& group);
  void CheckOtherFiles(const std::string& path, Group& group);
  std::vector<std::string> HeadsAtRisk(const Group& group);
  std::string ObstacleAt(Step& step, const std::string& path, Kind kind);
  std::string WriterOf(const FileInfo& info) const;
  std::string Shown(absl::string_view path) const;

  Plan& plan_;
  History& history_;
  const bool force_;
  const OpenFiles open_files_;
  Tree tree_;
  std::map<std::string, Group> groups_;
};

}  // namespace cordon::journal

#endif  // CORDON_COMMANDS_HISTORY_UNDO_PLAN_GROUPS_H_
