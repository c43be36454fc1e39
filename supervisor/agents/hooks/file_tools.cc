#include "agents/hooks/file_tools.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <climits>
#include <memory>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"
#include "core/base/fd.h"
#include "core/base/files.h"
#include "core/base/hash.h"
#include "core/base/path.h"
#include "core/base/waiter.h"
#include "core/broker/files/file_call.h"
#include "core/journal/journal.h"

namespace cordon::agents {
namespace {

constexpr size_t kMaxExpectedBytes = 16 << 20;
// After this the agent's call is taken to have been turned down, and a file
// that appears is somebody else's.
constexpr absl::Duration kExpectationTime = absl::Minutes(10);

// Holds records of "UNIX-TIME PATH\0". Losing one costs a question.
std::string ExpectedFilesPath(const UserDirs& dirs, const std::string& task) {
  return absl::StrCat(dirs.state, "/owners/",
                      absl::Hex(Fnv1a64(task), absl::kZeroPad16),
                      ".expected-1");
}

std::string FollowParent(const std::string& path) {
  return NormalizePath(
      JoinPath(EventualPath(std::string(Dirname(path))), Basename(path)));
}

}  // namespace

FileToolJudge::FileToolJudge(const FileRules& rules, std::string task,
                             std::string directory)
    : task_(std::move(task)),
      directory_(std::move(directory)),
      policy_(rules, SurveyFiles(rules)),
      provenance_(rules.dirs, rules.workspace, task_),
      facts_(policy_, provenance_) {}

FileObject FileToolJudge::Examine(const std::string& path) {
  const ErrnoOr<FileInfo> info = StatAt(AT_FDCWD, path);
  if (!info.ok()) return {path};
  return {path, info->mode & S_IFMT, provenance_.OriginOfName(*info, path)};
}

Request FileToolJudge::Note(Judgement judgement) {
  if (judgement.op != FileOp::kRead &&
      judgement.backup != BackupKind::kNothing) {
    // The tool makes the missing folders too.
    std::vector<std::string> paths = {judgement.target};
    while (!PathExists(std::string(Dirname(paths.back())))) {
      paths.emplace_back(Dirname(paths.back()));
    }
    for (auto path = paths.rbegin(); path != paths.rend(); ++path) {
      to_keep_.push_back({*path, ContentOf(judgement.backup)});
    }
  }
  const Op op = judgement.op == FileOp::kRead     ? Op::kRead
                : judgement.op == FileOp::kCreate ? Op::kCreate
                : judgement.op == FileOp::kDelete ? Op::kDelete
                                                  : Op::kWrite;
  return {.action = {.op = op, .target = judgement.target},
          .verdict = std::move(judgement.verdict)};
}

Request FileToolJudge::JudgeAt(FileOp op, const std::string& path) {
  FileObject object = Examine(path);
  if (op == FileOp::kWrite && !IsPreexisting(object.origin)) {
    // An editor may give its own file a new inode.
    expected_.push_back(path);
    if (object.origin == Origin::kAbsent) op = FileOp::kCreate;
    for (std::string above(Dirname(path)); !PathExists(above);
         above = std::string(Dirname(above))) {
      expected_.push_back(above);
    }
  }
  // The policy expects to see a directory's files go first.
  if (op == FileOp::kDelete && S_ISDIR(object.type)) {
    object = {path, S_IFREG, Origin::kUser};
  }
  return Note(policy_.Judge(op, object, facts_, Actor()));
}

absl::StatusOr<std::vector<Request>> FileToolJudge::Judge(
    const Intent& intent) {
  const UserDirs& dirs = policy_.rules().dirs;
  if (intent.effect != Effect::kRead && !task_.empty() &&
      !std::exchange(joined_, true)) {
    RETURN_IF_ERROR(ClaimExpectedFiles(dirs, policy_.rules().workspace, task_));
  }
  if (intent.target.size() >= PATH_MAX) {
    return absl::InvalidArgumentError("the path is too long");
  }
  const auto tidied = [&](const std::string& path) {
    return ExpandPath(path, directory_, dirs.home);
  };
  const auto follow = [&intent](const std::string& path) {
    return intent.effect == Effect::kDelete ? FollowParent(path)
                                            : EventualPath(path);
  };
  std::vector<std::string> paths = {follow(tidied(intent.target))};
  // After a link, ".." leads elsewhere for a tool that does not tidy first.
  if (absl::StrContains(intent.target, "..")) {
    const std::string untidied = follow(JoinPath(directory_, intent.target));
    if (untidied != paths[0]) paths.push_back(untidied);
  }

  const FileOp op = intent.effect == Effect::kRead     ? FileOp::kRead
                    : intent.effect == Effect::kDelete ? FileOp::kDelete
                                                       : FileOp::kWrite;
  std::vector<Request> requests;
  for (const std::string& path : paths) {
    requests.push_back(JudgeAt(op, path));
    if (intent.effect != Effect::kMove) continue;
    const FileObject from = Examine(FollowParent(tidied(intent.from)));
    requests.push_back(Note(
        policy_.JudgeMove(from, path, Moved::kItself, facts_, facts_, Actor())
            .departure));
    // What was the user's stays the user's.
    if (IsPreexisting(from.origin)) std::erase(expected_, path);
  }
  return requests;
}

absl::Status FileToolJudge::KeepOldBytes(const RunInfo& run) const {
  const std::unique_ptr<journal::Journal> journal =
      journal::Journal::Open(run, {.dirs = policy_.rules().dirs});
  NullWaiter waiter;
  for (const auto& [path, content] : to_keep_) {
    const std::string name(Basename(path));
    const UniqueFd parent(open(std::string(Dirname(path)).c_str(),
                               O_PATH | O_DIRECTORY | O_CLOEXEC));
    const ErrnoOr<FileInfo> info = StatAt(parent.get(), name);
    // Copied, not linked: the call may yet be turned down, or write in place.
    RETURN_IF_ERROR(
        info.ok() ? journal->WillRemove({parent.get(), name, path, *info,
                                         journal::Actor::kOther, content},
                                        waiter, journal::Removal::kMovedAway)
                  : journal->WillCreate(path, content));
  }
  return absl::OkStatus();
}

absl::Status FileToolJudge::ExpectFiles() const {
  if (expected_.empty() || task_.empty()) return absl::OkStatus();
  const std::string path = ExpectedFilesPath(policy_.rules().dirs, task_);
  RETURN_IF_ERROR(MakeDirectories(std::string(Dirname(path))));
  const UniqueFd fd(open(path.c_str(),
                         O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC,
                         kPrivateFileMode));
  if (!fd.valid() || flock(fd.get(), LOCK_EX) != 0) return ErrnoError(path);
  std::string records;
  for (const std::string& file : expected_) {
    absl::StrAppend(&records, absl::ToUnixSeconds(absl::Now()), " ", file,
                    absl::string_view("", 1));
  }
  return WriteAll(fd.get(), records);
}

void ForgetExpectedFiles(const UserDirs& dirs, const std::string& task) {
  unlink(ExpectedFilesPath(dirs, task).c_str());
}

absl::Status ClaimExpectedFiles(const UserDirs& dirs,
                                const std::string& workspace,
                                const std::string& task) {
  const std::string path = ExpectedFilesPath(dirs, task);
  const UniqueFd fd(open(path.c_str(), O_RDWR | O_APPEND | O_CLOEXEC));
  if (!fd.valid() && errno == ENOENT) return absl::OkStatus();
  if (!fd.valid() || flock(fd.get(), LOCK_EX) != 0) return ErrnoError(path);
  ASSIGN_OR_RETURN(const std::string records,
                   ReadAll(fd.get(), kMaxExpectedBytes));
  if (records.empty()) return absl::OkStatus();

  Provenance provenance(dirs, workspace, task);
  std::string still_expected;
  for (absl::string_view record : absl::StrSplit(records, absl::ByChar('\0'))) {
    const std::pair<std::string, std::string> fields =
        absl::StrSplit(record, absl::MaxSplits(' ', 1));
    int64_t seconds = 0;
    if (!absl::SimpleAtoi(fields.first, &seconds)) continue;
    const absl::Time asked = absl::FromUnixSeconds(seconds);
    const ErrnoOr<FileInfo> info = StatAt(AT_FDCWD, fields.second);
    const absl::Time changed =
        info.ok() ? absl::FromUnixNanos(info->modified_ns) : absl::Now();
    // An existing file that was moved here keeps its time.
    if (changed > asked + kExpectationTime ||
        changed < asked - absl::Seconds(1)) {
      continue;
    }
    if (info.ok()) {
      provenance.NoteCreated(*info, fields.second);
      provenance.Release(info->id, info->changed_ns);
    } else {
      absl::StrAppend(&still_expected, record, absl::string_view("", 1));
    }
  }
  provenance.Publish();
  if (ftruncate(fd.get(), 0) != 0) return ErrnoError(path);
  return WriteAll(fd.get(), still_expected);
}

}  // namespace cordon::agents
