#include <csignal>
#include <nlohmann/json.hpp>
#include <string>

#include "absl/strings/str_cat.h"
#include "core/base/files.h"
#include "core/base/installation.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "tests/support/lab.h"

namespace cordon::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr char kSnapshot[] = R"(find . -printf '%p %y %m %l\n' | sort
                                find . -type f -exec cksum {} + | sort)";

class UndoOnEachHost : public HostLab {};
CORDON_TEST_ON_ALL_HOSTS(UndoOnEachHost);

TEST_P(UndoOnEachHost, TakesBackAWholeRunAndThenTheUndo) {
  Bare(
      "mkdir -p d/e m; for f in a b c h d/e/f m/g; do echo $f >$f; done; ln -s "
      "a l");
  const std::string before = Bare(kSnapshot);
  ASSERT_THAT(Confined(R"(
    rm -r d l; : >a; echo x >>b; chmod 600 b; mv c old.txt; mv m n; echo x >n/g
    ln h h2; echo x >>h2; rm h2; ln -s "$OUT" d
    t=$(mktemp -d); mkdir $t/in; echo x >$t/in/x; mv $t/in .; rmdir $t
    mkdir -p app/build; touch app/build/CACHEDIR.TAG app/build/out; chmod 500 app)",
                       {"--deletions", "allow"}),
              Works());
  const std::string after = Bare(kSnapshot);
  EXPECT_THAT(Cordon({"undo", "--dry-run"}).out, HasSubstr("restore  d/e/f\n"));
  EXPECT_EQ(Bare(kSnapshot), after);
  EXPECT_THAT(Cordon({"undo"}), Works());
  EXPECT_EQ(Bare(kSnapshot), before);
  EXPECT_THAT(Cordon({"undo"}), Works());
  EXPECT_EQ(Bare(kSnapshot), after);
  EXPECT_EQ(Bare("chmod 700 app; ls $OUT"), "keep.txt\n");
}

class Undo : public Lab {
 protected:
  // What a terminal shows of a command line.
  std::string OnTerminal(const std::string& command) {
    return Bare(
        absl::StrCat("script -qec ", ShellQuote(command), " /dev/null"));
  }
};

TEST_F(Undo, AfterAKillTellsTheRunsWritesFromLaterOnes) {
  Put("slow", "old\n");
  const auto run =
      Start(RunArguments("echo new >old.txt; exec 3>slow; sleep 0.2; echo new "
                         ">&3; echo done; sleep 60"));
  ASSERT_TRUE(Eventually([&] { return run->out() == "done\n"; }));
  EXPECT_THAT(Cordon({"undo"}).err, HasSubstr("still going"));
  kill(run->pid(), SIGKILL);
  run->Wait();
  Bare("sleep 0.2; echo mine >old.txt");
  EXPECT_THAT(Cordon({"runs"}).out, HasSubstr("killed"));
  const Result undo = Cordon({"undo"});
  EXPECT_EQ(undo.status, 1);
  EXPECT_THAT(undo.err, HasSubstr("left old.txt"));
  EXPECT_EQ(Bare("cat slow old.txt"), "old\nmine\n");
  EXPECT_THAT(Cordon({"undo", "--force"}), Works());
  EXPECT_EQ(Text("old.txt"), "old\n");
}

TEST_F(Undo, ATornJournalGivesBackWhatItCanAndSaysSo) {
  const std::string changes = " ~/.local/state/cordon/runs/*/journal";
  for (const std::string damage : {"truncate -s -30", "truncate -s 0"}) {
    SCOPED_TRACE(damage);
    Bare("rm -rf ~/.local/state/cordon; echo one >a; echo two >b");
    ASSERT_THAT(Confined("echo lost >a; echo lost >b"), Works());
    EXPECT_THAT(Cordon({"diff"}), Works());
    Bare(damage + changes);

    EXPECT_THAT(Cordon({"diff"}).err, HasSubstr("cut short or damaged"));
    const Result undo = Cordon({"undo"});
    EXPECT_EQ(undo.status, 1);
    EXPECT_THAT(undo.err, AllOf(HasSubstr("/kept: "), HasSubstr("cut short")));
    EXPECT_EQ(Text("a"), damage == "truncate -s 0" ? "lost\n" : "one\n");
    EXPECT_EQ(Bare("cat ~/.local/state/cordon/runs/*/kept/* | grep -c two"),
              "1\n");
  }
}

