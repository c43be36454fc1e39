#include <nlohmann/json.hpp>

#include "absl/strings/str_cat.h"
#include "tests/e2e/secrets/secret_lab.h"

namespace cordon::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

// The remote's default branch is `trunk`, which only the server can tell.
class GitSecret : public SecretLab {
 protected:
  void SetUp() override {
    SecretLab::SetUp();
    if (IsSkipped()) return;
    setup().environment.erase("TOKEN");
    Bare(R"(git init -q -b trunk; git commit -q --allow-empty -m first
            git branch work; git clone -q --bare . $WORLD/git/r.git)");
  }

  void UseHttps() {
    flags_ = {"--secret", "git"};
    Put(home() + "/.git-credentials",
        absl::StrCat("https://me:", kValue, "@allowed.test%3a8443\n"));
    Bare(R"(git config --global credential.helper store
            git remote add origin https://allowed.test:8443/git/r.git)");
  }

  // The key is in the agent alone.
  void UseSsh() {
    flags_ = {"--secret", "ssh"};
    setup().environment["SSH_AUTH_SOCK"] = outside() + "/agent";
    agent_ = StartOutside("exec ssh-agent -D -a $SSH_AUTH_SOCK");
    ASSERT_TRUE(Eventually([&] { return !agent_->out().empty(); }));
    Bare(R"sh(git remote add origin user@allowed.test:git/r.git
      mkdir ~/.ssh; ssh-keygen -qt ed25519 -N '' -f ~/.ssh/id
      ssh-add -q ~/.ssh/id
      cd $WORLD; mkdir .ssh; ssh-keygen -qt ed25519 -N '' -f host_key
      echo "allowed.test,other.test $(cat host_key.pub)" >.ssh/known_hosts
      echo KexAlgorithms curve25519-sha256 >.ssh/config
      chmod 600 .ssh/config
      printf '%s\n' "HostKey $PWD/host_key" 'StrictModes no' \
        "AuthorizedKeysFile $HOME/.ssh/id.pub" >sshd_config)sh");
  }

  Result Git(const std::string& script, Words more = {}) {
    more.insert(more.end(), flags_.begin(), flags_.end());
    return With(more, script);
  }

  std::string Remote() {
    return Bare(
        "git -C $WORLD/git/r.git for-each-ref "
        "--format='%(refname:short)=%(subject)'");
  }

  void ExpectEachKindOfPushToBeJudged() {
    EXPECT_THAT(Git(R"(git commit -q --allow-empty -m second
                       git push -q origin trunk:work trunk:new; git fetch -q)"),
                Works());
    const std::string allowed = "new=second\ntrunk=first\nwork=second\n";
    ASSERT_EQ(Remote(), allowed);
    Bare("git tag v1");
    for (const auto& [what, rule] :
         {std::pair{"trunk trunk:extra", "push-default-branch"},
          {"v1", "push-tag"},
          {"+work", "push-force"},
          {":new", "push-delete"}}) {
      const Result result = Git(absl::StrCat("git push origin ", what));
      EXPECT_THAT(result, IsRefused(rule));
      EXPECT_THAT(result.err, HasSubstr("[remote rejected]"));
    }
    EXPECT_THAT(Git("git push origin trunk:extra", {"--push", "deny"}),
                IsRefused("refs/heads/extra"));
    EXPECT_EQ(Remote(), allowed);
    EXPECT_THAT(
        Git("git push -q origin trunk v1 +work :new", {"--push", "allow"}),
        Works());
    EXPECT_EQ(Remote(), "trunk=second\nwork=first\nv1=second\n");
  }

  Words flags_;
  std::unique_ptr<Process> agent_;
};

TEST_P(GitSecret, JudgesEachKindOfPushOverHttps) {
  UseHttps();
  ExpectEachKindOfPushToBeJudged();
}

TEST_P(GitSecret, JudgesEachKindOfPushOverSsh) {
  if (!Has("sshd")) GTEST_SKIP() << "needs sshd";
  UseSsh();
  ExpectEachKindOfPushToBeJudged();
}

TEST_P(GitSecret, HeedsADenyEntryAddedDuringTheRunOverSsh) {
  if (!Has("sshd")) GTEST_SKIP() << "needs sshd";
  UseSsh();
  const auto run = StartInside(R"(set +e; git push -q origin trunk:before
    git commit -q --allow-empty -m held; git push -q origin trunk
    git push -q origin trunk:after)",
                               {"--secret", "ssh", "--approve", "remote"});
  const std::string id = nlohmann::json::parse(AwaitQuestion())[0]["id"];
  Bare("cordon domains add --deny allowed.test");
  // The deny entry may have withdrawn the question already. If not, an approval
  // must change nothing.
  Cordon({"approve", id});
  EXPECT_THAT(run->Wait(), IsRefused("denied-domain"));
  EXPECT_EQ(Remote(), "before=first\ntrunk=first\nwork=first\n");
}

TEST_P(GitSecret, IsAdvisedInPlaceOfTheStoredLogin) {
  UseHttps();
  const Result result = Confined("cat ~/.git-credentials");
  EXPECT_THAT(result.err,
              AllOf(HasSubstr("--secret git"), Not(HasSubstr("--allow-read"))));
}

