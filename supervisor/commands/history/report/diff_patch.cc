// The part of Diff that writes patches.

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "commands/history/report/diff.h"
#include "core/base/text.h"
#include "core/journal/line_diff.h"

namespace cordon::journal {
namespace {

constexpr size_t kMaxPatchedBytes = 8 << 20;
constexpr auto kPatchSearch = Contents::Search::kLaterRunsToo;

bool IsBinary(absl::string_view bytes) {
  return std::any_of(bytes.begin(), bytes.end(), [](char c) {
    return absl::ascii_iscntrl(c) && !absl::ascii_isspace(c);
  });
}

// One side of a patch. A link shows as its target, and a directory as nothing.
absl::StatusOr<std::string> TextOf(const Entry& entry,
                                   absl::FunctionRef<ErrnoOr<UniqueFd>()> open,
                                   absl::string_view why_missing) {
  if (!entry.info.is_regular()) return entry.link_target;
  if (entry.info.size > kMaxPatchedBytes) {
    return absl::OutOfRangeError("it is too large to show");
  }
  const ErrnoOr<UniqueFd> file = open();
  std::string text(entry.info.size, '\0');
  if (!file.ok() || pread(file->get(), text.data(), text.size(), 0) !=
                        static_cast<ssize_t>(text.size())) {
    return absl::NotFoundError(why_missing);
  }
  return text;
}

// A path on one side of a patch. By default, nothing is there.
struct PatchSide {
  std::string path;  // As it is shown.
  mode_t mode = 0;
  absl::StatusOr<std::string> text = "";