TEST_F(Undo, ChosenRunsAndPaths) {
  Confined("echo new >old.txt; echo >a; echo >b");
  const auto runs = nlohmann::json::parse(Cordon({"runs", "--json"}).out);
  EXPECT_EQ(runs.at(0).at("created"), 2);
  EXPECT_THAT(Cordon({"undo", "a"}), Works());
  EXPECT_THAT(Cordon({"undo", "./old.txt"}), Works());
  EXPECT_EQ(Bare("ls; cat old.txt"), "b\nold.txt\nold\n");
  Confined("true");
  EXPECT_THAT(Cordon({"undo"}).out, HasSubstr("changed no files"));
  EXPECT_THAT(Cordon({"undo", runs.at(0).at("id")}), Works());
  EXPECT_EQ(Text("b"), std::nullopt);
  EXPECT_THAT(Cordon({"gc", "--all"}).out, HasSubstr("removed 5 runs"));
  EXPECT_THAT(Cordon({"undo", runs.at(0).at("id")}).err, HasSubstr("no run"));
}

TEST_F(Undo, DiffIsAPatchAndIsColouredOnlyOnATerminal) {
  Confined(
      R"(echo more >>old.txt; echo x >'a b'; touch "`printf 'e\033[2J'`")");
  EXPECT_THAT(Cordon({"diff"}).out,
              AllOf(HasSubstr("modified old.txt\n"), Not(HasSubstr("\x1b"))));
  EXPECT_THAT(OnTerminal("cordon diff"),
              AllOf(HasSubstr("\x1b[32m+more"), Not(HasSubstr("\x1b[2J"))));
  EXPECT_EQ(nlohmann::json::parse(Cordon({"diff", "--json"}).out).size(), 3);
  EXPECT_EQ(
      Bare(
          "cordon diff >../p; patch -sRp1 <../p; test ! -e 'a b'; cat old.txt"),
      "old\n");
}

TEST_F(Undo, DiffReproducesMovesModesLinksAndEmptyFiles) {
  Bare(
      R"sh(mkdir d; for f in a b c e m x 'y z' d/f t; do seq 9 >"$f"; echo $f >>"$f"; done
    : >empty; : >filled; head -c 9 /dev/zero >binary; ln -s a l; ln -s a k
    cp -a . ../copy; cp -a . ../second)sh");
  ASSERT_THAT(Confined(R"sh(mv a a2; echo more >>a2; mv b c; sed -i.bak 1d e
    mv m m2; chmod +x x m2; mv 'y z' 'y "w'; mv d d2; mv binary binary2
    rm empty t; : >new; : >'new too'; echo x >filled; ln -sf x l; mv k k2; ln -s x t)sh",
                       {"--deletions", "allow"}),
              Works());
  const std::string after = Bare(kSnapshot);
  Bare("cordon diff >../p");
  const std::string then_list = absl::StrCat("; ", kSnapshot);
  EXPECT_EQ(Bare("cd ../copy; patch -sp1 <../p" + then_list), after);
  EXPECT_EQ(Bare("cd ../second; git apply ../p" + then_list), after);
}

TEST_F(Undo, TheClosingLineCallsOutEditsThatGitThrewAway) {
  CommitAll();
  EXPECT_THAT(OnTerminal("cordon run -- touch new"), Not(HasSubstr("cordon")));
  Put("old.txt", "stashed\n");
  EXPECT_THAT(OnTerminal("cordon run -- git stash -q"),
              AllOf(HasSubstr("cordon undo"), Not(HasSubstr("threw away"))));
  Put("old.txt", "precious\n");
  EXPECT_THAT(OnTerminal("cordon run -- git reset -q --hard"),
              HasSubstr("git threw away uncommitted edits to old.txt"));
  EXPECT_THAT(Cordon({"undo"}), Works());
  EXPECT_EQ(Text("old.txt"), "precious\n");
}

