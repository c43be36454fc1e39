#include "core/git/index.h"

#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "core/base/encoding.h"
#include "core/base/files.h"
#include "core/base/path.h"
#include "core/git/layout.h"
#include "core/git/reader.h"

namespace cordon::git {
namespace {

absl::StatusOr<Reader::Answer> AskAboutIndex(
    const Layout& layout, const char* request,
    const protocol::Fields& arguments = {}, int file = -1) {
  ASSIGN_OR_RETURN(const Reader reader,
                   Reader::Open(layout.git_dir, ObjectFormat(layout)));
  return reader.Ask(request, arguments, file);
}

// The reader gets a copy of `index`, since that descriptor may be writable.
absl::StatusOr<UniqueFd> EditIndex(const Layout& layout, const char* request,
                                   const protocol::Fields& arguments, int index,
                                   const std::vector<std::string>& paths) {
  ASSIGN_OR_RETURN(const UniqueFd file,
                   MakeMemoryFile(EncodeStrings({EncodeStrings(paths)})));
  off_t copied = 0;
  if (lseek(file.get(), 0, SEEK_END) < 0 ||
      sendfile(file.get(), index, &copied, protocol::kMaxIndexBytes + 1) < 0) {
    return ErrnoError("the index");
  }
  if (copied > static_cast<off_t>(protocol::kMaxIndexBytes)) {
    return absl::OutOfRangeError("the index is too large");
  }
  ASSIGN_OR_RETURN(Reader::Answer answer,
                   AskAboutIndex(layout, request, arguments, file.get()));
  return std::move(answer.file);
}

}  // namespace

absl::StatusOr<Index> Index::Load(const Layout& layout) {
  ASSIGN_OR_RETURN(const Reader::Answer answer,
                   AskAboutIndex(layout, protocol::kIndexPaths));
  ASSIGN_OR_RETURN(const std::string list,
                   ReadAll(answer.file.get(), protocol::kMaxIndexBytes));
  auto paths = DecodeStrings(list);
  if (!paths) return absl::DataLossError("a malformed list of paths");
  Index index;
  index.paths_ = *std::move(paths);
  return index;
}

bool Index::HasFile(absl::string_view path) const {
  return std::binary_search(paths_.begin(), paths_.end(), path);
}

bool Index::HasFileWithin(absl::string_view directory) const {
  if (directory.empty()) return !paths_.empty();
  const std::string prefix = absl::StrCat(directory, "/");
  const auto next = std::lower_bound(paths_.begin(), paths_.end(), prefix);
  if (HasFile(directory) ||
      (next != paths_.end() && absl::StartsWith(*next, prefix))) {
    return true;
  }
  for (size_t slash = directory.find('/'); slash != absl::string_view::npos;
       slash = directory.find('/', slash + 1)) {
    if (HasFile(directory.substr(0, slash + 1))) return true;
  }
  return false;
}

uint64_t StagedDigest(const std::string& index_path) {
  const auto answer = AskAboutIndex(
      LayoutOfGitDir(std::string(Dirname(index_path))), protocol::kIndexDigest);
  uint64_t digest = 0;
  return answer.ok() && absl::SimpleAtoi(answer->fields[0], &digest) ? digest
                                                                     : 0;
}

absl::StatusOr<UniqueFd> MarkEntries(const Layout& layout, int index,
                                     const std::vector<std::string>& paths) {
  struct stat info;
  if (fstat(index, &info) != 0) return ErrnoError("the index");
  return EditIndex(layout, protocol::kMarkEntries,
                   {absl::StrCat(info.st_mtime)}, index, paths);
}

absl::StatusOr<UniqueFd> UnmarkEntries(const Layout& layout, int index,
                                       const std::vector<std::string>& paths) {
  return EditIndex(layout, protocol::kUnmarkEntries, {}, index, paths);
}

}  // namespace cordon::git
