#include "agents/hooks/conversation.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdint>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"
#include "absl/types/span.h"
#include "agents/hooks/finish_edit.h"
#include "core/base/file_info.h"
#include "core/base/files.h"
#include "core/base/hash.h"
#include "core/base/path.h"
#include "core/events/run_store.h"
#include "modes/excerpt.h"

namespace cordon::agents {
namespace {

constexpr absl::string_view kConversationFormat = "cordon conversation 1\n";
constexpr absl::string_view kEditPrefix = "edit-";
constexpr size_t kMaxConversationFileBytes = 16 << 20;
constexpr size_t kMaxPromptSummaryBytes = 80;
constexpr absl::Duration kConversationLifetime = absl::Hours(30 * 24);

// Empty if the file is missing or of another version.
std::string ReadConversationFile(const std::string& path) {
  const std::string text =
      ReadFile(path, kMaxConversationFileBytes).value_or("");
  return absl::StartsWith(text, kConversationFormat)
             ? text.substr(kConversationFormat.size())
             : "";
}

// The run's id, and then the paths.
std::vector<std::string> ReadEditFile(const std::string& path) {
  return absl::StrSplit(ReadConversationFile(path), absl::ByChar('\0'));
}

// 0 if there is no such file.
int64_t ChangeTimeOf(const std::string& path) {
  const ErrnoOr<FileInfo> info = StatAt(AT_FDCWD, path);
  return info.ok() ? info->changed_ns : 0;
}

void ForgetOldConversations(const std::string& folder) {
  const int64_t oldest = absl::ToUnixNanos(absl::Now() - kConversationLifetime);
  for (const std::string& directory : PathsIn(folder)) {
    if (ChangeTimeOf(directory) >= oldest) continue;
    for (const std::string& file : PathsIn(directory)) unlink(file.c_str());
    rmdir(directory.c_str());
  }
}

}  // namespace

std::string SummarizePrompt(absl::string_view prompt) {
  std::string line(prompt.substr(0, 16 * kMaxPromptSummaryBytes));
  absl::c_replace_if(line, absl::ascii_iscntrl, ' ');
  absl::RemoveExtraAsciiWhitespace(&line);
  return modes::Shortened(line, kMaxPromptSummaryBytes);
}

Conversation::Conversation(const UserDirs& dirs, const std::string& task)
    : dirs_(dirs),
      directory_(absl::StrCat(dirs.state, "/conversations/",
                              absl::Hex(Fnv1a64(task)))) {}

std::string Conversation::Title() const {
  return ReadConversationFile(JoinPath(directory_, "title"));
}

absl::Status Conversation::NotePrompt(const std::string& summary) const {
  return Title().empty() ? Write(JoinPath(directory_, "title"), summary)
                         : absl::OkStatus();
}

absl::Status Conversation::BeginEdit(
    absl::string_view key, const std::string& run_id,
    const std::vector<std::string>& paths) const {
  constexpr absl::string_view kSeparator("", 1);
  return Write(EditPath(key), absl::StrCat(run_id, kSeparator,
                                           absl::StrJoin(paths, kSeparator)));
}

absl::Status Conversation::EndEdit(absl::string_view key,
                                   JsonView input) const {
  return EndEditAt(EditPath(key), input);
}

void Conversation::EndUnmadeEdits() const {
  for (const std::string& file : PathsIn(directory_)) {
    if (!absl::StartsWith(Basename(file), kEditPrefix)) continue;
    const int64_t begun = ChangeTimeOf(file);
    const std::vector<std::string> fields = ReadEditFile(file);
    if (absl::c_all_of(absl::MakeConstSpan(fields).subspan(1),
                       [begun](const std::string& path) {
                         return ChangeTimeOf(path) < begun;
                       })) {
      EndEditAt(file).IgnoreError();
    }
    unlink(file.c_str());
  }
}

std::string Conversation::EditPath(absl::string_view key) const {
  return absl::StrCat(directory_, "/", kEditPrefix, absl::Hex(Fnv1a64(key)));
}

absl::Status Conversation::Write(const std::string& path,
                                 absl::string_view text) const {
  if (!PathExists(directory_))
    ForgetOldConversations(std::string(Dirname(directory_)));
  return WriteFileAtomically(path, absl::StrCat(kConversationFormat, text));
}

absl::Status Conversation::EndEditAt(const std::string& path,
                                     JsonView input) const {
  const std::string run_id = ReadEditFile(path)[0];
  if (run_id.empty() || unlink(path.c_str()) != 0) return absl::OkStatus();
  ASSIGN_OR_RETURN(const RunInfo run, LoadRun(dirs_, run_id));
  return journal::FinishEdit(dirs_, run, input);
}

}  // namespace cordon::agents
