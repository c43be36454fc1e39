#include "core/broker/files/move_review.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/base/files.h"
#include "core/base/path.h"

namespace cordon {
namespace {

// Each level takes a descriptor and some of the worker's small stack. What lies
// deeper counts as a directory that cannot be listed.
constexpr int kDeepestReviewed = 128;

// The facts as they would be if what lies at `present` lay at `supposed`.
class FactsAsIfMoved : public FileFacts {
 public:
  FactsAsIfMoved(FileFacts& real, const std::string& supposed,
                 const std::string& present, Origin origin_inside)
      : real_(real),
        supposed_(supposed),
        present_(present),
        origin_inside_(origin_inside) {}

  DirectoryFacts Directory(const std::string& path) override {
    return real_.Directory(path == supposed_ ? path : Real(path));
  }
  Origin OriginOf(const std::string& path) override {
    const Origin origin = real_.OriginOf(Real(path));
    return origin != Origin::kAbsent && origin_inside_ != Origin::kAbsent &&
                   IsWithin(path, supposed_)
               ? origin_inside_
               : origin;
  }
  bool IsTracked(const std::string& path) override {
    return real_.IsTracked(path);
  }
  bool IsUntracked(const std::string& path) override {
    return real_.IsUntracked(path);
  }
  bool IsIgnored(const std::string& path) override {
    return real_.IsIgnored(path);
  }
  bool IsSaved(const std::string& path) override { return real_.IsSaved(path); }
  bool IsNewer(const std::string& path, const std::string& other) override {
    return real_.IsNewer(Real(path), other);
  }
  std::string FirstBlock(const std::string& path) override {
    return real_.FirstBlock(Real(path));
  }
  const std::vector<std::string>& Redirections() override {
    return real_.Redirections();
  }

 private:
  std::string Real(const std::string& path) const {
    return IsWithin(path, supposed_)
               ? absl::StrCat(present_, path.substr(supposed_.size()))
               : path;
  }

  FileFacts& real_;
  const std::string& supposed_;
  const std::string& present_;
  const Origin origin_inside_;  // kAbsent: whatever it really is.
};

class MoveReviewer {
 public:
  MoveReviewer(FileCall& file_call, const std::string& from,
               const std::string& to, const Node& present)
      : file_call_(file_call),
        context_(file_call.context()),
        from_(from),
        to_(to),
        // What comes in from a temp dir becomes the run's own.
        adopted_(context_.policy.zones().LocateByPrefix(from).zone ==
                 Zone::kFree),
        before_(context_.facts, from, present.path, Origin::kAbsent),
        after_(context_.facts, to, present.path,
               adopted_ ? Origin::kRun : Origin::kAbsent) {}

  ErrnoOr<MoveReview> Review(const Node& present) && {
    review_.top = Judge("", *present.info, Moved::kItself);
    Note("", *present.info, review_.top);
    if (present.info->is_directory() &&
        ContentsMatter(context_.policy.zones(), review_.top)) {
      file_call_.call().WillBlock();
      RETURN_IF_ERROR(Descend(present.parent.get(), present.name, "", 0));
    }
    return std::move(review_);
  }

 private:
  MoveJudgement Judge(const std::string& suffix, const FileInfo& info,
                      Moved moved) {
    const Origin origin = context_.provenance.OriginOf(info);
    review_.contents.has_preexisting_files |= origin != Origin::kRun;
    return context_.policy.JudgeMove(
        ExistingObject(from_ + suffix, info.mode, origin), to_ + suffix, moved,
        before_, after_, file_call_);
  }

  void Note(const std::string& suffix, const FileInfo& info,
            const MoveJudgement& judged) {
    review_.contents.has_hard_links |= !info.is_directory() && info.links > 1;
    if (review_.leaves_free_zone()) review_.adopted.push_back(info.id);
    if (judged.departure.allowed() && judged.arrival.allowed()) return;
    // The rename itself sets the change time of the top.
    const bool content_counts = judged.arrival.guard != Guard::kNone &&
                                info.is_regular() && !suffix.empty();
    review_.questioned[suffix] = {info.id,
                                  content_counts ? info.changed_ns : 0};
  }

  void Object(Judgement judgement) {
    const auto is_alike = [&](const Judgement& other) {
      return other.verdict.rule == judgement.verdict.rule &&
             other.verdict.outcome == judgement.verdict.outcome;
    };
    std::vector<Judgement>& objections = review_.objections;
    if (judgement.verdict.outcome != Outcome::kAllow &&
        !is_alike(review_.top.departure) && !is_alike(review_.top.arrival) &&
        std::none_of(objections.begin(), objections.end(), is_alike)) {
      objections.push_back(std::move(judgement));
    }
  }

  Errno Descend(int parent, const std::string& name, const std::string& suffix,
                int depth) {
    const Errno error = depth < kDeepestReviewed
                            ? ReviewEntries(parent, name, suffix, depth)
                            : Errno(EACCES);
    if (error.value() != EACCES) return error;
    Judgement unlisted = context_.policy.JudgeUnlistedMove(
        from_ + suffix, to_ + suffix, context_.facts);
    review_.contents.has_preexisting_files = true;
    if (!unlisted.allowed()) review_.questioned[suffix + "/"] = {};
    Object(std::move(unlisted));
    return Errno();
  }

  Errno ReviewEntries(int parent, const std::string& name,
                      const std::string& suffix, int depth) {
    const UniqueFd directory(openat(
        parent, name.c_str(), O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    if (!directory.valid()) return Errno::Last();
    ASSIGN_OR_RETURN(const auto children, ListDirectory(directory.get(), "."));
    for (const std::string& child : children) {
      const ErrnoOr<FileInfo> info = StatAt(directory.get(), child);
      if (info.status().value() == ENOENT) continue;
      if (!info.ok()) return info.status();
      const std::string below = absl::StrCat(suffix, "/", child);
      ReviewEntry(below, *info);
      if (info->is_directory()) {
        RETURN_IF_ERROR(Descend(directory.get(), child, below, depth + 1));
      }
    }
    return Errno();
  }

  void ReviewEntry(const std::string& suffix, const FileInfo& info) {
    MoveJudgement judged = Judge(suffix, info, Moved::kWithParent);
    Note(suffix, info, judged);
    Object(std::move(judged.departure));
    Object(std::move(judged.arrival));
  }

  FileCall& file_call_;
  FileContext& context_;
  const std::string& from_;
  const std::string& to_;
  const bool adopted_;
  FactsAsIfMoved before_;
  FactsAsIfMoved after_;
  MoveReview review_;
};

}  // namespace

bool MoveReview::IsCoveredBy(const MoveReview& earlier) const {
  return std::all_of(
      questioned.begin(), questioned.end(), [&](const auto& now) {
        const auto then = earlier.questioned.find(now.first);
        return then != earlier.questioned.end() && then->second == now.second;
      });
}

ErrnoOr<MoveReview> ReviewMove(FileCall& file_call, const std::string& from,
                               const std::string& to, const Node& present) {
  return MoveReviewer(file_call, from, to, present).Review(present);
}

}  // namespace cordon
