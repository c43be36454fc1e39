#include "core/policy/files/file_policy.h"

#include <string>
#include <utility>

#include "gmock/gmock.h"
#include "tests/unit/policy/file_policy_fixture.h"

namespace cordon {
namespace {

using ::testing::ElementsAre;
using ::testing::UnorderedElementsAre;

TEST_F(FilePolicyTest, Zones) {
  Expect({
      {kWrite, "src/a.c", "allow workspace kept"},
      {kCreate, ".gitignore", "allow workspace kept"},
      {kDelete, "/tmp/x", "allow free"},
      {kCreate, "/home/u/.cache/cordon/npm/x", "allow free"},
      {kRead, "/etc/passwd", "allow readable"},
      {kWrite, "/home/u/notes", "ask external"},
      {kMetadata, "/home/u/notes", "ask external"},
      {kCreate, "/home/u/p2/x", "ask external"},
      {kCreate, "/tmpfile", "ask external"},
      {kWrite, "/home/u/made", "allow own kept", S_IFREG, Origin::kRun},
      {kCreate, "/usr/lib/x/__pycache__/x.pyc", "deny external quiet"},
      {kWrite, "/proc/sys/vm/swappiness", "deny kernel"},
      {kCreate, "/etc/cordon/team.yaml", "deny cordon"},
      {kWrite, "/dev/null", "allow device kept", S_IFCHR},
      {kMetadata, "/dev/null", "deny external quiet", S_IFCHR},
      {kRead, "/dev/sda", "deny device", S_IFBLK},
      {kWrite, "/tmp/planted", "deny device", S_IFCHR},
  });
}

TEST_F(FilePolicyTest, DisposableDirectories) {
  facts_.directories[Full("target")] = {.marked = true};
  facts_.directories[Full("build")] = {.holds_users_files = true,
                                       .ignored = true};
  facts_.directories[Full("dist")] = {.ignored = true, .distrusted = true};
  facts_.directories[Full("data")] = {.ignored = true, .marked = true};
  facts_.directories[Full(".git/refs/heads/build")] = {.ignored = true};
  Expect({
      {kDelete, "node_modules/a/b.js", "allow disposable"},
      {kDelete, "target/x", "allow disposable"},
      {kDelete, "dist/x", "allow disposable"},
      {kDelete, "build/x", "ask deletion"},
      {kDelete, "out/x", "ask deletion"},
      {kDelete, "data/x", "ask deletion"},
      {kDelete, ".git/refs/heads/build/x", "ask deletion"},
      {kCreate, "node_modules/a/.vscode/tasks.json", "allow disposable"},
      {kCreate, "node_modules/a/.git/hooks/post-merge", "ask protected"},
  });
  rules_.disposable_names = {Flag("dat*")};
  Expect({{kDelete, "data/x", "allow disposable"}});
}

TEST_F(FilePolicyTest, ProtectedNames) {
  facts_.own = {Full("clone")};
  facts_.redirections = {Full("tools/hooks")};
  for (const char* path : {".vscode/tasks.json",
                           "sub/.vscode/a/b",
                           ".cursor/hooks.json",
                           ".claude/settings.json",
                           ".claude/hooks/a.sh",
                           ".mcp.json",
                           ".envrc",
                           "a.code-workspace",
                           ".cordon/config.yaml",
                           ".cursorignore",
                           ".git",
                           ".git/config",
                           ".git/config.worktree",
                           ".git/commondir",
                           ".git/hooks/pre-commit",
                           ".git/info/attributes",
                           ".git/modules/a/b/hooks/post-merge",
                           ".git/worktrees/w/commondir",
                           "clone/.git/config",
                           "tools/hooks/pre-commit",
                           ".GIT/Hooks/pre-commit",
                           ".VSCode/tasks.json",
                           ".claude/skills/a/SKILL.md",
                           ".claude/commands/a.md",
                           ".github/hooks/a.json",
                           "lefthook.yml",
                           ".devcontainer/devcontainer.json",
                           ".idea/runConfigurations/a.xml",
                           ".hg/hgrc",
                           ".sl/config",
                           ".jj/repo/config.toml"}) {
    Expect({{kCreate, path, "ask protected"}, {kWrite, path, "ask protected"}});
  }
  for (const char* path :
       {".cursor/rules/a.mdc", ".github/workflows/ci.yml",
        ".github/actions/a/hooks", ".idea/misc.xml", ".hg/dirstate",
        ".jj/repo/op_heads/a", "HEAD", ".gitattributes", "config",
        "hooks/pre-commit", ".git/HEAD", ".git/index",
        ".git/hooks/pre-commit.sample", ".git/refs/heads/config",
        ".git/modules/a/refs/heads/hooks/x", "clone/.vscode/tasks.json",
        "tools/other"}) {
    Expect({{kCreate, path, "allow workspace kept"}});
  }
  Expect({
      {kCreate, ".vscode", "allow workspace kept", S_IFDIR},
      {kCreate, ".vscode", "ask protected", S_IFLNK},
      {kCreate, ".git/config", "ask protected", S_IFDIR},
      {kCreate, ".git/modules", "ask protected", S_IFLNK},
      {kCreate, ".git/hooks/a.sample", "ask protected", S_IFLNK},
      {kCreate, "tools", "ask protected", S_IFLNK},
      {kMetadata, ".git/hooks/pre-commit", "ask protected"},
      {kDelete, ".envrc", "ask protected"},
      {kDelete, ".envrc", "allow own kept", S_IFREG, Origin::kRun},
  });
}

TEST_F(FilePolicyTest, FlagsAndProtections) {
  rules_.writable = {Flag("/srv/data"), Flag("/home/u/p/.vscode")};
  rules_.deletable = {Flag("/home/u/p/logs")};
  rules_.protect = {{"/home/u/p/.vscode/ci", {Level::kTeam}}};
  Expect({
      {kWrite, "/srv/data/x", "allow writable kept"},
      {kDelete, "/srv/data/x", "ask deletion"},
      {kCreate, "/srv/data/.git/hooks/x", "ask protected"},
      {kCreate, "/srv", "allow writable kept", S_IFDIR},
      {kCreate, "/srv", "ask protected", S_IFLNK},
      {kWrite, ".vscode/tasks.json", "allow workspace kept"},
      {kWrite, ".vscode/ci", "ask protected"},
      {kDelete, "logs/x", "allow deletable kept"},
  });
  rules_.external.value = Outcome::kAllow;
  rules_.deletions.value = Deletions::kDeny;
  Expect({
      {kWrite, "/home/u/notes", "allow external kept"},
      {kDelete, "/home/u/notes", "deny deletion"},
      {kWrite, "/home/u/.bashrc", "ask protected"},
      {kDelete, ".envrc", "deny deletion"},
  });
}

TEST_F(FilePolicyTest, ADirectoryOnTheWayOpensNothingElse) {
  rules_.writable = {Flag("/home/u/a/cache")};
  rules_.quiet_writes = {{"/home/u/b/telemetry"}};
  facts_.own = {"/home/u/a", "/home/u/b", "/home/u/approved"};
  Expect({
      {kCreate, "/home/u/a", "allow writable kept", S_IFDIR},
      {kCreate, "/home/u/a/bin", "ask external", S_IFDIR},
      {kCreate, "/home/u/b", "allow writable kept", S_IFDIR},
      {kCreate, "/home/u/b/telemetry", "deny external quiet", S_IFDIR},
      {kCreate, "/home/u/approved/file", "allow own kept"},
  });
}

TEST_F(FilePolicyTest, OnlyTheTeamsRefusalsOfferNoFlag) {
  EXPECT_EQ(Judge({kDelete, "it's"}).verdict.remedy,
            "--allow-delete '/home/u/p/it'\\''s'");
  rules_.deletions.source = {Level::kTeam, "/etc/cordon/team.yaml", 3};
  const Verdict verdict = Judge({kDelete, "a"}).verdict;
  EXPECT_EQ(verdict.remedy, "");
  EXPECT_EQ(verdict.source.line, 3);
}

TEST_F(FilePolicyTest, NarrowerModes) {
  rules_.workspace_access.value = Writability::kReadOnly;
  rules_.temp_dirs.value = TempDirs::kReadOnly;
  rules_.read_boundary.value = ReadBoundary::kWorkspace;
  rules_.agent_state = {Flag("/home/u/.agent"), Flag("/home/u/.agent.db*")};
  Expect({
      {kRead, "a.c", "allow readable"},
      {kWrite, "a.c", "deny read-only"},
      {kCreate, "/tmp/x", "deny temp-dirs"},
      {kCreate, "/dev/shm/x", "allow free"},
      {kRead, "/usr/lib/x", "allow readable"},
      {kRead, "/home/u/notes", "deny read-boundary"},
      {kDelete, "/home/u/.agent/history.jsonl", "allow agent-state"},
      {kCreate, "/home/u/.agent.db-wal", "allow agent-state"},
      {kCreate, "/home/u/.agent2", "ask external"},
  });
}

TEST_F(FilePolicyTest, TheNameThatCompletesAGitDirIsProtected) {
  for (const char* path :
       {"a/objects", "a/refs", "b/HEAD", "b/refs", "c/HEAD", "d/refs"}) {
    facts_.origins[Full(path)] = Origin::kRun;
  }
  Expect({
      {kCreate, "a/HEAD", "ask protected"},
      {kCreate, "a/HEAD", "allow workspace kept", S_IFDIR},
      {kCreate, "b/objects", "ask protected", S_IFDIR},
      {kCreate, "b/objects", "ask protected", S_IFLNK},
      {kCreate, "c/commondir", "ask protected"},
      {kCreate, "c/objects", "allow workspace kept", S_IFDIR},
      {kCreate, "d/HEAD", "allow workspace kept"},
  });
  facts_.own = {Full("a")};
  Expect({{kCreate, "a/HEAD", "allow workspace kept"}});
}

TEST_F(FilePolicyTest, AgentsSettingsAreProtectedInEveryRun) {
  rules_.external.value = Outcome::kAllow;
  rules_.agent_settings = {{"/home/u/.agent/*.config.toml"},
                           {Full("tools/status.sh")}};
  rules_.mixed_settings = {{Full(".env"), &FileLists()}};
  Expect({
      {kCreate, "/home/u/.agent/fast.config.toml", "ask protected"},
      {kCreate, "/home/u/.agent/notes.toml", "allow external kept"},
      {kWrite, "tools/status.sh", "ask protected"},
      {kWrite, ".env", "ask protected"},
      {kMetadata, ".env", "allow workspace kept"},
      {kDelete, ".env", "ask deletion"},
  });
  ExpectMoves({{".env", ".env.old", "allow workspace kept"}});
}

TEST_F(FilePolicyTest, ContentSettlesOnlyWhatAGuardAloneAsks) {
  rules_.protect = {{Full("ci"), {Level::kTeam}}};
  EXPECT_TRUE(Judge({kWrite, ".envrc"}).only_guard_asks);
  EXPECT_FALSE(Judge({kWrite, "ci/job"}).only_guard_asks);
  EXPECT_FALSE(Judge({kWrite, "/home/u/.bashrc"}).only_guard_asks);
  EXPECT_FALSE(Judge({kWrite, "a.c"}).only_guard_asks);
}

TEST_F(FilePolicyTest, TheJournalLearnsWhatKindOfFileChanges) {
  rules_.agent_state = {Flag("/home/u/.agent")};
  const std::pair<FileCase, BackupKind> rows[] = {
      {{kDelete, "a.c"}, BackupKind::kKeep},
      {{kDelete, "/tmp/a"}, BackupKind::kNothing},
      {{kDelete, "node_modules/a"}, BackupKind::kOutput},
      {{kDelete, "/home/u/.agent/AGENT.md"}, BackupKind::kKeep},
      {{kCreate, "/home/u/.agent/AGENT.md"}, BackupKind::kKeep},
      {{kDelete, "/home/u/.agent/rules/style.md"}, BackupKind::kKeep},
      {{kDelete, "/home/u/.agent/mine.py"}, BackupKind::kKeep},
      {{kWrite, "/home/u/.agent/history.jsonl"}, BackupKind::kAgentState},
      {{kCreate, "/home/u/.agent/plans/one.md"}, BackupKind::kAgentState},
      {{kWrite, "/home/u/.agent/snapshots/one.sh"}, BackupKind::kAgentState},
      {{kDelete, "/home/u/.agent/scripts/mine.sh"}, BackupKind::kKeep},
      {{kDelete, "/home/u/.agent/sessions/one.jsonl"}, BackupKind::kAgentState},
  };
  for (const auto& [row, backup] : rows) {
    EXPECT_EQ(Judge(row).backup, backup) << row.path;
  }
}

TEST_F(FilePolicyTest, WhatCannotBeKeptNeedsAYesOrAFlag) {
  rules_.deletable = {Flag("/home/u/p/logs")};
  const FilePolicy policy(rules_, survey_);
  const absl::Status full = absl::ResourceExhaustedError("the disk is full");
  EXPECT_EQ(policy.JudgeUnkept(Full("a"), full).outcome, Outcome::kAsk);
  EXPECT_EQ(policy.JudgeUnkept(Full("logs/a"), full).outcome, Outcome::kAllow);
}

TEST_F(FilePolicyTest, ARemedyNamesWhatWillBeThereNextTime) {
  const std::pair<std::string, std::string> rows[] = {
      {"notes.txt", "--allow-write /srv/notes.txt"},
      {"python3.11", "--allow-write /srv/python3.11"},
      {"tmp.AbCdEfGhIj", "--allow-write /srv"},
      {"log-2031-05-06.txt", "--allow-write /srv"},
      {"core.77", "--allow-write /srv"},
      {"a.lock", "--allow-write /srv/a.lock --allow-write /srv/a"},
  };
  for (const auto& [name, remedy] : rows) {
    facts_.absent = {"/srv/" + name};
    EXPECT_EQ(Judge({kCreate, "/srv/" + name}).verdict.remedy, remedy);
  }
  EXPECT_EQ(Judge({kWrite, "/srv/core.77"}).verdict.remedy,
            "--allow-write /srv/core.77");
  EXPECT_EQ(Judge({kDelete, ".envrc"}).verdict.remedy,
            "--allow-write /home/u/p/.envrc --allow-delete /home/u/p/.envrc");
  EXPECT_EQ(Judge({kRead, "/home/u/.ssh/id_rsa"}).verdict.remedy, "");
  rules_.credentials.push_back({"/home/u/token", {Level::kUser}});
  EXPECT_EQ(Judge({kRead, "/home/u/token"}).verdict.remedy, "");
}

TEST_F(FilePolicyTest, AFreeRootThatHoldsAnythingGuardedGetsNoGrant) {
  const auto grants = [this] {
    return FilePolicy(rules_, survey_).zones().GrantableFreeRoots();
  };
  EXPECT_THAT(grants(),
              UnorderedElementsAre("/tmp", "/dev/shm", rules_.dirs.cache));
  rules_.hidden = {Flag("/dev/shm/secret")};
  rules_.workspace = "/tmp/demo";
  EXPECT_THAT(grants(), ElementsAre(rules_.dirs.cache));
  Expect({{kDelete, "a", "ask deletion"}, {kDelete, "../a", "allow free"}});
  rules_.workspace = "/home/u";
  EXPECT_THAT(grants(), ElementsAre("/tmp"));
}

}  // namespace
}  // namespace cordon
