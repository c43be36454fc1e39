#include "absl/strings/str_cat.h"
#include "config/secrets/npmrc.h"
#include "config/secrets/placeholder.h"
#include "config/secrets/remotes.h"
#include "config/secrets/rule_syntax.h"
#include "core/policy/secrets/secret_policy.h"
#include "core/policy/secrets/secret_value.h"
#include "core/policy/secrets/ssh_policy.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace cordon {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::MatchesRegex;
using ::testing::Not;

TEST(SecretRule, IsAPresetOrANameWithHosts) {
  EXPECT_EQ(ParseSecretRule("NPM")->ToString(), "npm");
  EXPECT_EQ(ParseSecretRule("T@A.Example.,b.example:8443")->ToString(),
            "T@a.example,b.example:8443");
  for (const char* bad : {"", "T", "T@", "@a.example", "T@10.0.0.0/8", "T@a:0x",
                          "T=pasted@a.example", "ghp_pasted"}) {
    const absl::Status status = ParseSecretRule(bad).status();
    EXPECT_FALSE(status.ok()) << bad;
    EXPECT_THAT(std::string(status.message()), Not(HasSubstr("pasted")));
  }
}

TEST(Placeholder, KeepsTheShapeAndNothingElse) {
  EXPECT_THAT(MakePlaceholder("T", "ghp_Abc123Abc123Abc123"),
              MatchesRegex("ghp_[A-Za-z0-9]{18}"));
  EXPECT_THAT(MakePlaceholder("T", "0a1b2c3d-4444-XYZW"),
              MatchesRegex("[0-9a-f]{8}-[0-9]{4}-[A-Z]{4}"));
  EXPECT_EQ(MakePlaceholder("T", "first1word"),
            MakePlaceholder("T", "2ndwordxyz"));
  EXPECT_NE(MakePlaceholder("T", "first1word"),
            MakePlaceholder("U", "first1word"));
  EXPECT_NE(MakePlaceholder("T", "--------"), "--------");
}

TEST(Placeholder, NeedsAValueThatFitsAHeader) {
  EXPECT_EQ(*CleanSecretValue("\xEF\xBB\xBF a token \r\n"), "a token");
  for (const std::string& bad : {std::string(" \n"), std::string("short"),
                                 std::string("a token\r\nX: injected"),
                                 std::string(kMaxSecretBytes + 1, 'a')}) {
    EXPECT_FALSE(CleanSecretValue(bad).ok());
  }
}

TEST(SecretPolicy, KeepsACredentialToItsHostsAndRepositories) {
  const Credential credential = {
      .hosts = {*DomainPattern::Parse("a.example:443"),
                *DomainPattern::Parse("localhost:80")},
      .repositories = {"/team/r"}};
  EXPECT_TRUE(IsSecretHost(credential, {"a.example", 443}));
  EXPECT_TRUE(IsSecretHost(credential, {"::1", 80}));
  EXPECT_FALSE(IsSecretHost(credential, {"a.example", 444}));
  EXPECT_FALSE(IsSecretHost(credential, {"b.a.example", 443}));
  EXPECT_FALSE(IsSecretHost(credential, {"127.0.0.2", 80}));
  for (const char* path : {"/team/r/info/refs", "/team/r.git/info/refs"}) {
    EXPECT_EQ(JudgeSecretUse(credential, path).outcome, Outcome::kAllow);
  }
  for (const char* path : {"/team/r2/info/refs", "/team/r/../s/x", "/api"}) {
    EXPECT_EQ(JudgeSecretUse(credential, path).outcome, Outcome::kDeny);
  }
}

TEST(SecretPolicy, JudgesEachKindOfUpdateInEachMode) {
  struct Case {
    RefUpdate update;
    const char* default_branch;
    Ancestry ancestry;
    std::string rule;
  };
  const Ancestry forward = Ancestry::kFastForward;
  const Case cases[] = {
      {{"", "b", "refs/heads/x"}, "", Ancestry::kUnknown, "push"},
      {{"a", "b", "refs/heads/main"}, "refs/heads/trunk", forward, "push"},
      {{"a", "b", "refs/heads/x"},
       "refs/heads/x",
       forward,
       "push-default-branch"},
      {{"", "b", "refs/heads/main"}, "", forward, "push-default-branch"},
      {{"a", "b", "refs/heads/x"}, "?", forward, "push-default-branch"},
      {{"a", "b", "refs/heads/x"}, "", Ancestry::kRewrite, "push-force"},
      {{"a", "b", "refs/heads/x"}, "", Ancestry::kUnknown, "push-force"},
      {{"a", "", "refs/heads/x"}, "", forward, "push-delete"},
      {{"", "b", "refs/tags/v1"}, "", forward, "push-tag"},
      {{"", "b", "refs/replace/a"}, "", forward, "push-other"}};
  for (const Case& test : cases) {
    const auto judge = [&](PushMode mode) {
      return JudgeRefUpdate({mode}, test.update, test.default_branch,
                            test.ancestry);
    };
    EXPECT_EQ(judge(PushMode::kBranches).rule.name(), test.rule);
    EXPECT_EQ(judge(PushMode::kBranches).outcome,
              test.rule == "push" ? Outcome::kAllow : Outcome::kAsk);
    EXPECT_EQ(judge(PushMode::kAllow).outcome, Outcome::kAllow);
    EXPECT_EQ(judge(PushMode::kAsk).outcome, Outcome::kAsk);
    EXPECT_EQ(judge(PushMode::kDeny).outcome, Outcome::kDeny);
  }
}

