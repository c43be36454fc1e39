// Runs in the supervisor, on the broker's threads and the tracker's. Undo and
// the hook for an agent's file tools use it too, in their own processes.

#include "core/journal/journal.h"

#include <atomic>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "core/base/path.h"
#include "core/events/project_directory.h"
#include "core/journal/backup_writer.h"
#include "core/journal/edits/open_edits.h"
#include "core/journal/edits/tracker.h"
#include "core/journal/format/store.h"
#include "core/journal/hold.h"
#include "core/journal/tree.h"

namespace cordon::journal {
namespace {

using Use = OpenEdits::Use;
using Moment = OpenEdits::Moment;

// Calls `visit` if something is at `path`.
void VisitPath(Tree& tree, const std::string& path, Actor actor,
               Content content, absl::FunctionRef<void(const Subject&)> visit) {
  const ErrnoOr<Entry> entry = tree.Stat(path);
  const ErrnoOr<Tree::Place> place = tree.Locate(path);
  if (!entry.ok() || !entry->exists() || !place.ok()) return;
  visit({place->parent_fd, place->name, path, entry->info, actor, content});
}

// Visits `top` and all below it, each with the rest of its path: "", "/a".
// Goes on after a failure, since the change may be allowed all the same.
absl::Status Walk(
    const Subject& top,
    absl::FunctionRef<absl::Status(const Subject&, absl::string_view)> visit) {
  absl::Status status = visit(top, "");
  if (!top.info.is_directory()) return status;
  Tree tree;
  std::vector<std::string> left = {top.path};
  while (!left.empty()) {
    const std::string directory = std::move(left.back());
    left.pop_back();
    const auto names = tree.List(directory);
    if (!names.ok()) {
      status.Update(names.status().ToStatus(directory));
      continue;
    }
    for (const std::string& name : *names) {
      VisitPath(tree, JoinPath(directory, name), top.actor, top.content,
                [&](const Subject& each) {
                  status.Update(visit(each, absl::string_view(each.path).substr(
                                                top.path.size())));
                  if (each.info.is_directory()) left.push_back(each.path);
                });
    }
  }
  return status;
}

class DiskJournal : public Journal, private Tracker::Client {
 public:
  DiskJournal(const RunInfo& run, JournalOptions options)
      : run_(run),
        dirs_(options.dirs),
        tracking_(options.tracking),
        store_(run.directory, std::move(options.restore_record)),
        provenance_(options.dirs, run.workspace, run.task),
        backups_(store_, options.dirs, run.workspace),
        edits_(store_, provenance_, backups_) {}

  std::shared_mutex& file_tree_mutex() override { return file_tree_mutex_; }
  Provenance& provenance() override { return provenance_; }

  absl::Status WillCreate(const std::string& path, Content content) override {
    return Recording([&] {
      edits_.OpenForNew(path, content);
      return absl::OkStatus();
    });
  }

  void DidCreate(const FileInfo& info, const std::string& path) override {
    provenance_.NoteCreated(info, path);
    edits_.Attach(path, info, Use::kWrite);
  }

  absl::Status WillWrite(const Subject& subject, Waiter& waiter,
                         Write write) override {
    return Recording([&] {
      return write == Write::kAppend
                 ? Keep(subject, Use::kAppend, Risk::kAppend, waiter)
                 : Keep(subject, Use::kWrite, Risk::kWrite, waiter);
    });
  }

  absl::Status WillChangeMetadata(const Subject& subject) override {
    return Recording([&] {
      edits_.Open(subject, Use::kName);
      return absl::OkStatus();
    });
  }

  absl::Status WillRemove(const Subject& subject, Waiter& waiter,
                          Removal removal) override {
    return Recording([&] {
      if (removal == Removal::kUnlinked) {
        return Keep(subject, Use::kRemove, Risk::kRemoval, waiter);
      }
      if (subject.info.is_directory()) waiter.WillBlock();
      return Walk(subject, [&](const Subject& each, absl::string_view) {
        return Keep(each, Use::kMoveAway, Risk::kWrite, waiter);
      });
    });
  }

  absl::Status WillLink(const Subject& from, const std::string& to,
                        Content arriving) override {
    return Recording([&] { return NoteNewName(from, to, arriving); });
  }

  absl::Status WillRename(const Subject& from, const std::string& to,
                          Content arriving) override {
    return Recording([&] {
      return Walk(from, [&](const Subject& each, absl::string_view below) {
        return NoteNewName(each, absl::StrCat(to, below), arriving);
      });
    });
  }

  absl::Status WillMoveIn(const Subject& from, const std::string& to,
                          Content arriving) override {
    return Recording([&] {
      return Walk(from, [&](const Subject& each, absl::string_view below) {
        const std::string path = absl::StrCat(to, below);
        edits_.OpenForNew(path, arriving);
        provenance_.NoteArrived(each.info.id);
        edits_.Attach(path, each.info, Use::kWrite);
        return absl::OkStatus();
      });
    });
  }

