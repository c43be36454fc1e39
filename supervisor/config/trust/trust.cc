#include "config/trust/trust.h"

#include <utility>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "config/edit/edit_lock.h"
#include "config/syntax/document.h"
#include "core/base/files.h"
#include "core/base/hash.h"
#include "core/base/path.h"
#include "core/base/text.h"

namespace cordon::config {
namespace {

constexpr absl::string_view kTrustMagic = "cordon-trust ";
constexpr int kTrustVersion = 1;
constexpr size_t kMaxTrustBytes = 64 * kMaxFileBytes;

std::string TrustHeader(const std::string& workspace) {
  return absl::StrCat(kTrustMagic, kTrustVersion, "\nworkspace ",
                      absl::CEscape(workspace), "\n");
}

bool IsNewerTrustRecord(absl::string_view text) {
  int version = 0;
  return absl::ConsumePrefix(&text, kTrustMagic) &&
         absl::SimpleAtoi(text.substr(0, text.find('\n')), &version) &&
         version > kTrustVersion;
}

std::string RecordLine(absl::string_view answer, const Statement& statement) {
  return absl::StrCat(answer, " ", absl::CEscape(Describe(statement)));
}

}  // namespace

// The name only has to spread workspaces over files: the record itself says
// whose it is.
std::string TrustPath(const UserDirs& dirs, const std::string& workspace) {
  return absl::StrCat(dirs.state, "/trust/",
                      absl::Hex(Fnv1a64(workspace), absl::kZeroPad16));
}

absl::StatusOr<TrustRecord> TrustRecord::Read(const UserDirs& dirs,
                                              const std::string& workspace) {
  const std::string path = TrustPath(dirs, workspace);
  const absl::StatusOr<std::string> bytes = ReadFile(path, kMaxTrustBytes);
  TrustRecord record;
  if (absl::IsNotFound(bytes.status())) return record;
  if (!bytes.ok()) {
    record.damage_ = std::string(bytes.status().message());
    return record;
  }
  absl::string_view text = *bytes;
  if (IsNewerTrustRecord(text)) {
    return ErrorAt(path, 1, "written by a newer release; upgrade Cordon");
  }
  if (!absl::ConsumePrefix(&text, TrustHeader(workspace)) ||
      !record.TakeLines(text)) {
    record.damage_ = Located(path, 0, "the record of your trust is damaged");
  }
  return record;
}

bool TrustRecord::TakeLines(absl::string_view text) {
  std::vector<absl::string_view> lines = absl::StrSplit(text, '\n');
  // Cut short, an approval to /home/me/app/out could read as one to /home/me.
  bool whole = lines.back().empty();
  lines.pop_back();
  for (const absl::string_view line : lines) {
    if (absl::StartsWith(line, "yes ") || absl::StartsWith(line, "no ")) {
      lines_.emplace(line);
    } else if (!line.empty()) {
      whole = false;
    }
  }
  return whole;
}

absl::Status TrustRecord::Update(const UserDirs& dirs,
                                 const std::string& workspace,
                                 absl::FunctionRef<void(TrustRecord&)> change) {
  const std::string path = TrustPath(dirs, workspace);
  ASSIGN_OR_RETURN(const UniqueFd lock,
                   LockForEdit(path, kPrivateDirectoryMode));
  ASSIGN_OR_RETURN(TrustRecord record, Read(dirs, workspace));
  change(record);
  std::string text = TrustHeader(workspace);
  for (const std::string& line : record.lines_) {
    absl::StrAppend(&text, line, "\n");
  }
  return WriteFileAtomically(path, text);
}

bool TrustRecord::Trusts(const Statement& statement) const {
  return lines_.contains(RecordLine("yes", statement));
}

bool TrustRecord::Declines(const Statement& statement) const {
  return lines_.contains(RecordLine("no", statement));
}

void TrustRecord::Trust(const Statement& statement) {
  Forget(statement);
  lines_.insert(RecordLine("yes", statement));
}

void TrustRecord::Decline(const Statement& statement) {
  Forget(statement);
  lines_.insert(RecordLine("no", statement));
}

void TrustRecord::Forget(const Statement& statement) {
  lines_.erase(RecordLine("yes", statement));
  lines_.erase(RecordLine("no", statement));
}

std::string DescribeWidening(const Statements& statements,
                             const std::string& workspace) {
  std::string text;
  for (const KeyInfo& info : AllKeys()) {
    bool first = true;
    for (const auto& [key, value, source] : statements) {
      if (key != info.key) continue;
      if (std::exchange(first, false)) {
        absl::StrAppend(&text, "  ", info.name, ": ", info.meaning, "\n");
      }
      const absl::string_view file = IsWithin(source.file, workspace)
                                         ? RelativePath(source.file, workspace)
                                         : absl::string_view(source.file);
      absl::StrAppend(&text, "    ", Printable(value), "  (", Printable(file),
                      ":", source.line, ")\n");
    }
  }
  return text;
}

}  // namespace cordon::config