TEST_F(Undo, LeavesARepositoryWhole) {
  CommitAll();
  const std::string commit = "echo new >old.txt; git commit -qam new";
  const std::string check =
      "git fsck 2>/dev/null >&2; git log --oneline | wc -l";
  ASSERT_THAT(Confined(commit), Works());
  Bare("git update-index --index-version 4; git status; git branch rescued");
  EXPECT_THAT(Cordon({"undo"}), Works());
  EXPECT_EQ(Bare(check + "; git status -s; git show rescued:old.txt"),
            "1\nnew\n");

  ASSERT_THAT(Confined("echo again >old.txt; git commit -qam again"), Works());
  Bare("git commit -qm mine --allow-empty");
  EXPECT_THAT(Cordon({"undo"}).err, HasSubstr("left .git: "));
  EXPECT_EQ(Bare(check), "3\n");
}

TEST_F(Undo, ReadingASplitIndexIsNoEditButStagingInItIs) {
  CommitAll();
  Bare("git config core.splitIndex true");
  const std::string commit = "echo n >n; git add n; git commit -qm n";
  ASSERT_THAT(Confined(commit), Works());
  Bare("sleep 1; git status");
  EXPECT_THAT(Cordon({"undo"}), Works());
  EXPECT_EQ(Bare("git log --oneline | wc -l; git status -s"), "1\n");

  ASSERT_THAT(Confined(commit), Works());
  Bare("echo mine >mine; git add mine");
  EXPECT_THAT(Cordon({"undo"}).err, HasSubstr("left .git: "));
  EXPECT_EQ(Bare("git show :mine"), "mine\n");
}

TEST_F(Undo, NeverRemovesAnObjectThatTheUsersCommitNeeds) {
  CommitAll();
  const auto run = Start(
      RunArguments("echo x >staged; git add staged; echo paused; read go"));
  ASSERT_TRUE(Eventually([&] { return run->out() == "paused\n"; }));
  Bare("git commit -qm mine; git branch during");
  run->Send("go\n");
  run->Wait();
  Cordon({"undo"});
  EXPECT_EQ(Bare("git fsck 2>/dev/null >&2; git show during:staged"), "x\n");
}

TEST_F(Undo, AWorktreeGoesOrStaysWithItsRecord) {
  Put(".gitignore", "trees\n");
  CommitAll();
  ASSERT_THAT(Confined("git worktree add -q trees/one"), Works());
  Put("trees/one/draft", "mine\n");
  EXPECT_THAT(Cordon({"undo"}).err, HasSubstr("its worktree trees/one stays"));
  EXPECT_EQ(Bare("git -C trees/one rev-parse --abbrev-ref HEAD"), "one\n");
  Bare("rm trees/one/draft");
  EXPECT_THAT(Cordon({"undo"}), Works());
  EXPECT_EQ(Bare("git worktree list | wc -l; ls"), "1\nold.txt\n");
}

TEST_F(Undo, LeavesABranchThatTheUserHasMadeAWorktreeOn) {
  CommitAll();
  ASSERT_THAT(Confined("git branch one"), Works());
  Bare("git worktree add -q ../other -b other");
  EXPECT_THAT(Cordon({"undo"}), Works());

  ASSERT_THAT(Confined("git branch two"), Works());
  Bare("git worktree add -q ../second two");
  const Result undo = Cordon({"undo"});
  EXPECT_EQ(undo.status, 1);
  EXPECT_THAT(undo.err, HasSubstr("worktrees/second/HEAD"));
  EXPECT_EQ(Bare("git -C ../second log --oneline | wc -l; git branch -l one"),
            "1\n");
}

TEST_F(Undo, LeavesAFileThatALiveProcessWritesAndNamesIt) {
  ASSERT_THAT(Confined("echo new >old.txt; echo x >made"), Works());
  {
    Process holder({"/bin/sh", "-c", "exec 3>>old.txt; echo open; read end"},
                   setup());
    ASSERT_TRUE(Eventually([&] { return holder.out() == "open\n"; }));
    const Result undo = Cordon({"undo", "--force"});
    EXPECT_EQ(undo.status, 1);
    EXPECT_THAT(undo.err, HasSubstr(absl::StrCat("left old.txt: sh (process ",
                                                 holder.pid())));
    EXPECT_EQ(Text("made"), std::nullopt);
  }
  EXPECT_THAT(Cordon({"undo"}), Works());
  EXPECT_EQ(Text("old.txt"), "old\n");
}

