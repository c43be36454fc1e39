#ifndef CORDON_TESTS_UNIT_JOURNAL_RECORDED_RUN_H_
#define CORDON_TESTS_UNIT_JOURNAL_RECORDED_RUN_H_

#include <sys/types.h>

#include <map>
#include <memory>
#include <string>

#include "absl/functional/function_ref.h"
#include "core/base/user_dirs.h"
#include "core/base/waiter.h"
#include "core/events/run_store.h"
#include "core/journal/journal.h"

namespace cordon::journal {

// Changes a workspace as the broker does: it tells the journal first, and does
// nothing if that fails. Paths are relative; each call says whether it worked.
// What lies in `build` counts as build output.
class RecordedRun : private Waiter {
 public:
  RecordedRun(const UserDirs& dirs, const std::string& workspace,
              const std::string& task = "",
              Tracking tracking = Tracking::kAtFinish);

  const RunInfo& info() const { return run_.info(); }
  Journal& journal() { return *journal_; }

  bool Write(const std::string& path, const std::string& text, int flags = 0);
  bool MakeDirectory(const std::string& path);
  bool MakeSymlink(const std::string& target, const std::string& path);
  bool MakeFifo(const std::string& path);
  bool Link(const std::string& from, const std::string& to);
  bool Remove(const std::string& path);
  bool Rename(const std::string& from, const std::string& to);
  bool Exchange(const std::string& a, const std::string& b);
  // `to` and `from` are absolute, and outside the workspace.
  bool MoveAway(const std::string& path, const std::string& to);
  bool MoveIn(const std::string& from, const std::string& path);
  bool SetMode(const std::string& path, mode_t mode);
  bool SetTime(const std::string& path, time_t seconds);
  bool SetAttribute(const std::string& path, const std::string& value);

  // Tells the journal of an existing path. False if there is none.
  bool Notify(const std::string& path,
              absl::FunctionRef<absl::Status(const Subject&)> tell);
  bool TellRemoval(const std::string& path, Removal fate = Removal::kUnlinked);

  void Finish();

 private:
  void WillBlock() override {}
  bool StillWaiting() override { return true; }

  std::string Absolute(const std::string& path) const;
  Content ContentAt(const std::string& path) const;
  // Tells the journal of a new name, has `make` make it, and tells it again.
  bool Create(const std::string& path,
              absl::FunctionRef<bool(const char*)> make);
  bool TellMetadata(const std::string& path);

  LiveRun run_;
  std::unique_ptr<Journal> journal_;
};

using Files = std::map<std::string, std::string>;

// Each path below `root`, with all that undo promises to bring back. A file
// with several names says which is the first.
Files Snapshot(const std::string& root);

}  // namespace cordon::journal

#endif  // CORDON_TESTS_UNIT_JOURNAL_RECORDED_RUN_H_