TEST_P(GitSecret, HoldsALargePushUntilItIsApproved) {
  UseHttps();
  Put(world() + "/impatient", "");
  Bare("head -c 2M /dev/urandom >big; git add big; git commit -qm 'Add data'");
  const auto push = StartInside("git push -q origin trunk",
                                {"--secret", "git", "--approve", "remote"});
  EXPECT_THAT(AwaitQuestion(),
              AllOf(HasSubstr("allowed.test:8443/git/r.git refs/heads/trunk"),
                    HasSubstr("Add data")));
  EXPECT_THAT(Remote(), HasSubstr("trunk=first"));
  ApproveQuestion();
  const Result result = push->Wait();
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_THAT(Remote(), HasSubstr("trunk=Add data"));
}

TEST_P(GitSecret, IsForTheRemotesOfTheStartAlone) {
  UseHttps();
  Bare("git init -q --bare $WORLD/git/r.gitx");
  const Result result = Git(R"(git ls-remote origin
    echo url=https://allowed.test:8443 | git credential fill
    git ls-remote https://allowed.test:8443/git/r.gitx)");
  EXPECT_THAT(result, IsRefused("secret-scope"));
  EXPECT_THAT(result.out,
              AllOf(HasSubstr("refs/heads/work"), HasSubstr("password="),
                    Not(HasSubstr(kValue))));
}

TEST_P(GitSecret, StartsNoSshThatTheRunCouldChange) {
  flags_ = {"--secret", "ssh"};
  Bare("git remote add origin user@allowed.test:git/r.git");
  setup().environment["GIT_SSH_COMMAND"] = "ssh -F " + project() + "/config";
  EXPECT_THAT(Git("true").err, HasSubstr("which the run could change"));
  setup().environment["GIT_SSH_COMMAND"] = "ssh -F " + outside() + "/config";
  EXPECT_THAT(Git("true"), Works());
}

TEST_P(GitSecret, UploadsLargeFiles) {
  if (!Has("git-lfs")) GTEST_SKIP() << "needs git-lfs";
  UseHttps();
  const std::string sum = Bare(R"({ git lfs install; git lfs track big; } >&2
    echo data >big; git add big; git commit -qm big; sha256sum big)");
  EXPECT_THAT(Git("git push -q origin trunk:large"), Works());
  EXPECT_EQ(Text(world() + "/objects"), sum.substr(0, sum.find(' ')) + "\n");
}

TEST_P(GitSecret, SignsCommitsWithSshAndDoesLittleElse) {
  if (!Has("sshd")) GTEST_SKIP() << "needs sshd";
  UseSsh();
  Bare(R"sh(git config gpg.format ssh; git config user.signingKey ~/.ssh/id.pub
    echo "test@example.test $(cat ~/.ssh/id.pub)" >~/.ssh/allowed_signers
    git config gpg.ssh.allowedSignersFile ~/.ssh/allowed_signers)sh");
  EXPECT_THAT(Git("git commit -qS --allow-empty -m signed"), Works());
  Bare("git verify-commit HEAD");
  EXPECT_THAT(Git("cat ~/.ssh/id"), Fails());
  EXPECT_THAT(Git("ssh-add -D"), IsRefused("add, remove or lock"));
  EXPECT_THAT(Git("ssh-keygen -Y sign -n file -f ~/.ssh/id.pub old.txt"),
              IsRefused("only for git"));
  EXPECT_THAT(Git("git ls-remote user@other.test:git/r.git"),
              IsRefused("other.test"));

  // A direct login could push anything.
  EXPECT_THAT(Git("GIT_SSH_COMMAND=ssh git push origin :work"),
              IsRefused("push-login"));
  EXPECT_THAT(Git("ssh allowed.test echo in", {"--push", "allow"}),
              Prints("in\n"));
  Bare("git remote remove origin");
  EXPECT_THAT(Git("ssh allowed.test echo in",
                  {"--push", "allow", "--allow-domain", "allowed.test"}),
              IsRefused("secret-scope"));
}

TEST_P(GitSecret, SignsCommitsWithGpgButDoesNotDecrypt) {
  if (!Has("gpg-agent")) GTEST_SKIP() << "needs gpg";
  flags_ = {"--secret", "gpg"};
  // The agent ends with the command that it is given.
  Bare("mkdir -m 700 ~/.gnupg");
  agent_ = StartOutside("exec gpg-agent --daemon sh -c 'echo up; exec cat'");
  ASSERT_TRUE(Eventually([&] { return !agent_->out().empty(); }));
  Bare(R"(gpg -q --batch --passphrase '' --quick-gen-key \
            'Test <test@example.test>' future-default
          echo hello | gpg -er test@example.test >sealed)");
  EXPECT_THAT(
      Git("git commit -qS --allow-empty -m signed; git verify-commit HEAD"),
      Works());
  EXPECT_THAT(Cordon({"log", "--json"}).out, HasSubstr(R"("method":"sign")"));
  Bare("git verify-commit HEAD");
  EXPECT_THAT(Git("gpg -d sealed"), IsRefused("only sign"));
  Bare("gpgconf --kill gpg-agent");
}

CORDON_TEST_ON_ONE_HOST(GitSecret);

}  // namespace
}  // namespace cordon::test
