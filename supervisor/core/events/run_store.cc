#include "core/events/run_store.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"
#include "core/base/file_lock.h"
#include "core/base/files.h"
#include "core/base/path.h"
#include "core/events/json_record.h"
#include "core/events/run_index.h"

namespace cordon {
namespace {

constexpr int kRunRecordVersion = 1;
constexpr absl::string_view kRecordName = "run.jsonl";
constexpr size_t kMaxRunRecordBytes = 64 << 20;
constexpr size_t kShortRunIdSize = 8;

std::string RecordPath(const std::string& directory) {
  return JoinPath(directory, kRecordName);
}

// Ends the id of each of a workspace's runs. Twelve bits of FNV-1a.
std::string WorkspaceTag(absl::string_view workspace) {
  uint32_t hash = 2166136261;
  for (const unsigned char byte : workspace) hash = (hash ^ byte) * 16777619;
  return absl::StrCat(absl::Hex((hash ^ hash >> 12) & 0xfff, absl::kZeroPad3));
}

std::string MakeRunId(absl::Time started, absl::string_view workspace) {
  const absl::TimeZone::CivilInfo utc = absl::UTCTimeZone().At(started);
  return absl::StrFormat(
      "%04d%02d%02d-%02d%02d%02d-%05x%s", utc.cs.year(), utc.cs.month(),
      utc.cs.day(), utc.cs.hour(), utc.cs.minute(), utc.cs.second(),
      absl::ToInt64Microseconds(utc.subsecond), WorkspaceTag(workspace));
}

absl::Status MakeRunDirectory(const UserDirs& dirs, RunInfo& info) {
  ASSIGN_OR_RETURN(RunIndexWriter index, RunIndexWriter::Lock(dirs));
  while (true) {
    info.started = absl::FromUnixMicros(absl::ToUnixMicros(absl::Now()));
    info.id = MakeRunId(info.started, info.workspace);
    info.directory = JoinPath(RunsDirectory(dirs), info.id);
    if (mkdir(info.directory.c_str(), kPrivateDirectoryMode) == 0) break;
    if (errno != EEXIST) return ErrnoError(info.directory);
  }
  index.Add(info);
  return absl::OkStatus();
}

RunInfo RunWithoutRecord(const UserDirs& dirs, const std::string& id) {
  return {.id = id, .directory = JoinPath(RunsDirectory(dirs), id)};
}

// A run writes its whole record before any other file.
bool HasBegun(const RunInfo& run) {
  return absl::c_any_of(
      NamesIn(AT_FDCWD, run.directory),
      [](const std::string& name) { return name != kRecordName; });
}

// NotFound unless the record's first line is whole.
absl::StatusOr<RunInfo> ReadRunRecord(RunInfo run) {
  ASSIGN_OR_RETURN(const std::string text,
                   ReadFile(RecordPath(run.directory), kMaxRunRecordBytes));
  const std::vector<absl::string_view> lines = absl::StrSplit(text, '\n');
  const std::optional<Record> start = Record::Parse(lines[0]);
  if (!start || start->version() == 0) {
    return absl::NotFoundError(absl::StrCat("run ", run.id, " has no record"));
  }
  if (start->version() > kRunRecordVersion) {
    return absl::FailedPreconditionError(
        absl::StrCat("run ", run.id, " was recorded by a newer Cordon"));
  }
  run.workspace = start->Bytes("workspace");
  run.command = start->BytesList("command");
  run.workspace_identity = start->Text("workspace_identity");
  run.label = start->Bytes("label");
  run.task = start->Bytes("task");
  run.agent = start->Bytes("agent");
  run.task_title = start->Bytes("task_title");
  run.backend = start->Text("backend");
  run.started = start->Time("started").value_or(absl::UnixEpoch());
  for (size_t i = 1; i < lines.size(); ++i) {
    if (lines[i].empty()) continue;
    if (const std::optional<Record> end = Record::Parse(lines[i])) {
      run.ended = end->Time("ended");
      run.exit_status = end->Number("exit_status");
    }
  }
  return run;
}

}  // namespace

std::string WorkspaceIdentity(const std::string& path) {
  struct statx info;
  if (statx(AT_FDCWD, path.c_str(), 0, STATX_INO | STATX_BTIME, &info) != 0 ||
      (info.stx_mask & STATX_BTIME) == 0 || info.stx_btime.tv_sec == 0) {
    return "";
  }
  return absl::StrFormat("%d@%d.%09d", info.stx_ino, info.stx_btime.tv_sec,
                         info.stx_btime.tv_nsec);
}

absl::StatusOr<LiveRun> LiveRun::Create(const UserDirs& dirs, RunInfo info) {
  info.workspace_identity = WorkspaceIdentity(info.workspace);
  RETURN_IF_ERROR(
      Annotate(MakeRunDirectory(dirs, info), "cannot record the run"));
  LiveRun run;
  run.info_ = std::move(info);
  RETURN_IF_ERROR(run.WriteRecord());
  return run;
}

absl::Status LiveRun::Recreate() {
  RETURN_IF_ERROR(MakeDirectories(info_.directory));
  return IsLive(info_) ? absl::OkStatus() : WriteRecord();
}

absl::Status LiveRun::WriteRecord() {
  const std::string path = RecordPath(info_.directory);
  record_.Reset(open(path.c_str(),
                     O_RDWR | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC,
                     kPrivateFileMode));
  // The lock comes first: a run with a whole record and no lock is over.
  if (!record_.valid() || !HoldPresenceLock(record_.get()).ok()) {
    return ErrnoError(path);
  }
  std::string line;
  RecordWriter(line, kRunRecordVersion)
      .Time("started", info_.started)
      .Bytes("workspace", info_.workspace)
      .BytesList("command", info_.command)
      .Text("workspace_identity", info_.workspace_identity)
      .Bytes("label", info_.label)
      .Bytes("task", info_.task)
      .Bytes("agent", info_.agent)
      .Bytes("task_title", info_.task_title)
      .Text("backend", info_.backend)
      .End();
  return Annotate(WriteAll(record_.get(), line), path);
}

absl::Status LiveRun::Finish(int exit_status) {
  info_.ended = absl::Now();
  info_.exit_status = exit_status;
  std::string line;
  RecordWriter(line, kRunRecordVersion)
      .Time("ended", *info_.ended)
      .Number("exit_status", exit_status)
      .End();
  return Annotate(WriteAll(record_.get(), line), RecordPath(info_.directory));
}

std::string RunsDirectory(const UserDirs& dirs) {
  return JoinPath(dirs.state, "runs");
}

std::string LogPath(const RunInfo& run) {
  return JoinPath(run.directory, "events.jsonl");
}

std::string ShortRunId(absl::string_view id) {
  return std::string(
      id.substr(id.size() - std::min(id.size(), kShortRunIdSize)));
}

bool IdFitsWorkspace(absl::string_view id, absl::string_view workspace) {
  return absl::EndsWith(id, WorkspaceTag(workspace));
}

bool IsLive(const RunInfo& run) {
  return HasPresenceLock(RecordPath(run.directory));
}

absl::StatusOr<RunInfo> LoadRun(const UserDirs& dirs, const std::string& id) {
  const RunInfo bare = RunWithoutRecord(dirs, id);
  absl::StatusOr<RunInfo> run = ReadRunRecord(bare);
  if (!absl::IsNotFound(run.status()) || !HasBegun(bare)) return run;
  run = ReadRunRecord(bare);  // It may have begun just now.
  if (!absl::IsNotFound(run.status())) return run;
  return absl::DataLossError(absl::StrCat(
      RecordPath(bare.directory), " is damaged; name the run, ", ShortRunId(id),
      ", to see its log or its changes, or to undo them"));
}

}  // namespace cordon
