#include <algorithm>
#include <cstdio>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/base/files.h"
#include "core/base/path.h"
#include "core/broker/files/move_review.h"
#include "core/broker/files/perform.h"
#include "core/broker/files/replacement.h"
#include "core/broker/staging/file_versions.h"
#include "core/journal/line_diff.h"
#include "core/policy/files/file_moves.h"

namespace cordon {
namespace {

Errno RenameAt(const Node& from, const Node& to, unsigned flags) {
  return Errno::Of(renameat2(from.parent.get(), from.name.c_str(),
                             to.parent.get(), to.name.c_str(), flags));
}

class Renamer {
 public:
  Renamer(FileCall& file_call, const RenameOperation& operation)
      : file_call_(file_call),
        context_(file_call.context()),
        operation_(operation) {}

  Reply Attempt() {
    ASSIGN_OR_RETURN(from_, file_call_.Resolve(operation_.from));
    ASSIGN_OR_RETURN(to_, file_call_.Resolve(operation_.to));
    RETURN_IF_ERROR(CheckRename(from_, to_, operation_.flags));
    if (to_.info && to_.info->id == from_.info->id) return Errno();
    ASSIGN_OR_RETURN(MoveReview review,
                     ReviewMove(file_call_, from_.path, to_.path, from_));
    RETURN_IF_ERROR(CheckSameAsAsked(review, first_forth_));
    return operation_.flags == RENAME_EXCHANGE ? Exchange(review)
                                               : Move(review);
  }

 private:
  // An approval covers the objects that were there when it was asked for.
  Errno CheckSameAsAsked(const MoveReview& review,
                         std::optional<MoveReview>& first) {
    if (review.questioned.empty()) return Errno();
    if (!first) first = review;
    return review.IsCoveredBy(*first) ? Errno()
                                      : Refuse(Unchecked::kChangedSince);
  }

  Errno Refuse(Unchecked why) {
    return file_call_.Permit(RefuseUncheckedMove(to_.path, why), to_,
                             {.op = Op::kRename, .from = from_.path});
  }

  // Refusals come first, so that nobody is asked about a call that will fail.
  Errno PermitAll(const MoveReview& review, const Node& from, const Node& to) {
    const Judgement& arrival = review.top.arrival;
    std::vector<const Judgement*> all = {&review.top.departure, &arrival};
    for (const Judgement& other : review.objections) all.push_back(&other);
    std::stable_sort(all.begin(), all.end(), [](const auto* a, const auto* b) {
      return a->verdict.outcome > b->verdict.outcome;
    });
    for (const Judgement* judgement : all) {
      const bool deletes = judgement->op == FileOp::kDelete;
      if (judgement->verdict.outcome == Outcome::kAllow &&
          judgement != &arrival && !deletes) {
        continue;
      }
      FileCall::Details details;
      if (!deletes) details.op = Op::kRename;
      if (judgement == &arrival) {
        details.from = from.path;
        if (checked_) details.diff = [this] { return Diff(); };
      }
      RETURN_IF_ERROR(file_call_.Permit(
          *judgement, IsWithin(judgement->target, to.path) ? to : from,
          details));
    }
    return Errno();
  }

  Reply Move(MoveReview& review) {
    const Judgement& arrival = review.top.arrival;
    std::optional<FileObject> replaced;
    Judgement replacing;
    if (to_.info) {
      replaced = file_call_.ObjectOf(to_);
      replacing = file_call_.Judge(FileOp::kWrite, *replaced);
      // Only hide rules tell a new file from one that is there already.
      if (replacing.zone == Zone::kHidden) {
        RETURN_IF_ERROR(file_call_.Permit(
            replacing, to_, {.op = Op::kRename, .from = from_.path}));
      }
    }
    const bool is_checked = arrival.guard != Guard::kNone &&
                            arrival.verdict.outcome == Outcome::kAsk &&
                            from_.info->is_regular();
    if (is_checked) RETURN_IF_ERROR(CheckContent(review));
    RETURN_IF_ERROR(PermitAll(review, from_, to_));
    if (!is_checked &&
        MustBeCopied(review.top, review.contents, MoveKind::kRename)) {
      return Errno(EXDEV);
    }
    const bool takes_users_place =
        replaced && TakesUsersPlace(*replaced, replacing.zone, context_.facts);
    const bool is_own =
        review.leaves_free_zone() ||
        (is_checked && IsOwn(file_call_.ObjectOf(from_).origin));
    if (replaced) RETURN_IF_ERROR(KeepReplaced(replacing));
    RETURN_IF_ERROR(is_checked ? KeepCopy(review) : KeepMove(review));
    if (from_.info->is_regular()) {
      RETURN_IF_ERROR(context_.staging.WillReplace(from_, to_));
    }
    RETURN_IF_ERROR(is_checked ? InstallCopy(review, is_own) : Rename(review));
    NoteMove(review);
    if (takes_users_place) context_.provenance.Disown(*from_.info);
    return Errno();
  }

