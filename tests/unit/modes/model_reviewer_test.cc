#include <fcntl.h>
#include <sys/socket.h>

#include <array>
#include <cstdlib>
#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <string>
#include <utility>
#include <vector>

#include "core/base/files.h"
#include "core/base/packet.h"
#include "core/confine/helpers/helper_process.h"
#include "core/policy/network/network_policy.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "modes/decide/decide.h"
#include "modes/reviewer/client_protocol.h"
#include "modes/reviewer/connection_review.h"
#include "modes/reviewer/model_api.h"
#include "modes/reviewer/model_proxy.h"
#include "tests/support/model_server.h"
#include "tests/support/scratch.h"

namespace cordon::modes {
namespace {

using test::Completion;
using test::ModelReply;
using test::ModelSays;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::SizeIs;
using ::testing::StartsWith;

class ModelTest : public ::testing::Test {
 protected:
  void SetUp() override {
    rules_.files.dirs.state = state_.path();
    setenv("REVIEWER_TEST", "the-reviewers-key", 1);
  }

  void Script(std::vector<ModelReply> replies,
              ReviewerProvider provider = ReviewerProvider::kOpenAi) {
    server_ = std::make_unique<test::ModelServer>(std::move(replies));
    const char* suffix = provider == ReviewerProvider::kOpenAi ? "/v1/" : "";
    settings() = {provider, "", server_->url() + suffix, "REVIEWER_TEST"};
  }

  ReviewerSettings& settings() { return rules_.modes.reviewer.value; }

  Ruling Shell(const std::string& line, const std::string& task = "") {
    return Decide(rules_, {CallKind::kShell, line}, {task});
  }

  nlohmann::json Body() {
    const std::string request = server_->requests().at(0);
    return nlohmann::json::parse(request.substr(request.find("\r\n\r\n")));
  }

  test::ScratchDirectory state_;
  Rules rules_;
  std::unique_ptr<test::ModelServer> server_;
};

TEST_F(ModelTest, SpeaksToOpenAiAndKeepsTheCallApartFromTheInstructions) {
  Script({ModelSays("allow", "harmless")});
  rules_.modes.block_instructions = {{"Never touch invoices."}};
  const Ruling ruling =
      Shell("docker run -e DB_PASSWORD=hunter2 x the-reviewers-key '\"}'");
  EXPECT_EQ(ruling.decision, Decision::kAllow);
  EXPECT_EQ(ruling.reason, "gpt-5.4-mini says: harmless");
  EXPECT_THAT(server_->requests().at(0),
              AllOf(StartsWith("POST /v1/chat/completions "),
                    HasSubstr("Authorization: Bearer the-reviewers-key\r\n")));
  nlohmann::json body = Body();
  EXPECT_EQ(body["response_format"]["json_schema"]["strict"], true);
  EXPECT_THAT(
      body["messages"][0]["content"].get<std::string>(),
      AllOf(HasSubstr("Never touch invoices."), Not(HasSubstr("docker"))));
  EXPECT_EQ(nlohmann::json::parse(
                body["messages"][1]["content"].get<std::string>())["call"],
            "docker run -e DB_PASSWORD=[redacted] x [redacted] '\"}'");
}

TEST_F(ModelTest, SpeaksToAnthropic) {
  Script({{200, R"({"stop_reason":"end_turn","content":[{"type":"text",
                    "text":"{\"reason\":\"risky\",\"verdict\":\"block\"}"}]})"}},
         ReviewerProvider::kAnthropic);
  const Ruling ruling = Shell("sudo x");
  EXPECT_EQ(ruling.decision, Decision::kAsk);
  EXPECT_EQ(ruling.reason, "claude-haiku-4-5 says: risky");
  EXPECT_THAT(server_->requests().at(0),
              AllOf(StartsWith("POST /v1/messages "),
                    HasSubstr("x-api-key: the-reviewers-key\r\n"),
                    HasSubstr("anthropic-version: 2023-06-01\r\n")));
  EXPECT_EQ(Body()["output_config"]["format"]["type"], "json_schema");
  EXPECT_GE(Body()["max_tokens"], 4096);
}

