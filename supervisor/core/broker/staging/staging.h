// Judges changes to protected files by their content.
//
// A rename brings the new content with it. An open for writing does not, so the
// caller gets a memory file, the draft, and the supervisor later writes the
// real file from its own checked copy. Likewise a removal may be the first half
// of a replacement, so it is put off until that is known.

#ifndef CORDON_CORE_BROKER_STAGING_STAGING_H_
#define CORDON_CORE_BROKER_STAGING_STAGING_H_

#include <sys/types.h>

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/string_view.h"
#include "core/base/fd.h"
#include "core/base/status.h"
#include "core/broker/call.h"
#include "core/broker/resolve/resolver.h"
#include "core/broker/staging/content_facts.h"
#include "core/broker/staging/index_view.h"
#include "core/policy/files/file_policy.h"

namespace cordon {

class FileCall;
class StagedChange;
struct ChangeRequest;
struct FileContext;

// Thread-safe. A Reply that it returns may be FileCall::kStartOver.
class Staging {
 public:
  explicit Staging(FileContext& context) : context_(context), facts_(context) {}

  // Before each file call, with no lock held: applies the drafts that are
  // complete, which may mean a question. Returns a reply if the call was only
  // the shim's report on a draft.
  std::optional<Reply> BeforeCall(FileCall& file_call);
  // Once the tree has ended, and before the journal is finished.
  void Finish();

  // Before any change to `path` outside the free zones, once it is permitted.
  // Also for the source of a rename or of a hard link.
  void WillChange(const std::string& path);

  // For an open that writes or creates a guarded regular file and is not denied
  // outright, before O_EXCL is looked at. Absent if it is to go on as usual.
  std::optional<Reply> OpenForWriting(FileCall& file_call, Node& node,
                                      const Judgement& judgement, int flags,
                                      mode_t mode);

  // For an unlink of a guarded file that would ask. True if the removal was put
  // off: the caller is told that it succeeded.
  bool DeferRemoval(FileCall& file_call, const Node& node,
                    const Judgement& judgement);

  // For a rename of a regular file onto a guarded path that would ask. May
  // replace the verdict.
  void ReviewContent(FileCall& file_call, const Node& to,
                     absl::string_view before, absl::string_view after,
                     mode_t mode, Judgement& judgement);

  // For a read-only open of a regular file in a run with hide rules. Absent
  // unless git reads an index that tracks hidden files.
  std::optional<Reply> OpenForReading(FileCall& file_call, const Node& node,
                                      int flags);
  // For a rename of a regular file onto `to`, once it is permitted.
  Errno WillReplace(const Node& from, const Node& to);

 private:
  using Changes = std::vector<std::shared_ptr<StagedChange>>;

  // Null if too many are under way.
  std::shared_ptr<StagedChange> Add(FileCall& file_call,
                                    const Judgement& judgement, UniqueFd draft);
  Changes AllChanges();
  std::shared_ptr<StagedChange> FindRemoval(const std::string& path);
  bool WasRefused(pid_t pid, const std::string& path);
  Reply AnswerReport(Call& call);

  FileContext& context_;
  DiskContentFacts facts_;
  IndexView index_view_;

  std::atomic<bool> has_changes_ = false;
  std::mutex mutex_;  // No other lock is taken under it.
  Changes changes_;
  std::set<std::pair<pid_t, std::string>> refused_;
  // By process and command line.
  std::map<std::pair<pid_t, std::string>, std::shared_ptr<std::atomic<Outcome>>>
      git_answers_;
  std::set<std::string> rebase_directories_;
};

}  // namespace cordon

#endif  // CORDON_CORE_BROKER_STAGING_STAGING_H_