  // Both trees are noted as they are before any name is noted as new.
  absl::Status WillExchange(const Subject& a, const Subject& b) override {
    RETURN_IF_ERROR(Walk(b, [this](const Subject& each, absl::string_view) {
      return WillChangeMetadata(each);
    }));
    RETURN_IF_ERROR(WillRename(a, b.path, b.content));
    return WillRename(b, a.path, a.content);
  }

  void NoteReleased() override { CloseReleasedEdits(); }

  absl::Status Finish() override {
    if (!has_begun_) return absl::OkStatus();
    tracker_.reset();
    edits_.StartRound();
    edits_.Close(Moment::kEnded);
    provenance_.Publish();
    provenance_.Compact();
    backups_.DropNeedlessCopies();
    RETURN_IF_ERROR(store_.Flush());
    Tree tree;
    for (const auto& result : edits_.TakeResults()) {
      const FileInfo& left = result.second;
      VisitPath(tree, result.first, Actor::kOther, Content::kWork,
                [&](const Subject& now) {
                  if (now.info.id == left.id &&
                      now.info.changed_ns == left.changed_ns) {
                    backups_.KeepResult(now);
                  }
                });
    }
    return store_.Close();
  }

 private:
  // Has `record` add records, and writes them out.
  absl::Status Recording(absl::FunctionRef<absl::Status()> record) {
    if (!has_begun_) RETURN_IF_ERROR(Begin());
    // The copies are gone with the store, so each file is kept afresh.
    if (store_.WasRepaired()) BeginInterval();
    absl::Status status = record();
    if (tracker_) tracker_->Wake();
    status.Update(store_.Flush());
    return status;
  }

  absl::Status Begin() {
    const std::lock_guard lock(begin_mutex_);
    if (!has_begun_ && tracking_ == Tracking::kLive) {
      ASSIGN_OR_RETURN(HoldListener listener,
                       HoldListener::Listen(
                           ProjectDirectory(dirs_, run_.workspace), run_.id));
      Tracker::Client& client = *this;
      tracker_.emplace(client, std::move(listener));
    }
    has_begun_ = true;
    return absl::OkStatus();
  }

  void BeginInterval() {
    provenance_.NoteCheckpoint();
    backups_.NoteCheckpoint();
  }

  absl::Status Keep(const Subject& subject, Use use, Risk risk,
                    Waiter& waiter) {
    const Maker maker = edits_.Open(subject, use);
    if (maker == Maker::kNew || !subject.info.is_regular()) {
      return absl::OkStatus();
    }
    return backups_.Keep(subject, maker, risk, waiter);
  }

  absl::Status NoteNewName(const Subject& from, const std::string& to,
                           Content arriving) {
    edits_.Open(from, Use::kName);
    edits_.OpenForNew(to, arriving);
    edits_.Attach(to, from.info, Use::kName);
    return absl::OkStatus();
  }

  bool CloseReleasedEdits() override {
    const std::lock_guard one_round(round_mutex_);
    edits_.StartRound();
    // Waits for the calls that have been announced but not yet made.
    file_tree_mutex_.lock();
    file_tree_mutex_.unlock();
    edits_.Close(Moment::kRunning);
    if (edits_.needs_pause()) {
      const std::lock_guard lock(file_tree_mutex_);
      edits_.Close(Moment::kPaused);
    }
    store_.Repair().IgnoreError();
    // A failure is reported to the next call, which tries again.
    store_.Flush().IgnoreError();
    provenance_.Publish();
    backups_.DropOldOutput();
    return !edits_.empty();
  }

  int UrgentFd() override { return edits_.writes_fd(); }

  void Hold(absl::FunctionRef<void()> wait) override {
    const std::lock_guard one_round(round_mutex_);
    const std::lock_guard lock(file_tree_mutex_);
    edits_.StartRound();
    const std::vector<OpenEdits::InUse> in_use = edits_.Close(Moment::kHeld);
    store_.Flush().IgnoreError();
    provenance_.Publish();
    wait();
    BeginInterval();
    // No call will announce the next write to a file that is already open.
    Tree tree;
    NullWaiter waiter;
    for (const OpenEdits::InUse& file : in_use) {
      VisitPath(tree, file.path, Actor::kOther, file.content,
                [&](const Subject& now) {
                  backups_.Keep(now, edits_.Restate(now), file.risk, waiter)
                      .IgnoreError();
                });
    }
    store_.Flush().IgnoreError();
  }

  const RunInfo run_;
  const UserDirs dirs_;
  const Tracking tracking_;
  std::mutex round_mutex_;  // NoteReleased may meet the tracker's own round.
  std::shared_mutex file_tree_mutex_;
  Store store_;
  Provenance provenance_;
  BackupWriter backups_;
  OpenEdits edits_;

  std::mutex begin_mutex_;
  std::atomic<bool> has_begun_ = false;
  std::optional<Tracker> tracker_;
};

}  // namespace

std::unique_ptr<Journal> Journal::Open(const RunInfo& run,
                                       JournalOptions options) {
  return std::make_unique<DiskJournal>(run, std::move(options));
}

}  // namespace cordon::journal