TEST(ModelApi, OnlyAWholeVerdictCounts) {
  const std::string yes = R"({"reason":"r","verdict":"allow"})";
  const auto decode = [](const ModelReply& reply, ReviewerProvider provider) {
    return DecodeResponse(provider, {reply.status, reply.body});
  };
  for (const std::string& content :
       {yes, "```json\n" + yes + "\n```", "<think>no</think>\n" + yes}) {
    EXPECT_TRUE(decode(Completion(content), ReviewerProvider::kOpenAi).ok());
  }
  const std::string quoted = nlohmann::json(yes).dump();
  for (const ModelReply& reply : std::vector<ModelReply>{
           Completion("allow"),
           Completion("It says " + yes),
           Completion(R"({"verdict":"allow"})"),
           Completion(R"({"reason":"r","verdict":"Allow?"})"),
           {200, ""},
           {200, std::string(500000, '[') + std::string(500000, ']')},
           {200, R"({"choices":[],"content":7})"},
           {302, Completion(yes).body},
           {200,
            R"({"choices":[{"finish_reason":"length","message":{"content":)" +
                quoted + "}}]}"},
           {200, R"({"choices":[{"message":{"refusal":"no","content":)" +
                     quoted + "}}]}"},
           {200,
            R"({"stop_reason":"max_tokens","content":[{"type":"text","text":)" +
                quoted + "}]}"},
           {200,
            R"({"stop_reason":"refusal","content":[{"type":"text","text":)" +
                quoted + "}]}"}}) {
    EXPECT_FALSE(decode(reply, ReviewerProvider::kOpenAi).ok() ||
                 decode(reply, ReviewerProvider::kAnthropic).ok())
        << reply.body.substr(0, 80);
  }
}

// The value of `field` in /proc/PID/status.
std::string StatusOf(pid_t pid, const std::string& field) {
  const std::string status =
      ReadFile("/proc/" + std::to_string(pid) + "/status", 1 << 16)
          .value_or("");
  const size_t start = status.find('\t', status.find(field + ":")) + 1;
  return status.substr(start, status.find('\n', start) - start);
}

// tests/unit/net/helper_sandbox_test.cc shows what that filter refuses.
TEST(ModelClient, IsConfinedBeforeItReadsAnything) {
  const auto client = HelperProcess::Start({kModelClientProgram});
  ASSERT_EQ(client.status(), absl::OkStatus());
  const pid_t pid = (*client)->pid();
  EXPECT_EQ(StatusOf(pid, "NoNewPrivs"), "1");
  EXPECT_EQ(StatusOf(pid, "Seccomp"), "2");
  EXPECT_EQ(StatusOf(pid, "CapEff"), "0000000000000000");
}

TEST(ModelClient, ReachesNothingButTheConnectionThatItIsHanded) {
  test::ModelServer server({ModelSays("allow", "r")});
  const test::ScratchDirectory folder;
  ASSERT_TRUE(
      WriteFileAtomically(folder / "verdict", ModelSays("allow", "r").body)
          .ok());
  const auto ask = [](const std::string& url, const std::string& reply) {
    std::array<int, 2> ends = {};
    EXPECT_EQ(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()),
              0);
    const UniqueFd ours(ends[0]);
    const UniqueFd theirs(ends[1]);
    EXPECT_TRUE(WriteAll(ours.get(), reply).ok());
    shutdown(ours.get(), SHUT_WR);
    const auto client = HelperProcess::Start({kModelClientProgram});
    const auto job = MakeMemoryFile(EncodeModelJob({.request = {url}}));
    EXPECT_TRUE(
        SendMessage((*client)->channel(), "job", {theirs.get(), job->get()})
            .ok());
    return DecodeModelAnswer(ReceiveMessage((*client)->channel())->bytes)
        .review;
  };
  EXPECT_FALSE(ask(server.url(), "").ok());
  EXPECT_FALSE(ask(server.url(),
                   "HTTP/1.0 307 \r\nLocation: " + server.url() + "\r\n\r\n")
                   .ok());
  EXPECT_THAT(
      std::string(ask("file://" + folder / "verdict", "").status().message()),
      HasSubstr("read a file"));
  EXPECT_THAT(server.requests(), SizeIs(0));
  EXPECT_TRUE(ask(server.url(),
                  "HTTP/1.0 200 OK\r\n\r\n" + ModelSays("allow", "r").body)
                  .ok());
}

