#include "core/approval/grants.h"

#include <fcntl.h>
#include <sys/random.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "core/base/files.h"
#include "core/base/path.h"
#include "core/events/json_record.h"

namespace cordon {
namespace {

// Version 1 has no `suffix`, and its readers would take such a grant for the
// whole folder. Only those grants are written as version 2.
constexpr int kGrantVersion = 2;
constexpr size_t kMaxGrantBytes = 16 << 20;
constexpr absl::Duration kTaskGrantLifetime = absl::Hours(7 * 24);
// How soon a run notices a grant given or revoked elsewhere.
constexpr absl::Duration kGrantsFreshFor = absl::Milliseconds(100);

std::string GrantsDirectory(const UserDirs& dirs) {
  return JoinPath(dirs.state, "grants");
}

bool IsGrantId(absl::string_view name) {
  return name.size() == 8 &&
         std::all_of(name.begin(), name.end(), absl::ascii_isxdigit);
}

absl::StatusOr<SavedGrant> ReadGrant(const std::string& path) {
  ASSIGN_OR_RETURN(const std::string text, ReadFile(path, kMaxGrantBytes));
  const std::optional<Record> record = Record::Parse(text);
  if (record && record->version() > kGrantVersion) {
    return absl::FailedPreconditionError(
        absl::StrCat(path, " was written by a newer Cordon"));
  }
  const std::optional<Op> op =
      record ? OpNamed(record->Text("op")) : std::nullopt;
  if (!op) {
    return absl::DataLossError(absl::StrCat(
        path, " is damaged, and allows nothing; `cordon grants revoke ",
        Basename(path), "` removes it"));
  }
  return SavedGrant{.id = std::string(Basename(path)),
                    .workspace = record->Bytes("workspace"),
                    .task = record->Bytes("task"),
                    .coverage = {.op = *op,
                                 .rule = record->Text("rule"),
                                 .target = record->Bytes("target"),
                                 .from = record->Bytes("from"),
                                 .extent = record->Bytes("extent"),
                                 .suffix = record->Bytes("suffix"),
                                 .others = record->BytesList("others")},
                    .given = record->Time("given").value_or(absl::UnixEpoch())};
}

}  // namespace

absl::Time SavedGrant::expires() const {
  return task.empty() ? absl::InfiniteFuture() : given + kTaskGrantLifetime;
}

std::string SavedGrant::DescribeScope() const {
  if (task.empty())
    return absl::StrCat("project ", workspace, ", until revoked");
  return absl::StrCat(
      "task ", task, ", until ",
      absl::FormatTime("%Y-%m-%d %H:%M", expires(), absl::LocalTimeZone()));
}

void AppendJsonLine(std::string& out, const SavedGrant& grant) {
  const Coverage& coverage = grant.coverage;
  RecordWriter record(out, coverage.suffix.empty() ? 1 : kGrantVersion);
  record.Text("id", grant.id)
      .Text("scope", grant.task.empty() ? "project" : "task")
      .Bytes("workspace", grant.workspace)
      .Bytes("task", grant.task)
      .Text("op", Name(coverage.op))
      .Text("rule", coverage.rule.name())
      .Bytes("target", coverage.target)
      .Bytes("from", coverage.from)
      .Bytes("extent", coverage.extent)
      .Bytes("suffix", coverage.suffix)
      .BytesList("others", coverage.others)
      .Text("covers", coverage.Describe())
      .Time("given", grant.given);
  if (!grant.task.empty()) record.Time("expires", grant.expires());
  record.End();
}

absl::StatusOr<std::vector<SavedGrant>> ListGrants(
    const UserDirs& dirs, std::vector<std::string>* unreadable) {
  const std::string directory = GrantsDirectory(dirs);
  std::vector<SavedGrant> grants;
  const ErrnoOr<std::vector<std::string>> names =
      ListDirectory(AT_FDCWD, directory);
  if (!names.ok()) {
    if (names.status().value() == ENOENT) return grants;
    return names.status().ToStatus(directory);
  }
  for (const std::string& name : *names) {
    if (!IsGrantId(name)) continue;
    const std::string path = JoinPath(directory, name);
    absl::StatusOr<SavedGrant> grant = ReadGrant(path);
    if (absl::IsNotFound(grant.status())) continue;  // Revoked just now.
    if (!grant.ok()) {
      if (unreadable != nullptr) {
        unreadable->emplace_back(grant.status().message());
      }
    } else if (absl::Now() > grant->expires()) {
      unlink(path.c_str());
    } else {
      grants.push_back(*std::move(grant));
    }
  }
  std::sort(grants.begin(), grants.end(),
            [](const SavedGrant& a, const SavedGrant& b) {
              return a.given < b.given;
            });
  return grants;
}

absl::Status RevokeGrant(const UserDirs& dirs, const std::string& id) {
  const std::string path = JoinPath(GrantsDirectory(dirs), id);
  if (!IsGrantId(id) || !PathExists(path)) {
    return absl::NotFoundError(
        absl::StrCat("there is no grant ", id, "; `cordon grants` lists them"));
  }
  return unlink(path.c_str()) == 0 ? absl::OkStatus() : ErrnoError(path);
}

const SavedGrant* FindGrant(const std::vector<SavedGrant>& grants,
                            const Action& action, const Verdict& verdict) {
  // A file of the user's cannot answer a question that the team demands.
  if (verdict.outcome != Outcome::kAsk ||
      verdict.source.level == Level::kTeam) {
    return nullptr;
  }
  for (const SavedGrant& grant : grants) {
    if (grant.coverage.Covers(action, verdict.rule)) return &grant;
  }
  return nullptr;
}

ApplicableGrants::ApplicableGrants(UserDirs dirs, std::string workspace,
                                   std::string task)
    : dirs_(std::move(dirs)),
      workspace_(std::move(workspace)),
      task_(std::move(task)) {}

void ApplicableGrants::Refresh() {
  const absl::Time now = absl::Now();
  if (absl::AbsDuration(now - read_) <= kGrantsFreshFor) return;
  grants_ = ListGrants(dirs_).value_or(std::vector<SavedGrant>());
  std::erase_if(grants_, [this](const SavedGrant& grant) {
    return grant.task.empty() ? grant.workspace != workspace_
                              : grant.task != task_;
  });
  read_ = absl::Now();
}

std::optional<SavedGrant> ApplicableGrants::Find(const Action& action,
                                                 const Verdict& verdict) {
  const std::lock_guard lock(mutex_);
  Refresh();
  const SavedGrant* grant = FindGrant(grants_, action, verdict);
  return grant == nullptr ? std::nullopt : std::optional(*grant);
}

std::vector<SavedGrant> ApplicableGrants::All() {
  const std::lock_guard lock(mutex_);
  Refresh();
  return grants_;
}

absl::Status ApplicableGrants::AddForTask(const Coverage& coverage) {
  return Add(coverage, task_);
}

absl::Status ApplicableGrants::AddForProject(const Coverage& coverage) {
  return Add(coverage, "");
}

absl::Status ApplicableGrants::Add(const Coverage& coverage,
                                   const std::string& task) {
  uint32_t random;
  if (getrandom(&random, sizeof random, 0) < 0) return ErrnoError("getrandom");
  const std::string id = absl::StrCat(absl::Hex(random, absl::kZeroPad8));
  std::string line;
  AppendJsonLine(line, {id, workspace_, task, coverage, absl::Now()});
  const std::lock_guard lock(mutex_);
  read_ = absl::InfinitePast();
  return WriteFileAtomically(JoinPath(GrantsDirectory(dirs_), id), line);
}

}  // namespace cordon
