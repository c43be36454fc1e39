// The messages between the supervisor and cordon-git-reader. Each is a list of
// fields, joined by NUL, with at most one descriptor. Object ids are in hex.
//
// A request starts with its name, a key that identifies the repository, and the
// size of its hashes. The reader can open nothing, so while it works on a
// request it asks for the files of that repository, and then it answers.

#ifndef CORDON_CORE_GIT_READER_PROTOCOL_H_
#define CORDON_CORE_GIT_READER_PROTOCOL_H_

#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/string_view.h"

namespace cordon::git::protocol {

inline constexpr char kProgram[] = "cordon-git-reader";

// Requests, as: arguments, descriptor -> answer.

// Contents -> their id as a blob.
inline constexpr char kBlobId[] = "blob-id";

// Git dir, path, contents -> the number of a `Stored`.
inline constexpr char kFindStored[] = "find-stored";
// Tip, base -> whether tip reaches base, a count, and a line for each commit.
inline constexpr char kHistory[] = "history";
// Remembers which objects the repository has now.
inline constexpr char kSnapshot[] = "snapshot";
// Time, whether the snapshot may be used -> a file with a line for each object
// that is not in the snapshot, or else is in no file older than that time.
inline constexpr char kAddedObjects[] = "added-objects";
// Git dir, path, blob id or "" for absent, whether executable, time or 0, list
// of added objects -> whether a commit brought that version in, where commit
// and blob are in the snapshot, older than that time and not in the list.
inline constexpr char kFindVersion[] = "find-version";

// Requests about an index. Their paths are relative to its git dir, and their
// lists are made by EncodeStrings.
//
// -> the digest of what the index stages.
inline constexpr char kIndexDigest[] = "index-digest";
// -> a file with the sorted list of its paths.
inline constexpr char kIndexPaths[] = "index-paths";
// The index's time in seconds, and a file that holds a list of paths, preceded
// by its length, and then an index -> a file with that index, in which those
// paths have the assume-valid and skip-worktree flags. No file if that changes
// nothing.
inline constexpr char kMarkEntries[] = "mark-entries";
// The same file -> likewise, with those paths' flags as they are on disk.
inline constexpr char kUnmarkEntries[] = "unmark-entries";

// For the file, and for the list of its paths.
inline constexpr size_t kMaxIndexBytes = 512 << 20;

// In a list of added objects: any object may have been added.
inline constexpr char kAnyObject[] = "*";

// From the reader. Paths are relative to the common dir.

// Path -> kDone with the file.
inline constexpr char kOpen[] = "open";
// Directory, time or 0 -> kDone with a file of the NUL-terminated paths of all
// below it but directories, less those that changed at or after that time.
inline constexpr char kList[] = "list";

// Either side's reply: the answer, or the reason why there is none.
inline constexpr char kDone[] = "done";
inline constexpr char kFailed[] = "failed";

using Fields = std::vector<std::string>;

inline std::string Join(const Fields& fields) {
  return absl::StrJoin(fields, absl::string_view("\0", 1));
}

inline Fields Split(absl::string_view message) {
  return absl::StrSplit(message, '\0');
}

inline std::string Flag(bool value) { return value ? "1" : "0"; }

}  // namespace cordon::git::protocol

#endif  // CORDON_CORE_GIT_READER_PROTOCOL_H_