TEST_F(Undo, TheUsersRowsStayThoughTheRunHadTheDatabaseOpen) {
  const auto sql = [](const std::string& code) {
    return "python3 -c " +
           ShellQuote(
               "import sqlite3, time\ndb = sqlite3.connect('app.db', "
               "isolation_level=None)\n" +
               code);
  };
  // A moment passes before Cordon watches a file that stays open.
  const std::string wait =
      "; time.sleep(1); print('open', flush=True); input()";
  const std::string count =
      "print(db.execute('select count(*) from t').fetchone()[0])";
  const std::string insert = "db.execute('insert into t values (1)')";
  Bare(sql("db.execute('create table t (a)')"));
  const auto reader = Start(
      RunArguments(sql("db.execute('select * from t').fetchall()" + wait)));
  ASSERT_TRUE(Eventually([&] { return reader->out() == "open\n"; }));
  Bare(sql(insert));
  ASSERT_TRUE(Eventually([&] {
    return Cordon({"diff"}).out.find("changed no files") != std::string::npos;
  }));
  reader->Send("\n");
  reader->Wait();
  Cordon({"undo"});
  EXPECT_EQ(Bare(sql(count)), "1\n");

  ASSERT_THAT(
      Confined(
          sql("db.execute('select * from t').fetchall(); time.sleep(0.2); " +
              insert + "; time.sleep(0.2)")),
      Works());
  EXPECT_THAT(Cordon({"undo"}), Works());
  EXPECT_EQ(Bare(sql(count)), "1\n");
}

constexpr char kOpenDatabase[] =
    "import os, sqlite3, time\n"
    "db = sqlite3.connect('app.db', isolation_level=None)\n";

std::string WithDatabase(const std::string& code) {
  return "python3 -c " + ShellQuote(kOpenDatabase + code);
}

TEST_F(Undo, NoticesALogOfTheRunsThatAReaderMovedIntoTheDatabase) {
  const std::string count = WithDatabase(
      "print(len(db.execute('select * from t').fetchall())); db.close()");
  Bare(WithDatabase(
      "db.executescript('pragma journal_mode = wal; create table t (a);"
      "insert into t values (1), (2)'); db.close(); time.sleep(0.02)"));
  ASSERT_THAT(Confined(WithDatabase(
                  "db.execute('select * from t').fetchall(); os._exit(0)")),
              Works());
  EXPECT_EQ(Bare(count), "2\n");
  EXPECT_THAT(Cordon({"undo"}), Works());

  ASSERT_THAT(
      Confined(WithDatabase("db.execute('delete from t'); os._exit(0)")),
      Works());
  EXPECT_EQ(Bare(count), "0\n");
  const Result undo = Cordon({"undo"});
  EXPECT_EQ(undo.status, 1);
  EXPECT_THAT(undo.err, HasSubstr("left app.db"));
  EXPECT_THAT(Cordon({"undo", "--force"}), Works());
  EXPECT_EQ(Bare(count), "2\n");
}

TEST_F(Undo, ARunThatOnlyReadWhatTheUserWroteHasNothingToTakeBack) {
  const std::string insert = "db.execute('insert into t values (1)')";
  const auto share = [&](const std::string& first) {
    const auto run = Start(RunArguments(WithDatabase(
        first + "; time.sleep(1); print('open', flush=True); input()")));
    EXPECT_TRUE(Eventually([&] { return run->out() == "open\n"; }));
    Bare(WithDatabase(insert + "; time.sleep(0.5)"));
    run->Send("\n");
    run->Wait();
    return Cordon({"undo"});
  };
  Bare(WithDatabase("db.execute('create table t (a)')"));
  EXPECT_THAT(share("db.execute('select * from t').fetchall()"), Works());
  EXPECT_THAT(share(insert).err, HasSubstr("left app.db"));
  EXPECT_EQ(Bare(WithDatabase(
                "print(len(db.execute('select * from t').fetchall()))")),
            "3\n");
}

