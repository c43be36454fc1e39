#ifndef CORDON_TESTS_UNIT_POLICY_FILE_POLICY_FIXTURE_H_
#define CORDON_TESTS_UNIT_POLICY_FILE_POLICY_FIXTURE_H_

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/base/path.h"
#include "core/policy/files/file_policy.h"
#include "gmock/gmock.h"

namespace cordon {

using enum FileOp;

// Every path is the user's unless a member says otherwise. No directory holds
// the names of a git dir unless `origins` has them.
struct FakeFileFacts : FileFacts {
  DirectoryFacts Directory(const std::string& path) override {
    return directories[path];
  }
  Origin OriginOf(const std::string& path) override {
    if (own.contains(path)) return Origin::kRun;
    if (origins.contains(path)) return origins[path];
    return absent.contains(path) || IsGitDirMarker(Basename(path))
               ? Origin::kAbsent
               : Origin::kUser;
  }
  bool IsNewer(const std::string& path, const std::string&) override {
    return newer.contains(path);
  }
  bool IsIgnored(const std::string& path) override {
    return ignored.contains(path);
  }
  bool IsSaved(const std::string& path) override {
    return saved.contains(path);
  }
  bool IsTracked(const std::string& path) override {
    return can_read_index && tracked.contains(path);
  }
  bool IsUntracked(const std::string& path) override {
    return can_read_index && !tracked.contains(path);
  }
  std::string FirstBlock(const std::string& path) override {
    return blocks[path];
  }
  const std::vector<std::string>& Redirections() override {
    return redirections;
  }

  std::map<std::string, DirectoryFacts> directories;
  std::set<std::string> own;
  std::set<std::string> absent;
  std::map<std::string, Origin> origins;
  std::set<std::string> newer;
  std::set<std::string> ignored;
  std::set<std::string> saved;
  bool can_read_index = true;
  std::set<std::string> tracked;
  std::map<std::string, std::string> blocks;
  std::vector<std::string> redirections;
};

struct FakeProgram : Actor {
  explicit FakeProgram(std::string path) : path(std::move(path)) {}
  absl::string_view Executable() const override { return path; }
  std::string Directory() const override { return "/home/u/p"; }
  bool HasOpen(const std::string&) const override {
    return Basename(path) == "sqlite3";
  }
  std::string path;
};

// A relative path is in the workspace. `expected` is the outcome and the rule,
// then for what is allowed "kept" if it is the user's work, else "quiet" if it
// is.
struct FileCase {
  FileOp op;
  std::string path;
  std::string expected;
  mode_t type = S_IFREG;
  Origin origin = Origin::kUser;
  std::string program = "/usr/bin/rm";
};

struct FilePairCase {
  std::string from;
  std::string to;
  std::string expected;
  mode_t type = S_IFREG;
  Origin origin = Origin::kUser;
};

class FilePolicyTest : public ::testing::Test {
 protected:
  FilePolicyTest() {
    rules_.workspace = "/home/u/p";
    rules_.dirs = {.home = "/home/u",
                   .config = "/home/u/.config/cordon",
                   .state = "/home/u/.local/state/cordon",
                   .cache = "/home/u/.cache/cordon"};
    rules_.credentials = {
        {"/home/u/.ssh"}, {"/home/u/.aws"}, {"/home/u/.npmrc"}};
    survey_.temp_dirs = {"/tmp", "/dev/shm"};
    survey_.git_dirs = {"/home/u/p/.git"};
    facts_.directories["/home/u/p/node_modules"] = {.ignored = true};
  }

  static Setting<std::string> Flag(const char* path) {
    return {path, {Level::kFlags}};
  }

  static PatternList Patterns(const char* lines,
                              Level level = Level::kProject) {
    PatternList list;
    list.AddLines(lines, {level, ".cordonignore"});
    return list;
  }

  static std::string Summary(const Judgement& judgement) {
    const Verdict& verdict = judgement.verdict;
    const bool allowed = verdict.outcome == Outcome::kAllow;
    return absl::StrCat(
        Name(verdict.outcome), " ", verdict.rule.name(),
        allowed && judgement.op != kRead &&
                judgement.backup == BackupKind::kKeep
            ? " kept"
            : "",
        !allowed && verdict.reporting == Reporting::kLogOnly ? " quiet" : "");
  }

  std::string Full(const std::string& path) const {
    return NormalizePath(JoinPath(rules_.workspace, path));
  }

  Judgement Judge(const FileCase& row) {
    const Origin origin = row.op == kCreate ? Origin::kAbsent : row.origin;
    return FilePolicy(rules_, survey_)
        .Judge(row.op, {Full(row.path), row.type, origin}, facts_,
               FakeProgram(row.program));
  }

  void Expect(const std::vector<FileCase>& rows) {
    for (const FileCase& row : rows) {
      EXPECT_EQ(Summary(Judge(row)), row.expected)
          << row.path << ", op " << static_cast<int>(row.op);
    }
  }

  // The stricter end of each move.
  void ExpectMoves(const std::vector<FilePairCase>& rows) {
    const FilePolicy policy(rules_, survey_);
    for (const FilePairCase& row : rows) {
      const auto [departure, arrival] = policy.JudgeMove(
          {Full(row.from), row.type, row.origin}, Full(row.to), Moved::kItself,
          facts_, facts_, FakeProgram("/usr/bin/tar"));
      const bool departure_decides =
          departure.verdict.outcome > arrival.verdict.outcome;
      EXPECT_EQ(Summary(departure_decides ? departure : arrival), row.expected)
          << row.from << " to " << row.to;
    }
  }

  FileRules rules_;
  FileSurvey survey_;
  FakeFileFacts facts_;
};

}  // namespace cordon

#endif  // CORDON_TESTS_UNIT_POLICY_FILE_POLICY_FIXTURE_H_