  bool is_patchable() const { return S_ISREG(mode) || S_ISLNK(mode); }
};

PatchSide SideBefore(Diff& diff, const NameHistory& name) {
  const Version* version = VersionBefore(name);
  const Entry& old = version != nullptr ? version->entry : name.before().entry;
  return {
      ShownPath(name.path, diff.history().span().workspace), old.info.mode,
      TextOf(
          old, [&] { return diff.contents().OpenBefore(name, kPatchSearch); },
          "its old contents are not kept")};
}

PatchSide SideAfter(Diff& diff, const NameHistory& name) {
  const Entry& left = name.left.entry;
  return {
      ShownPath(name.path, diff.history().span().workspace), left.info.mode,
      TextOf(
          left, [&] { return diff.contents().OpenLeft(name, kPatchSearch); },
          "it has changed again since")};
}

// The sides of a change that left the bytes alone, which need not be read.
PatchSide WithoutText(Diff& diff, const NameHistory& name, const Entry& entry) {
  return {ShownPath(name.path, diff.history().span().workspace),
          entry.info.mode};
}

bool KeepsItsBytes(const NameHistory& origin) {
  const Version* version = VersionBefore(origin);
  return version == nullptr || version->bytes == Version::Bytes::kUntouched;
}

// As a C string, the way git quotes.
std::string QuotedName(absl::string_view name) {
  std::string quoted = "\"";
  for (const char c : name) {
    if (absl::ascii_isprint(c) && c != '"' && c != '\\') {
      quoted += c;
    } else {
      absl::StrAppendFormat(&quoted, "\\%03o", static_cast<unsigned char>(c));
    }
  }
  return quoted + '"';
}

bool NeedsQuotes(const std::string& name) {
  return Printable(name) != name ||
         name.find_first_of("\"\\") != std::string::npos;
}

std::string NameInGitHeader(absl::string_view prefix, const PatchSide& side) {
  const std::string name =
      absl::StrCat(prefix, absl::StripPrefix(side.path, "/"));
  return NeedsQuotes(name) || absl::StrContains(name, ' ') ? QuotedName(name)
                                                           : name;
}

std::string NameAboveHunks(absl::string_view prefix, const PatchSide& side) {
  if (side.mode == 0 || S_ISDIR(side.mode)) return "/dev/null";
  const std::string name =
      absl::StrCat(prefix, absl::StripPrefix(side.path, "/"));
  if (NeedsQuotes(name)) return QuotedName(name);
  // The tab tells `patch` where a name with spaces ends.
  return absl::StrContains(name, ' ') ? name + "\t" : name;
}

// A line, or "" if hunks can show the change.
std::string WhyNoHunks(const PatchSide& before, const PatchSide& after) {
  const std::string shown = Printable(after.path);
  if (!before.text.ok() || !after.text.ok()) {
    return absl::StrCat(
        "No diff of ", shown, ": ",
        (before.text.ok() ? after : before).text.status().message(), "\n");
  }
  return *before.text != *after.text &&
                 (IsBinary(*before.text) || IsBinary(*after.text))
             ? absl::StrCat("Binary file ", shown, " differs\n")
             : "";
}

std::string PlainPatch(const PatchSide& before, const PatchSide& after) {
  std::string why = WhyNoHunks(before, after);
  if (!why.empty() || *before.text == *after.text) return why;
  return absl::StrCat("--- ", NameAboveHunks("a/", before), "\n+++ ",
                      NameAboveHunks("b/", after), "\n",
                      UnifiedHunks(*before.text, *after.text));
}

std::string GitMode(const PatchSide& side) {
  if (S_ISLNK(side.mode)) return "120000";
  return (side.mode & S_IXUSR) != 0 ? "100755" : "100644";
}

// The lines between `diff --git` and the hunks.
std::string GitHeaders(const PatchSide& before, const PatchSide& after) {
  // Only by the id of the empty blob does `patch` know that no hunk follows.
  if (!before.is_patchable()) {
    return absl::StrCat("new file mode ", GitMode(after), "\n",
                        after.text->empty() ? "index 0000000..e69de29\n" : "");
  }
  if (!after.is_patchable()) {
    return absl::StrCat("deleted file mode ", GitMode(before), "\n",
                        before.text->empty() ? "index e69de29..0000000\n" : "");
  }
  std::string headers;
  if (GitMode(before) != GitMode(after)) {
    absl::StrAppend(&headers, "old mode ", GitMode(before), "\nnew mode ",
                    GitMode(after), "\n");
  }
  if (before.path != after.path) {
    absl::StrAppend(&headers, "rename from ", NameInGitHeader("", before),
                    "\nrename to ", NameInGitHeader("", after), "\n");
  }
  return headers;
}

std::string GitPatch(const PatchSide& before, const PatchSide& after) {
  if (!before.is_patchable() && !after.is_patchable()) return "";
  if (std::string why = WhyNoHunks(before, after); !why.empty()) return why;
  // A link is not edited or renamed, but removed and made again.
  if (before.is_patchable() && after.is_patchable() &&
      (S_ISLNK(before.mode) || S_ISLNK(after.mode))) {
    return GitPatch(before, {before.path}) + GitPatch({after.path}, after);
  }
  const std::string body =
      GitHeaders(before, after) + PlainPatch(before, after);
  return body.empty()
             ? ""
             : absl::StrCat("diff --git ", NameInGitHeader("a/", before), " ",
                            NameInGitHeader("b/", after), "\n", body);
}

}  // namespace

std::string Diff::Patch(const FileDiff& diff) {
  // A file that moved to a new name is compared with what it was.
  const bool follows_move = diff.origin != nullptr && !diff.before().exists();
  if (diff.kind == ChangeKind::kMetadata ||
      (follows_move && KeepsItsBytes(*diff.origin))) {
    return "";
  }
  return PlainPatch(SideBefore(*this, follows_move ? *diff.origin : *diff.name),
                    SideAfter(*this, *diff.name));
}

std::string Diff::PatchToApply(const FileDiff& diff) {
  const NameHistory& name = *diff.name;
  if (diff.kind == ChangeKind::kMetadata) {
    return diff.after().info.is_regular()
               ? GitPatch(WithoutText(*this, name, diff.before()),
                          WithoutText(*this, name, diff.after()))
               : "";
  }
  // A name that a move has left empty has no entry of its own.
  const NameHistory* origin = diff.origin;
  if (origin == nullptr || origin->left.entry.exists()) {
    return GitPatch(SideBefore(*this, name), SideAfter(*this, name));
  }
  if (diff.before().exists() || !diff.after().info.is_regular()) {
    return GitPatch(SideBefore(*this, *origin), SideAfter(*this, *origin)) +
           GitPatch(SideBefore(*this, name), SideAfter(*this, name));
  }
  std::string why;
  if (!KeepsItsBytes(*origin)) {
    const PatchSide before = SideBefore(*this, *origin);
    const PatchSide after = SideAfter(*this, name);
    why = WhyNoHunks(before, after);
    if (why.empty()) return GitPatch(before, after);
  }
  return GitPatch(WithoutText(*this, *origin, origin->before().entry),
                  WithoutText(*this, name, diff.after())) +
         why;
}

}  // namespace cordon::journal
