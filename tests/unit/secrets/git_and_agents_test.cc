#include "absl/strings/str_cat.h"
#include "core/base/encoding.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "relay/secrets/agents/gpg_agent.h"
#include "relay/secrets/agents/ssh_agent.h"
#include "relay/secrets/certificates.h"
#include "relay/secrets/git/push.h"
#include "relay/secrets/git/ssh_transport.h"
#include "tests/unit/secrets/fake_supervisor.h"

namespace cordon::secrets {
namespace {

using ::testing::ElementsAre;

std::string GitPacket(const std::string& text) {
  return absl::StrCat(absl::Hex(text.size() + 4, absl::kZeroPad4), text);
}

std::string Creation(const std::string& name) {
  return absl::StrCat(std::string(40, '0'), " ", std::string(40, 'A'), " ",
                      name);
}

TEST(PushReader, ReadsUpdatesAndAnswersInTheClientsFormat) {
  const std::string stream =
      GitPacket("shallow " + std::string(40, 'b')) +
      GitPacket(Creation("refs/heads/x") + '\0' + " side-band-64k") + "0000";
  PushReader push;
  EXPECT_FALSE(*push.Read(stream.substr(0, stream.size() - 1)));
  ASSERT_TRUE(*push.Read(stream));
  ASSERT_EQ(push.updates().size(), 1);
  EXPECT_EQ(push.updates()[0].old_id, "");
  EXPECT_EQ(push.updates()[0].new_id, std::string(40, 'a'));
  EXPECT_EQ(push.Rejection({"no"}),
            "002e\1"
            "000eunpack ok\n0017ng refs/heads/x no\n0000"
            "0000");
}

TEST(PushReader, FindsTheUpdatesOfASignedPush) {
  const std::string start = GitPacket("push-cert") + GitPacket("\n");
  PushReader push;
  ASSERT_TRUE(*push.Read(start + GitPacket(Creation("refs/tags/v1\n")) +
                         GitPacket("push-cert-end\n") + "0000"));
  EXPECT_EQ(push.updates().size(), 1);
  // Git would join these two into one update.
  EXPECT_FALSE(PushReader()
                   .Read(start + GitPacket("0") +
                         GitPacket(Creation("refs/tags/v1\n").substr(1)))
                   .ok());
}

TEST(PushReader, RefusesWhatItDoesNotUnderstand) {
  for (const std::string& stream :
       {std::string("0001"), std::string("+005x"), GitPacket("hello"),
        GitPacket(Creation("HEAD")), GitPacket(Creation("refs/heads//main")),
        GitPacket(Creation("refs/heads/x/../main")),
        GitPacket(Creation("refs/heads/x\n") + Creation("refs/tags/v1"))}) {
    EXPECT_FALSE(PushReader().Read(stream).ok()) << stream;
  }
}

TEST(PushReader, FindsTheDefaultBranchInAnAdvertisement) {
  const auto first = [](const std::string& name, const std::string& offers) {
    return DefaultBranchIn(GitPacket("# service=git-upload-pack\n") + "0000" +
                           GitPacket("1234 " + name + '\0' + offers));
  };
  EXPECT_EQ(first("HEAD", "a symref=HEAD:refs/heads/trunk\n"),
            "refs/heads/trunk");
  EXPECT_EQ(first("HEAD", "a\n"), kUnknownDefaultBranch);
  EXPECT_EQ(first("refs/heads/x", "a\n"), kNoDefaultBranch);
  EXPECT_EQ(DefaultBranchIn("00"), std::nullopt);
}

TEST(SshArguments, AreThoseOfGitAndGitLfs) {
  const auto parts = [](const Fields& arguments) -> std::string {
    const std::optional<GitSshCall> call = ParseSshArguments(arguments);
    if (!call) return "none";
    return absl::StrCat(call->destination, "|", call->port, "|", call->command,
                        "|", call->path, "|", call->operation);
  };
  EXPECT_EQ(parts({"-o", "X=y", "-p", "2", "git@h", "git-upload-pack '/a b'"}),
            "git@h|2|git-upload-pack|/a b|");
  EXPECT_EQ(parts({"-oX=y", "--", "h", "git-lfs-authenticate r upload"}),
            "h||git-lfs-authenticate|r|upload");
  EXPECT_EQ(parts({"-p", "2", "h"}), "none");
}

std::string SignRequest(const std::string& data) {
  return "\x0d" + EncodeStrings({"key", data});
}

TEST(SshAgentFilter, SignsOnlyForGit) {
  FakeSupervisor supervisor;
  SshAgentFilter filter(supervisor);
  EXPECT_TRUE(filter.Admits("\x0b"));
  EXPECT_TRUE(filter.Admits(SignRequest("SSHSIG" + EncodeStrings({"git"}))));
  EXPECT_FALSE(filter.Admits(SignRequest("SSHSIG" + EncodeStrings({"file"}))));
  EXPECT_FALSE(filter.Admits(SignRequest("a certificate")));
  for (char type = 17; type <= 27; ++type) {
    EXPECT_FALSE(filter.Admits({&type, 1})) << int{type};
  }
}

TEST(SshAgentFilter, LogsInOnlyWithinASessionThatTheAgentHasVerified) {
  FakeSupervisor supervisor;
  SshAgentFilter filter(supervisor);
  const std::string bind = "\x1b" + EncodeStrings({"session-bind@openssh.com",
                                                   "host", "id", "proof"});
  const auto login = [&](const char* session) {
    return filter.Admits(SignRequest(EncodeStrings({session}) + "\x32" +
                                     EncodeStrings({"git"})));
  };
  EXPECT_FALSE(filter.Admits(bind + '\1'));  // For forwarding.
  ASSERT_TRUE(filter.Admits(bind + '\0'));
  filter.NoteReply("\5");
  EXPECT_FALSE(login("id"));
  ASSERT_TRUE(filter.Admits(bind + '\0'));
  filter.NoteReply("\6");
  EXPECT_FALSE(login("another"));
  EXPECT_TRUE(login("id"));
  EXPECT_THAT(supervisor.asked[Kind::kLogin],
              ElementsAre(Fields{"host", "git"}));
}

TEST(GpgAgentFilter, Signs) {
  FakeSupervisor supervisor;
  EXPECT_TRUE(AdmitsGpgCommand(supervisor, "PKSIGN"));
  EXPECT_EQ(supervisor.asked[Kind::kSign].size(), 1);
  for (const std::string& line :
       {std::string("PKDECRYPT"), std::string("pkdecrypt"),
        std::string("EXPORT_KEY A"),
        "NOP " + std::string(998, ' ') + "PKDECRYPT"}) {
    EXPECT_FALSE(AdmitsGpgCommand(supervisor, line));
  }
}

TEST(TrustStore, TakesEachCertificateOnceAndNoKey) {
  const std::string pem = ToPem({"one", std::string(100, '2')});
  EXPECT_THAT(
      CertificatesIn("# a comment\r\n-----BEGIN PRIVATE KEY-----\nAAAA\n"
                     "-----END PRIVATE KEY-----\n" +
                     pem + pem),
      ElementsAre("one", std::string(100, '2')));
}

}  // namespace
}  // namespace cordon::secrets
