// The supervisor's side of cordon-git-reader, the confined program that parses
// git's objects and indexes. One reader serves the whole process, and starts at
// first need.

#ifndef CORDON_CORE_GIT_READER_H_
#define CORDON_CORE_GIT_READER_H_

#include <string>

#include "absl/strings/string_view.h"
#include "core/base/fd.h"
#include "core/base/status.h"
#include "core/git/layout.h"
#include "core/git/reader_protocol.h"
#include "core/git/repository.h"

namespace cordon::git {

// One repository, as the reader may see it. Thread-safe.
class Reader {
 public:
  struct Answer {
    protocol::Fields fields;  // Never empty.
    UniqueFd file;
  };

  static absl::StatusOr<Reader> Open(const std::string& common_dir);
  // The reader may open only what lies below `directory`.
  static absl::StatusOr<Reader> Open(const std::string& directory,
                                     HashKind hash);

  // Stays the same when the repository is renamed or the machine restarts.
  static absl::StatusOr<std::string> KeyOf(const std::string& common_dir);
  const std::string& key() const { return key_; }
  bool WasRemoved() const;

  absl::StatusOr<Answer> Ask(const char* request,
                             const protocol::Fields& arguments = {},
                             int file = -1) const;

  // Sends `bytes` as the request's file, and returns the first field.
  absl::StatusOr<std::string> AskAbout(const char* request,
                                       absl::string_view bytes) const;

 private:
  UniqueFd directory_;
  std::string key_;
  HashKind hash_ = HashKind::kSha1;
};

// The git dir as requests name it: "" or "worktrees/NAME/".
std::string GitDirPrefix(const Layout& layout);

}  // namespace cordon::git

#endif  // CORDON_CORE_GIT_READER_H_
