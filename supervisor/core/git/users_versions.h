// Tells the versions of a file that are the user's from those that a run made.
//
// A commit says nothing true about who made it. So Cordon records which objects
// a repository gained while a run was changing it, and a version is the user's
// only if neither its blob nor the commit that brought it in is on record.
//
// The records lie in STATE/git/KEY, where KEY is Reader::key():
//   added-objects-1    a line with the id of each object that a run added;
//   replaced-files-1   a line "BLOB-ID EXECUTABLE HEX-OF-PATH" for each of the
//                      user's versions that a run's git took out of the tree;
//   writing-1-*        one for each run that has begun to add objects and has
//                      not yet recorded them, locked while that run lives.

#ifndef CORDON_CORE_GIT_USERS_VERSIONS_H_
#define CORDON_CORE_GIT_USERS_VERSIONS_H_

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "core/base/fd.h"
#include "core/base/status.h"
#include "core/git/reader.h"
#include "core/policy/git/file_version.h"

namespace cordon::git {

// One for each run. Paths are canonical. Thread-safe.
class UsersVersions {
 public:
  explicit UsersVersions(const std::string& state_dir)
      : records_(state_dir + "/git") {}

  // Before the run changes anything in the repository's `objects`.
  absl::Status WillChangeObjects(const std::string& common_dir);
  // Before the run makes the repository's `config`. A git dir that has one
  // cannot be moved in without approval, and one without may have come with any
  // objects. So those that are there already count as the run's.
  absl::Status WillMakeConfig(const std::string& common_dir);
  // Records what the run added. If that never happens, the next run takes every
  // object file that is newer than this run's first change as this run's.
  void Finish();

  // Lets a later run put it back, as `git stash pop` does. Does nothing if it
  // may have come from a run.
  void Remember(const std::string& path, const FileVersion& version);

  // An absent `version` stands for the file's not being there.
  bool Includes(const std::string& path,
                const std::optional<FileVersion>& version);

 private:
  struct Writing {
    Reader reader;
    std::string marker;
    UniqueFd lock;
  };

  std::string RecordPath(const Reader& reader, absl::string_view name) const;
  absl::Status RecordAdded(const Reader& reader, int64_t since_ns, bool is_own);
  // Records the objects of the marker's run, and removes the marker.
  void Conclude(const Reader& reader, const std::string& marker, bool is_own);
  // Concludes for runs that died. Returns when the earliest of the other runs
  // that still have a marker began to write, or 0.
  int64_t ReviewMarkers(const Reader& reader);

  const std::string records_;
  std::mutex mutex_;
  std::map<std::string, Writing> writing_;  // By key.
};

}  // namespace cordon::git

#endif  // CORDON_CORE_GIT_USERS_VERSIONS_H_
