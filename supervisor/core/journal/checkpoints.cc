#include "core/journal/checkpoints.h"

#include <fcntl.h>

#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>

#include "absl/hash/hash.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"
#include "core/base/fd.h"
#include "core/base/files.h"
#include "core/base/nesting.h"
#include "core/base/path.h"
#include "core/events/json_record.h"
#include "core/events/project_directory.h"
#include "core/journal/format/record.h"
#include "core/journal/hold.h"

namespace cordon::journal {
namespace {

constexpr int kCheckpointVersion = 1;
constexpr absl::string_view kSourceNames[] = {"user", "prompt", "terminal",
                                              "inside"};
constexpr absl::Duration kTimePerCheckpoint = absl::Seconds(1);
constexpr int kCheckpointBurst = 60;
constexpr size_t kMaxCheckpointFileBytes = size_t{1} << 30;

std::string CheckpointsPath(const std::string& project_directory) {
  return JoinPath(project_directory, "checkpoints");
}

std::string EncodeCheckpoint(const Checkpoint& checkpoint) {
  std::string line;
  RecordWriter(line, kCheckpointVersion)
      .Text("id", checkpoint.id)
      .Number("time_ns", checkpoint.time_ns)
      .Bytes("label", checkpoint.label)
      .Text("source", SourceName(checkpoint.source))
      .Text("run", checkpoint.run)
      .Bytes("task", checkpoint.task)
      .End();
  return line;
}

std::optional<Checkpoint> ParseCheckpoint(absl::string_view line) {
  const std::optional<Record> record = Record::Parse(line);
  if (!record || record->version() != kCheckpointVersion) return std::nullopt;
  const auto* source =
      std::find(std::begin(kSourceNames), std::prev(std::end(kSourceNames)),
                record->Text("source"));
  return Checkpoint{
      .id = record->Text("id"),
      .time_ns = record->Number("time_ns").value_or(0),
      .label = record->Bytes("label"),
      .source = static_cast<Checkpoint::Source>(source - kSourceNames),
      .run = record->Text("run"),
      .task = record->Bytes("task")};
}

}  // namespace

absl::string_view SourceName(Checkpoint::Source source) {
  return kSourceNames[static_cast<int>(source)];
}

absl::StatusOr<Checkpoint> AddCheckpoint(const UserDirs& dirs,
                                         const std::string& workspace,
                                         Checkpoint checkpoint) {
  const std::string project = ProjectDirectory(dirs, workspace);
  ASSIGN_OR_RETURN(const ProjectHold hold, ProjectHold::Begin(project));
  checkpoint.time_ns = NowNs();
  checkpoint.id = absl::StrCat(
      absl::Hex(static_cast<uint32_t>(absl::HashOf(checkpoint.time_ns)),
                absl::kZeroPad8));
  checkpoint.label.resize(std::min(checkpoint.label.size(), kMaxLabelBytes));
  const std::string path = CheckpointsPath(project);
  const UniqueFd file(open(path.c_str(),
                           O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC,
                           kPrivateFileMode));
  if (!file.valid()) return ErrnoError(path);
  // The first line break ends a line that a full disk may have cut short.
  RETURN_IF_ERROR(Annotate(
      WriteAll(file.get(), "\n" + EncodeCheckpoint(checkpoint)), path));
  return checkpoint;
}

absl::StatusOr<std::vector<Checkpoint>> ListCheckpoints(
    const UserDirs& dirs, const std::string& workspace) {
  const absl::StatusOr<std::string> text =
      ReadFile(CheckpointsPath(ProjectDirectory(dirs, workspace)),
               kMaxCheckpointFileBytes);
  std::vector<Checkpoint> checkpoints;
  if (absl::IsNotFound(text.status())) return checkpoints;
  RETURN_IF_ERROR(text.status());
  for (const absl::string_view line :
       absl::StrSplit(*text, '\n', absl::SkipEmpty())) {
    if (std::optional<Checkpoint> checkpoint = ParseCheckpoint(line)) {
      checkpoints.push_back(*std::move(checkpoint));
    }
  }
  return checkpoints;
}

absl::Status RequestCheckpoint(absl::string_view label) {
  const Errno error = SendToSupervisor(
      absl::StrCat(kCheckpointMessage, label.substr(0, kMaxLabelBytes)));
  if (error.ok()) return absl::OkStatus();
  return absl::UnavailableError(
      error.value() == EPERM
          ? "this run's back end cannot take a checkpoint from inside"
          : "the run added no checkpoint; it takes one a second at most");
}

RunCheckpoints::RunCheckpoints(UserDirs dirs, RunInfo run)
    : dirs_(std::move(dirs)), run_(std::move(run)) {}

absl::Status RunCheckpoints::Add(absl::string_view label,
                                 Checkpoint::Source source) {
  if (source == Checkpoint::Source::kInside && !TryTakeRateLimitToken()) {
    return absl::ResourceExhaustedError(
        "a run may add 60 checkpoints in a row, and then one a second");
  }
  return AddCheckpoint(dirs_, run_.workspace,
                       {.label = std::string(label),
                        .source = source,
                        .run = run_.id,
                        .task = run_.task})
      .status();
}

bool RunCheckpoints::TryTakeRateLimitToken() {
  const std::lock_guard lock(mutex_);
  const absl::Time now = absl::Now();
  const absl::Time next =
      std::max(used_until_, now - kCheckpointBurst * kTimePerCheckpoint) +
      kTimePerCheckpoint;
  if (next > now) return false;
  used_until_ = next;
  return true;
}

}  // namespace cordon::journal