TEST_F(Undo, TakesBackAWriteThroughAMappingFromBeforeTheCheckpoint) {
  const auto run = Start(RunArguments("python3 -c " + ShellQuote(R"(
import mmap, time
f = open('old.txt', 'r+b'); m = mmap.mmap(f.fileno(), 0)
m[0] = 98; time.sleep(0.05); print('mapped', flush=True); input(); m[1] = 99)")));
  ASSERT_TRUE(Eventually([&] { return run->out() == "mapped\n"; }));
  ASSERT_THAT(Cordon({"checkpoint", "m"}), Works());
  run->Send("\n");
  run->Wait();
  EXPECT_THAT(Cordon({"undo", "--to", "m"}), Works());
  EXPECT_EQ(Text("old.txt"), "bld\n");
}

TEST_F(Undo, BringsBackTheUsersFilesInABuildFolder) {
  Put(".gitignore", "out/\n");
  CommitAll();
  Put("out/results.csv", "three days\n");
  ASSERT_THAT(Confined("rm -rf out; mkdir out; echo x >out/a.o"), Works());
  EXPECT_THAT(Cordon({"diff"}).out, AllOf(HasSubstr("deleted  out/results.csv"),
                                          Not(HasSubstr("  out/a.o"))));
  EXPECT_THAT(Cordon({"undo"}), Works());
  EXPECT_EQ(Bare("ls out; cat out/*"), "results.csv\nthree days\n");
}

TEST_F(Undo, FollowsARenamedProject) {
  ASSERT_THAT(Cordon({"checkpoint", "start"}), Works());
  ASSERT_THAT(Confined("echo new >old.txt"), Works());
  Bare("mv $PWD ../renamed");
  project() = home() + "/renamed";
  EXPECT_THAT(Cordon({"diff", "--since", "start"}).out, HasSubstr("+new"));
  EXPECT_THAT(Cordon({"undo"}), Works());
  EXPECT_EQ(Bare("cat old.txt; ls .."), "old\nelsewhere\nrenamed\n");
}

TEST_F(Undo, LeavesANewFolderAtTheProjectsOldPathAlone) {
  ASSERT_THAT(Confined("echo new >old.txt"), Works());
  Bare("sleep 0.02; mv $PWD ../renamed; mkdir $PWD");
  EXPECT_THAT(Cordon({"undo"}).err, HasSubstr("is a new folder"));
  EXPECT_EQ(Bare("ls"), "");
  EXPECT_THAT(Cordon({"undo", "--force"}), Works());
  EXPECT_EQ(Bare("cat old.txt ../renamed/old.txt"), "old\nnew\n");
}

TEST_F(Undo, GcAsksBeforeItRemovesTheOnlyCopyOfARecentFile) {
  ASSERT_THAT(Confined("echo new >old.txt"), Works());
  const auto answer = [this](const std::string& text) {
    Process gc(
        {"/usr/bin/script", "-qec", "cordon gc --older-than 0", "/dev/null"},
        setup());
    EXPECT_TRUE(Eventually([&] { return gc.out().ends_with("[y/N] "); }));
    EXPECT_THAT(gc.out(), HasSubstr("will take the only copies"));
    gc.Send(text);
    return gc.Wait().out;
  };
  EXPECT_THAT(answer("n\n"), HasSubstr("nothing was removed"));
  EXPECT_THAT(answer("y\n"), HasSubstr("removed 1 run"));
}

TEST_F(Undo, GoesOnRecordingIfTheStoreIsRemoved) {
  const auto run = Start(
      RunArguments("echo x >made; echo paused; read go; echo new >old.txt"));
  ASSERT_TRUE(Eventually([&] { return run->out() == "paused\n"; }));
  Bare("until rm -rf ~/.local/state/cordon; do :; done");
  run->Send("go\n");
  EXPECT_EQ(run->Wait().status, 0);
  EXPECT_THAT(Cordon({"undo"}), Works());
  EXPECT_EQ(Bare("ls; cat old.txt"), "old.txt\nold\n");
}

TEST_F(Undo, AgreesWithASnapshotOverRandomHistories) {
  const std::string build(Dirname(Dirname(OwnExecutable().value())));
  const std::string script =
      JoinPath(Dirname(JoinPath(build, __FILE__)), "model.py");
  Put("model.py", ReadFile(script, 1 << 20).value());
  EXPECT_THAT(Execute({"/usr/bin/python3", "model.py", "0", "8"}),
              Prints("failed: []\n"));
}

TEST_F(Undo, TheStoreIsPrivateAndOutOfReach) {
  Confined("echo new >old.txt");
  EXPECT_EQ(Bare("find ~/.local/state/cordon -type d -perm /077"), "");
  EXPECT_THAT(Confined("cat ~/.local/state/cordon/runs/*/kept/*"), Fails());
  EXPECT_EQ(Bare("cat ~/.local/state/cordon/runs/*/kept/*"), "old\n");
}

}  // namespace
}  // namespace cordon::test
