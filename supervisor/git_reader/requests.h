// Answers the requests of core/git/reader_protocol.h.

#ifndef CORDON_GIT_READER_REQUESTS_H_
#define CORDON_GIT_READER_REQUESTS_H_

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/base/status.h"
#include "core/git/reader_protocol.h"
#include "core/git/stored_contents.h"
#include "git_reader/commit_graph.h"
#include "git_reader/files.h"
#include "git_reader/object_set.h"
#include "git_reader/object_store.h"

namespace cordon::git_reader {

struct Answer {
  git::protocol::Fields fields;
  std::optional<std::string> file;
};

class RequestHandler {
 public:
  explicit RequestHandler(Files& files) : files_(files) {}

  // `file` is what came with the request.
  absl::StatusOr<Answer> Handle(const git::protocol::Fields& request,
                                absl::string_view file);

 private:
  using Arguments = absl::Span<const std::string>;

  // What has been read of the repository that was last asked about.
  struct Repository {
    Repository(std::string key, Files& files)
        : key(std::move(key)), store(files) {}

    const std::string key;
    ObjectStore store;
    CommitGraph graph{store};
  };

  absl::StatusOr<Answer> EditIndex(Arguments arguments, absl::string_view file);
  git::Stored FindStored(const std::string& git_dir, const std::string& path,
                         absl::string_view contents);
  git::Stored FindBlob(const std::string& git_dir, const std::string& path,
                       const ObjectId& blob);
  absl::StatusOr<Answer> History(const ObjectId& tip, const ObjectId& base);
  Answer AddedObjects(int64_t since_ns, bool use_snapshot);
  bool FindVersion(Arguments arguments, absl::string_view added);

  Files& files_;
  size_t hash_size_ = kSha1Size;
  std::unique_ptr<Repository> repository_;
  std::map<std::string, std::optional<ObjectSet>> snapshots_;  // By key.
};

}  // namespace cordon::git_reader

#endif  // CORDON_GIT_READER_REQUESTS_H_