TEST(ModelClient, GivesNoVerdictIfItDies) {
  for (const char* answer : {"", "A", "A x y", "? 0 y"}) {
    EXPECT_FALSE(DecodeModelAnswer(answer).review.ok()) << answer;
  }
  EXPECT_TRUE(absl::IsUnavailable(DecodeModelAnswer("").review.status()));
}

TEST_F(ModelTest, GoesThroughTheUsersProxy) {
  Script({ModelSays("allow", "r")});
  settings().base_url = "http://model.test/v1";
  setenv("http_proxy", server_->url().insert(7, "me:pw@").c_str(), 1);
  const Ruling ruling = Shell("sudo x");
  unsetenv("http_proxy");
  ASSERT_EQ(ruling.decision, Decision::kAllow) << ruling.reason;
  EXPECT_THAT(server_->requests().at(0),
              AllOf(StartsWith("POST http://model.test/v1/chat/completions "),
                    HasSubstr("Proxy-Authorization: Basic bWU6cHc=\r\n")));
}

TEST(ModelProxy, IsChosenAsByCurl) {
  const auto chosen = [](std::map<std::string, std::string> variables,
                         const Destination& model = {"model.test", 80}) {
    const auto proxy = FindModelProxy(
        model, [&](const char* name) { return variables[name]; });
    return proxy.value() ? (*proxy)->url : "direct";
  };
  EXPECT_EQ(chosen({{"http_proxy", "p.test"}}), "http://p.test:1080");
  EXPECT_EQ(chosen({{"http_proxy", "https://p.test"}}), "https://p.test:443");
  EXPECT_EQ(chosen({{"ALL_PROXY", "socks5h://a:b@[::1]:9/"}}),
            "socks5h://a:b@[::1]:9");
  EXPECT_EQ(chosen({{"HTTP_PROXY", "p.test"}}), "direct");
  EXPECT_EQ(chosen({{"HTTPS_PROXY", "p.test:1"}}, {"model.test", 443}),
            "http://p.test:1");
  EXPECT_EQ(chosen({{"http_proxy", "p.test"}, {"no_proxy", ".test"}}),
            "direct");
  EXPECT_EQ(chosen({{"http_proxy", "p.test"}}, {"localhost", 80}), "direct");
}

TEST_F(ModelTest, RetriesOnlyWhatMayPass) {
  Script({{429}, {529}, ModelSays("allow", "r")});
  EXPECT_EQ(Shell("sudo x").decision, Decision::kAllow);
  for (const auto& [reply, requests] : std::vector<std::pair<ModelReply, int>>{
           {{503}, 3},
           {{429, "", "Retry-After: 60\r\n"}, 1},
           {{429, R"({"error":{"code":"insufficient_quota"}})"}, 1},
           {{401, R"({"error":{"message":"bad: the-reviewers-key"}})"}, 1}}) {
    Script({reply});
    const Ruling ruling = Shell("sudo x");
    EXPECT_EQ(ruling.decision, Decision::kAsk);
    EXPECT_THAT(ruling.reason, AllOf(HasSubstr(std::to_string(reply.status)),
                                     Not(HasSubstr("the-reviewers-key"))));
    EXPECT_THAT(server_->requests(), SizeIs(requests));
  }
}

TEST_F(ModelTest, SilenceIsNoYesAndStopsNothingThatTheSandboxCanRun) {
  rules_.modes.block_instructions = {{"Never touch invoices."}};
  Script({{0},
          Completion("hmm"),
          ModelSays("allow", "r"),
          ModelSays("block", "r")});
  settings().timeout_seconds = 1;
  EXPECT_THAT(Shell("sudo x").reason, HasSubstr("no answer in time"));
  settings().timeout_seconds = 30;
  EXPECT_EQ(Shell("make test").decision, Decision::kSandbox);
  EXPECT_THAT(server_->requests(), SizeIs(1));
  EXPECT_EQ(Shell("./bill.sh").decision, Decision::kSandbox);  // Junk.
  EXPECT_EQ(Shell("./bill.sh").decision, Decision::kSandbox);  // Allowed.
  EXPECT_EQ(Shell("./bill.sh").decision, Decision::kAsk);
}

