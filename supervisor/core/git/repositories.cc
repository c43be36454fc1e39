// Answers from indexes and ignore files, each parsed once until it changes.

#include <fcntl.h>
#include <sys/stat.h>

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/strings/ascii.h"
#include "core/base/file_info.h"
#include "core/base/files.h"
#include "core/base/path.h"
#include "core/git/index.h"
#include "core/git/layout.h"
#include "core/git/repository.h"
#include "core/policy/git/config_syntax.h"
#include "core/policy/pattern_list.h"

namespace cordon::git {
namespace {

constexpr size_t kMaxIgnoreBytes = 4 << 20;

// What was made of files, for as long as they look the same.
template <typename T>
class ParsedFiles {
 public:
  explicit ParsedFiles(size_t capacity) : capacity_(capacity) {}

  // Null unless `path` is a regular file.
  std::shared_ptr<const T> Get(const std::string& path,
                               absl::FunctionRef<T()> parse) {
    const ErrnoOr<FileInfo> info = StatAt(AT_FDCWD, path);
    if (!info.ok() || !info->is_regular()) return nullptr;
    const Stamp stamp = {info->id, info->size, info->changed_ns};
    const std::lock_guard lock(mutex_);
    if (files_.size() >= capacity_ && !files_.contains(path)) files_.clear();
    auto& [known_stamp, parsed] = files_[path];
    if (parsed == nullptr || known_stamp != stamp) {
      known_stamp = stamp;
      parsed = std::make_shared<const T>(parse());
    }
    return parsed;
  }

  void Forget(const std::string& path) {
    const std::lock_guard lock(mutex_);
    files_.erase(path);
  }

 private:
  using Stamp = std::tuple<FileId, uint64_t, int64_t>;

  const size_t capacity_;
  std::mutex mutex_;
  absl::flat_hash_map<std::string, std::pair<Stamp, std::shared_ptr<const T>>>
      files_;
};

class CachingRepositories : public Repositories {
 public:
  explicit CachingRepositories(std::string home) : home_(std::move(home)) {}

  // A checkout asks about thousands of files of one repository. If the last
  // repository tracks this one too, there is no need to look for a nearer one.
  bool IsTracked(const std::string& path) override {
    const std::shared_ptr<const Layout> last = LastTracking();
    if (last != nullptr && Tracks(*last, path)) return true;
    std::optional<Layout> layout = InnermostAround(path);
    if (!layout || !Tracks(*layout, path)) return false;
    const std::lock_guard lock(mutex_);
    last_tracking_ = std::make_shared<const Layout>(*std::move(layout));
    return true;
  }

  // A directory may itself be a repository, as a `dist` worktree is.
  bool MayHoldTrackedFile(const std::string& path) override {
    for (const std::optional<Layout>& layout :
         {InnermostAround(path), ClaimedLayout(path)}) {
      const auto index = layout ? IndexOf(*layout) : nullptr;
      if (index != nullptr &&
          (!index->ok() ||
           (*index)->HasFileWithin(RelativePath(path, layout->work_tree)))) {
        return true;
      }
    }
    return false;
  }

  bool Ignores(const std::string& target, PathKind kind) override {
    const std::optional<Layout> layout = InnermostAround(target);
    if (!layout) return false;
    std::vector<IgnoreFile> files;  // Weakest first.
    std::string path = layout->work_tree;
    AddIgnoreFile(CanonicalPath(UserIgnoreFile(*layout)), path, files);
    AddIgnoreFile(layout->common_dir + "/info/exclude", path, files);
    for (const absl::string_view name :
         PathComponents(RelativePath(target, layout->work_tree))) {
      AddIgnoreFile(JoinPath(path, ".gitignore"), path, files);
      path = JoinPath(path, name);
      if (Excludes(files, path, path == target ? kind : PathKind::kDirectory)) {
        return true;
      }
    }
    return false;
  }

 private:
  struct IgnoreFile {
    std::string root;
    std::shared_ptr<const PatternList> patterns;
  };

  static bool Excludes(const std::vector<IgnoreFile>& files,
                       const std::string& path, PathKind kind) {
    for (auto file = files.rbegin(); file != files.rend(); ++file) {
      const PatternList::MatchResult result =
          file->patterns->MatchExactly(RelativePath(path, file->root), kind);
      if (result != PatternList::MatchResult::kNone) {
        return result == PatternList::MatchResult::kExcluded;
      }
    }
    return false;
  }

  std::shared_ptr<const absl::StatusOr<Index>> IndexOf(const Layout& layout) {
    const std::string path = layout.git_dir + "/index";
    auto index = indexes_.Get(path, [&layout] { return Index::Load(layout); });
    // If the reader failed, and not the file, the next call tries again.
    if (index != nullptr && !index->ok() &&
        !absl::IsDataLoss(index->status())) {
      indexes_.Forget(path);
    }
    return index;
  }

  std::shared_ptr<const Layout> LastTracking() {
    const std::lock_guard lock(mutex_);
    return last_tracking_;
  }

  bool Tracks(const Layout& layout, const std::string& path) {
    if (!IsWithin(Dirname(path), layout.work_tree)) return false;
    const auto index = IndexOf(layout);
    return index != nullptr && index->ok() &&
           (*index)->HasFile(RelativePath(path, layout.work_tree));
  }

  std::string UserIgnoreFile(const Layout& layout) const {
    const std::string configured =
        ValueOf(EffectiveConfig(layout, home_), "core.excludesfile");
    return configured.empty() ? UserGitDirectory(home_) + "/ignore"
                              : ExpandPath(configured, layout.work_tree, home_);
  }

  void AddIgnoreFile(const std::string& path, const std::string& root,
                     std::vector<IgnoreFile>& files) {
    auto patterns = ignore_files_.Get(path, [&path] {
      PatternList list;
      list.AddLines(ReadFile(path, kMaxIgnoreBytes).value_or(""), {});
      return list;
    });
    if (patterns != nullptr) files.push_back({root, std::move(patterns)});
  }

  const std::string home_;
  std::mutex mutex_;
  std::shared_ptr<const Layout> last_tracking_;
  ParsedFiles<absl::StatusOr<Index>> indexes_{32};
  ParsedFiles<PatternList> ignore_files_{256};
};

}  // namespace

std::unique_ptr<Repositories> Repositories::Create(const std::string& home) {
  return std::make_unique<CachingRepositories>(home);
}

}  // namespace cordon::git