TEST(SecretPolicy, HoldsEveryGithubChangeThatIsNotRoutine) {
  EXPECT_FALSE(IsSensitiveGithubCall("GET", "/repos/o/r/hooks", {}));
  EXPECT_FALSE(IsSensitiveGithubCall("POST", "/repos/o/r/pulls", {}));
  EXPECT_FALSE(IsSensitiveGithubCall("POST", "/graphql", {"addComment"}));
  EXPECT_TRUE(IsSensitiveGithubCall("POST", "/graphql", {"addComment", "new"}));
  EXPECT_TRUE(IsSensitiveGithubCall("PUT", "/repos/o/r/pulls/1/merge", {}));
  EXPECT_TRUE(IsSensitiveGithubCall("PATCH", "/repos/o/r", {}));
  EXPECT_TRUE(IsSensitiveGithubCall("PATCH", "/repos/o/r/pulls/..", {}));
  EXPECT_TRUE(IsSensitiveGithubCall("DELETE", "/repos/o/r/issues/1", {}));
  EXPECT_TRUE(WritesReference("PUT", "/r.git/refs/heads/main"));
  EXPECT_FALSE(WritesReference("GET", "/r.git/refs/heads/main"));
}

TEST(SshPolicy, CarriesOnlyGitsCommandsToTheRemotes) {
  const SshPlan plan = {
      .remotes = {{.destination = "git@work", .server = {"a.example", 22}}}};
  const GitSshCall fetch = {"git@work", "", "git-upload-pack", "team/r.git"};
  EXPECT_EQ(JudgeGitSshCall(plan, {}, fetch).outcome, Outcome::kAllow);
  EXPECT_EQ(SshArgumentsFor(fetch).back(), "git-upload-pack 'team/r.git'");
  EXPECT_EQ(JudgeGitSshCall(plan, {.deny = {{"a.example"}}}, fetch).outcome,
            Outcome::kDeny);
  for (const GitSshCall& call :
       {GitSshCall{"root@work", "", "git-upload-pack", "r"},
        {"git@work", "2222", "git-upload-pack", "r"},
        {"git@work", "", "sh", "r"},
        {"git@work", "", "git-upload-pack", "r'; id; '"},
        {"git@work", "", "git-upload-pack", "--help"},
        {"git@work", "", "git-lfs-authenticate", "r", "upload; id"}}) {
    EXPECT_EQ(JudgeGitSshCall(plan, {}, call).outcome, Outcome::kDeny);
  }
}

TEST(Logins, AreReadFromAnNpmrcAsPeopleSaveIt) {
  std::vector<std::string> found;
  for (const config::NpmLogin& login :
       config::ParseNpmLogins("\xEF\xBB\xBF//a.example/:_authToken = old\r\n"
                              "; //b.example/:_authToken=commented\n"
                              "//c.example:4873/x/:_password=\"cGFzcw==\"\n"
                              "//c.example:4873/x/:username=me\n"
                              "//a.example/:_authToken=${T} # mine")) {
    found.push_back(
        absl::StrCat(login.line, " ", login.host, " ", login.value));
  }
  EXPECT_THAT(found,
              ElementsAre("3 c.example:4873 cGFzcw==", "5 a.example ${T}"));
}

TEST(Logins, KnowEachSpellingOfARemote) {
  const auto parts = [](const char* url) -> std::string {
    const std::optional<config::Remote> remote = config::ParseRemote(url);
    if (!remote) return "none";
    return absl::StrCat(remote->user, "|", remote->host, "|", remote->port, "|",
                        remote->path);
  };
  EXPECT_EQ(parts("https://me:pw@a.example:8443/r.git"),
            "me|a.example|8443|/r.git");
  EXPECT_EQ(parts("git@a.example:team/r"), "git|a.example||team/r");
  EXPECT_EQ(parts("ssh://git@[::1]:2222/r"), "git|::1|2222|/r");
  for (const char* url : {"../r", "./a:b", "file:///r", "ext::sh", "-oX=y:r",
                          "https://*.example/r", "ssh://a.example:-p/r"}) {
    EXPECT_EQ(parts(url), "none") << url;
  }
}

}  // namespace
}  // namespace cordon