TEST_F(ModelTest, IsNeverShownPartOfACall) {
  Script({ModelSays("allow", "r")});
  EXPECT_EQ(Shell("sudo a " + std::string(70000, 'x')).decision,
            Decision::kAsk);
  EXPECT_EQ(Shell("sudo a 'key=';b;''").decision, Decision::kAsk);
  EXPECT_EQ(Shell("sudo sh -c \"a 'key=';b;''\"").decision, Decision::kAsk);
  EXPECT_THAT(server_->requests(), SizeIs(0));
  EXPECT_EQ(Shell("sudo sh -c \"a key='b';c\"").decision, Decision::kAllow);
}

TEST_F(ModelTest, CannotAllowAFetchOfAPrivateAddress) {
  Script({ModelSays("allow", "r")});
  const auto decide = [this](const char* url) {
    return Decide(rules_, {CallKind::kFetch, url}, {}).decision;
  };
  EXPECT_EQ(decide("http://localhost:8080"), Decision::kAsk);
  EXPECT_EQ(decide("http://10.0.0.1"), Decision::kAsk);
  EXPECT_EQ(decide("http://a.test"), Decision::kAllow);
  EXPECT_THAT(server_->requests(), SizeIs(1));
}

TEST_F(ModelTest, VerdictsHoldForOneTaskAndOneSetOfInstructions) {
  Script({ModelSays("allow", "first"), ModelSays("block", "later")});
  EXPECT_THAT(Shell("sudo x", "t").reason, HasSubstr("first"));
  EXPECT_THAT(Shell("sudo x", "t").reason, HasSubstr("first"));
  EXPECT_THAT(Shell("sudo y", "t").reason, HasSubstr("later"));
  EXPECT_THAT(Shell("sudo x", "other").reason, HasSubstr("later"));
  rules_.modes.block_instructions = {{"No sudo."}};
  EXPECT_THAT(Shell("sudo x", "t").reason, HasSubstr("later"));
  EXPECT_THAT(*ListDirectory(AT_FDCWD, state_ / "reviews"), SizeIs(4));
}

// Keeps what it is given, and has nobody to ask.
class RecordingApprover : public Approver, public Waiter {
 public:
  Outcome TryDecide(const Request& request) override {
    last = request;
    return request.verdict.outcome == Outcome::kAllow ? Outcome::kAllow
                                                      : Outcome::kDeny;
  }
  Outcome Ask(const Request& request, Waiter& /*waiter*/) override {
    return TryDecide(request);
  }
  void Notify(const std::string& /*message*/) override {}
  void WillBlock() override {}
  bool StillWaiting() override { return true; }

  Request last;
};

TEST_F(ModelTest, SeesHeldConnectionsToUnlistedHostsOnly) {
  Script({ModelSays("allow", "a mirror"), ModelSays("block", "a paste site")});
  rules_.network.deny = {{"denied.test"}};
  auto owned = std::make_unique<RecordingApprover>();
  RecordingApprover& service = *owned;
  const RunInfo run;
  const auto approver = ReviewConnections(std::move(owned), rules_, run);
  const auto connect = [&](const std::string& host) {
    const Request request = {{.op = Op::kConnect, .target = host + ":443"},
                             NetworkPolicy(rules_.network).Judge({host, 443})};
    const Outcome outcome = approver->TryDecide(request);
    return outcome == Outcome::kAsk ? approver->Ask(request, service) : outcome;
  };
  for (const char* host : {"denied.test", "localhost", "10.0.0.1"}) {
    EXPECT_EQ(connect(host), Outcome::kDeny);
  }
  EXPECT_EQ(connect("mirror.test"), Outcome::kAllow);
  EXPECT_EQ(connect("mirror.test"), Outcome::kAllow);
  EXPECT_EQ(service.last.decider, Decider::kReviewer);
  EXPECT_EQ(connect("paste.test"), Outcome::kDeny);
  EXPECT_THAT(service.last.verdict.reason, HasSubstr("a paste site"));
  EXPECT_THAT(server_->requests(), SizeIs(2));
}

}  // namespace
}  // namespace cordon::modes