  Errno Rename(MoveReview& review) {
    // Nothing was kept of what another program may just have put there.
    const unsigned flags = to_.info || review.top.arrival.zone == Zone::kFree
                               ? operation_.flags
                               : RENAME_NOREPLACE;
    Errno error = RenameAt(from_, to_, flags);
    if (error.value() == EINVAL && flags != operation_.flags) {
      error = RenameAt(from_, to_, operation_.flags);  // As on NFS.
    }
    if (error.value() == EEXIST && flags != operation_.flags) {
      return FileCall::kStartOver;
    }
    RETURN_IF_ERROR(error);
    return review.leaves_free_zone() ? RecheckArrival(review) : Errno();
  }

  Errno KeepReplaced(const Judgement& replacing) {
    // The backup is a hard link, which would remain if the kernel then refused.
    RETURN_IF_ERROR(DirectoryRefusalOr(from_, 0));
    if (Dirname(from_.path) != Dirname(to_.path)) {
      RETURN_IF_ERROR(DirectoryRefusalOr(to_, 0));
    }
    return file_call_.KeepRemoved(replacing, to_);
  }

  // To the journal, InstallCopy removes one file and makes another.
  Errno KeepCopy(const MoveReview& review) {
    RETURN_IF_ERROR(file_call_.KeepRemoved(review.top.departure, from_));
    return file_call_.KeepCreated(review.top.arrival, to_);
  }

  Errno KeepMove(const MoveReview& review) {
    const Judgement& departure = review.top.departure;
    const Judgement& arrival = review.top.arrival;
    if (review.enters_free_zone()) {
      return file_call_.Keep(departure, from_, [&](auto& journal) {
        return journal.WillRemove(file_call_.SubjectOf(from_, departure.backup),
                                  file_call_, journal::Removal::kMovedAway);
      });
    }
    if (departure.zone != Zone::kFree) context_.staging.WillChange(from_.path);
    const journal::Subject subject =
        file_call_.SubjectOf(from_, departure.backup);
    const journal::Content arriving = ContentOf(arrival.backup);
    return file_call_.Keep(arrival, to_, [&](auto& journal) {
      return review.leaves_free_zone()
                 ? journal.WillMoveIn(subject, to_.path, arriving)
                 : journal.WillRename(subject, to_.path, arriving);
    });
  }

  // In a free zone the tree can change things without the broker, also between
  // the review and the rename. Now that it no longer can, look again.
  Errno RecheckArrival(MoveReview& review) {
    const std::optional<FileInfo> replaced = to_.info;
    const Errno pinned = to_.Pin();
    ErrnoOr<MoveReview> again =
        pinned.ok() ? ReviewMove(file_call_, from_.path, to_.path, to_)
                    : pinned;
    const bool as_judged = again.ok() && to_.info->id == from_.info->id &&
                           !again->contents.has_hard_links &&
                           again->IsCoveredBy(review);
    to_.info = replaced;
    if (as_judged) {
      review.adopted = std::move(again->adopted);
      return Errno();
    }
    // Under a name that means nothing to any tool, if it cannot go back.
    if (!RenameAt(to_, from_, 0).ok()) {
      renameat(to_.parent.get(), to_.name.c_str(), to_.parent.get(),
               absl::StrCat("refused-", from_.info->id.inode).c_str());
    }
    return Refuse(Unchecked::kChangedSince);
  }

  void NoteMove(const MoveReview& review) {
    for (const FileId& id : review.adopted) {
      context_.provenance.NoteCreated({.id = id}, "");
    }
    NoteArrival(review, *from_.info, from_.path, to_.path);
  }

