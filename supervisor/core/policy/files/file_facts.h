// What the file policy may know of the world. It does no I/O itself.

#ifndef CORDON_CORE_POLICY_FILES_FILE_FACTS_H_
#define CORDON_CORE_POLICY_FILES_FILE_FACTS_H_

#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace cordon {

// What is found out about the host once, before any file is judged. All paths
// are canonical.
struct FileSurvey {
  std::vector<std::string> temp_dirs;
  std::string private_temp_dir;  // Under TempDirs::kPrivate.
  // The workspace's git dir and common dir, wherever they lie.
  std::vector<std::string> git_dirs;
  // Files among the credentials that hold no secret, such as public keys.
  std::vector<std::string> not_credentials;
  std::vector<std::string> own_files;  // Cordon's programs and shim.
};

// Who made a file.
enum class Origin {
  kAbsent,
  kRun,
  kTask,
  kEarlierRun,  // Another run of this project, and it is unchanged since.
  kUser,        // The user.
};

inline bool IsOwn(Origin origin) {
  return origin == Origin::kRun || origin == Origin::kTask;
}

// Whether the file was there before this run or task.
inline bool IsPreexisting(Origin origin) {
  return origin == Origin::kEarlierRun || origin == Origin::kUser;
}

// Of a directory with a disposable name.
struct DirectoryFacts {
  bool holds_users_files =
      false;  // Tracked ones, or others that were moved in.
  bool ignored = false;
  bool marked = false;
  bool fresh = false;  // Made by the run, or not yet made.
  // The run may have brought the other facts about, say by editing .gitignore.
  bool distrusted = false;
};

// What the policy may ask about the disk while it judges. Questions rather than
// values, because most calls need none of the answers.
class FileFacts {
 public:
  virtual ~FileFacts() = default;

  virtual DirectoryFacts Directory(const std::string& path) = 0;
  virtual Origin OriginOf(const std::string& path) = 0;
  virtual std::string FirstBlock(const std::string& path) = 0;
  // Whether `path` was last changed after `other` was.
  virtual bool IsNewer(const std::string& path, const std::string& other) = 0;

  // Where git's index cannot be read, both of these are false.
  virtual bool IsTracked(const std::string& path) = 0;
  virtual bool IsUntracked(const std::string& path) = 0;
  virtual bool IsIgnored(const std::string& path) = 0;
  // Whether git holds the file's present contents. May read the whole file.
  virtual bool IsSaved(const std::string& path) = 0;

  // Other paths that protected files lead to: core.hooksPath, includes, and the
  // targets of protected links.
  virtual const std::vector<std::string>& Redirections() = 0;
};

// Likewise, about the process that makes a call.
class Actor {
 public:
  virtual ~Actor() = default;

  virtual absl::string_view Executable() const { return ""; }
  virtual std::string Directory() const { return ""; }
  virtual std::vector<std::string> Arguments() const { return {}; }
  // Whether `git stash` started it, having stored what it removes.
  virtual bool IsStashing() const { return false; }
  virtual bool HasOpen(const std::string& /*path*/) const { return false; }
  // The highest directory, up to `top`, in which it seems to be removing files
  // when it removes `path`; or `path` itself.
  virtual std::string RemovalRoot(const std::string& path,
                                  absl::string_view /*top*/) const {
    return path;
  }
};

// Installed programs whose habits the policy knows. Knowing one may avoid a
// question, but never skips a backup.
enum class Program {
  kOther,
  kGit,
  kReplacer,  // Unlinks a file in order to put another there: tar, install.
  kLinker,    // Likewise, and cannot copy when a hard link fails: ln.
  kRemover,   // Removes all that its operands name: rm.
};

}  // namespace cordon

#endif  // CORDON_CORE_POLICY_FILES_FILE_FACTS_H_