  void NoteArrival(const MoveReview& review, const FileInfo& info,
                   const std::string& from, const std::string& to) {
    OutputDirectories& output = context_.facts.output_directories();
    if (info.is_directory()) {
      output.DirectoryChanged(from);
      output.DirectoryChanged(to);
    }
    if (!review.contents.has_preexisting_files) return;
    if (review.contents.has_hard_links) context_.hard_links.NamesChanged();
    if (ProtectsDeletions(review.top.departure.zone) &&
        ProtectsDeletions(review.top.arrival.zone)) {
      output.UsersFilesArrived(to);
    }
  }

  Reply Exchange(const MoveReview& forth) {
    ASSIGN_OR_RETURN(const MoveReview back,
                     ReviewMove(file_call_, to_.path, from_.path, to_));
    RETURN_IF_ERROR(CheckSameAsAsked(back, first_back_));
    RETURN_IF_ERROR(PermitAll(forth, from_, to_));
    RETURN_IF_ERROR(PermitAll(back, to_, from_));
    if (MustBeCopied(forth.top, forth.contents, MoveKind::kExchange)) {
      return Errno(EXDEV);
    }
    const Judgement& arrival = forth.top.arrival;
    if (arrival.zone != Zone::kFree) context_.staging.WillChange(from_.path);
    RETURN_IF_ERROR(file_call_.Keep(arrival, to_, [&](auto& journal) {
      return journal.WillExchange(file_call_.SubjectOf(from_, arrival.backup),
                                  file_call_.SubjectOf(to_, arrival.backup));
    }));
    RETURN_IF_ERROR(RenameAt(from_, to_, RENAME_EXCHANGE));
    NoteArrival(forth, *from_.info, from_.path, to_.path);
    NoteArrival(back, *to_.info, to_.path, from_.path);
    return Errno();
  }

  // Reads the new version of a protected file, once, and has it judged.
  Errno CheckContent(MoveReview& review) {
    RETURN_IF_ERROR(from_.Pin());
    if (review.top.departure.verdict.outcome == Outcome::kDeny) return Errno();
    if (!checked_) {
      auto content = ReadFile(PathOfFd(from_.object.get()), kMaxStagedBytes);
      if (!content.ok()) {
        return Refuse(absl::IsOutOfRange(content.status())
                          ? Unchecked::kTooLarge
                          : Unchecked::kUnreadable);
      }
      checked_ = *std::move(content);
    }
    context_.staging.ReviewContent(file_call_, to_, ReplacedContent(),
                                   *checked_, from_.info->mode,
                                   review.top.arrival);
    return Errno();
  }

  std::string ReplacedContent() const {
    if (!to_.info || !to_.info->is_regular()) return "";
    return ReadFile(to_.path, kMaxStagedBytes).value_or("");
  }

  std::string Diff() const {
    return journal::UnifiedHunks(ReplacedContent(), *checked_);
  }

  // The caller may still have the file open, so what goes into place is the
  // supervisor's own copy of what was checked.
  Errno InstallCopy(MoveReview& review, bool is_own) {
    const auto fill = [this](int fd) {
      return WriteAll(fd, *checked_).ok() ? Errno() : Errno::Last();
    };
    ASSIGN_OR_RETURN(
        from_.info, ReplaceFile(to_, from_.info->mode, operation_.flags, fill));
    unlinkat(from_.parent.get(), from_.name.c_str(), 0);
    review.adopted.clear();
    if (!is_own) context_.provenance.NoteReplaced(to_.path);
    file_call_.NoteCreated(review.top.arrival, *from_.info);
    return Errno();
  }

  FileCall& file_call_;
  FileContext& context_;
  const RenameOperation& operation_;
  Node from_;
  Node to_;
  // These outlive an attempt: what is done is what the person was asked about.
  std::optional<MoveReview> first_forth_;
  std::optional<MoveReview> first_back_;
  std::optional<std::string> checked_;
};

}  // namespace

Reply Perform(FileCall& file_call, const RenameOperation& operation) {
  file_call.set_is_rename();
  Renamer renamer(file_call, operation);
  return file_call.Run(FileCall::Lock::kExclusive,
                       [&] { return renamer.Attempt(); });
}

}  // namespace cordon
