#include "core/approval/pending_requests.h"

#include <atomic>
#include <future>
#include <optional>
#include <string>

#include "core/approval/coverage.h"
#include "core/approval/scopes.h"
#include "gtest/gtest.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"

namespace cordon {
namespace {

Request Asking(pid_t pid, Op op, const std::string& target,
               const std::string& extent = "") {
  return {.action = {.pid = pid, .op = op, .target = target},
          .verdict = {Outcome::kAsk, "rule"},
          .impact = [extent] { return Impact{.extent = extent}; }};
}

TEST(CoverageTest, ReachesNoFurtherThanTheQuestion) {
  const struct {
    Op asked;
    std::string target, extent;
    Action later;
    bool covered;
  } cases[] = {
      {Op::kCreate, "/a", "", {.op = Op::kWrite, .target = "/a"}, true},
      {Op::kCreate, "/a", "", {.op = Op::kCreate, .target = "/a/b"}, false},
      {Op::kDelete,
       "/d/x",
       "/d",
       {.op = Op::kDelete, .target = "/d/y/z"},
       true},
      {Op::kDelete, "/d/x", "/d", {.op = Op::kDelete, .target = "/dd"}, false},
      {Op::kDelete, "/d/x", "/d", {0, "", Op::kRename, "/d/y", "/d/z"}, true},
      {Op::kDelete, "/d/x", "/d", {0, "", Op::kRename, "/d/y", "/e"}, false},
      {Op::kRead, "/a", "", {.op = Op::kRead, .target = "/a"}, true},
      {Op::kRead, "/a", "", {.op = Op::kWrite, .target = "/a"}, false},
      {Op::kWrite, "/a", "", {.op = Op::kRead, .target = "/a"}, false},
      {Op::kConnect, "h:80", "h", {0, "", Op::kConnect, "h:443"}, true},
      {Op::kConnect, "h:80", "", {0, "", Op::kConnect, "h:443"}, false},
      {Op::kConnect, "h:80", "h", {0, "", Op::kConnect, "x.h:80"}, false},
      {Op::kConnect, "[::1]:1", "::1", {0, "", Op::kConnect, "[::1]:2"}, true},
      {Op::kConnect, "/s", "", {0, "", Op::kWrite, "/s"}, false},
      {Op::kShell, "/bin", "/bin", {0, "", Op::kShell, "/bin/rm"}, false},
      {Op::kMcp, "a:b", "", {0, "", Op::kShell, "a:b"}, false},
  };
  for (const auto& c : cases) {
    const Coverage coverage =
        Coverage::Of(Asking(0, c.asked, c.target), {.extent = c.extent});
    EXPECT_EQ(coverage.Covers(c.later, "rule"), c.covered) << c.later.target;
    EXPECT_FALSE(coverage.Covers(c.later, "another rule"));
  }
}

TEST(ScopesTest, AreOfferedOnlyWhereTheyStayNarrow) {
  const struct {
    Answer answer;
    Coverage asked;
    const char* covers;
  } cases[] = {
      {Answer::kFolder,
       {Op::kDelete, "deletion", "/h/w/d/a"},
       "/h/w/d and all below it"},
      {Answer::kFolder,
       {Op::kDelete, "deletion", "/h/w/d/e/a", "", "/h/w/d/e"},
       "/h/w/d and all below it"},
      {Answer::kFolder, {Op::kDelete, "deletion", "/h/w/a", "", "/h/w"}, ""},
      {Answer::kFolder, {Op::kCreate, "external", "/h/a"}, ""},
      {Answer::kFolder, {Op::kWrite, "protected", "/h/w/d/a"}, ""},
      {Answer::kFolder, {Op::kRead, "hidden", "/h/w/d/a"}, ""},
      {Answer::kCommand, {Op::kConnect, "unlisted-domain", "a.test:1"}, ""},
      {Answer::kSimilar,
       {Op::kDelete, "deletion", "/h/w/d/a.log"},
       "every *.log file in /h/w"},
      {Answer::kSimilar,
       {Op::kCreate, "external", "/h/o/a.log"},
       "every *.log file in /h/o"},
      {Answer::kSimilar, {Op::kDelete, "deletion", "/h/w/.env"}, ""},
      {Answer::kSimilar, {Op::kDelete, "deletion", "/h/w/core.42"}, ""},
  };
  for (const auto& [answer, asked, covers] : cases) {
    const auto wider = CoverageOfAnswer(answer, asked, "/h/w", "/h");
    EXPECT_EQ(wider ? wider->Describe() : "", covers) << asked.target;
  }
}

TEST(ScopesTest, SayWhenAnAnswerOutlastsTheRun) {
  EXPECT_EQ(DescribeKeys({}),
            "y once, r this run, a always in this project, n no");
  EXPECT_EQ(DescribeKeys({.task = "t"}),
            "y once, r this task (7 days), a always in this project, n no");
}

class PendingRequestsTest : public ::testing::Test, public Waiter {
 protected:
  void WillBlock() override {}
  bool StillWaiting() override {
    ++polls_;
    return waiting_;
  }

  std::future<std::optional<ApprovalResult>> Await(const Request& request) {
    return std::async(std::launch::async, [this, request] {
      return pending_requests_.Await(request, *this);
    });
  }

  std::string Nth(size_t count) {
    EXPECT_TRUE(test::Eventually(
        [&] { return pending_requests_.Pending().size() == count; }));
    return pending_requests_.Pending().at(count - 1).id;
  }

  void RaiseAndAnswer(const Request& request, Answer answer) {
    auto ruling = Await(request);
    ASSERT_TRUE(pending_requests_.Reply(Nth(1), answer).ok());
    EXPECT_EQ(ruling.get()->decider, Decider::kUser);
  }

  Outcome Recalled(const Request& request) {
    return pending_requests_.Recall(request)
        .value_or(ApprovalResult{Outcome::kAsk})
        .outcome;
  }

  test::ScratchDirectory scratch_;
  const UserDirs dirs_ = {.state = scratch_.path()};
  const RunInfo run_ = {.id = "run", .workspace = "/w"};
  std::atomic<bool> present_ = true;
  std::atomic<bool> waiting_ = true;
  std::atomic<int> polls_ = 0;
  PendingRequests pending_requests_ = {
      dirs_,
      run_,
      absl::Seconds(30),
      {[this] { return present_.load(); }, [](const Question&) {}}};
};

TEST_F(PendingRequestsTest, OnceIsForThatProcessAndThatExtent) {
  RaiseAndAnswer(Asking(1, Op::kDelete, "/d/a", "/d"), Answer::kOnce);
  EXPECT_EQ(Recalled(Asking(1, Op::kDelete, "/d/b")), Outcome::kAllow);
  EXPECT_EQ(Recalled(Asking(1, Op::kDelete, "/e")), Outcome::kAsk);
  EXPECT_EQ(Recalled(Asking(2, Op::kDelete, "/d/b")), Outcome::kAsk);
  Request after_exec = Asking(1, Op::kDelete, "/d/b");
  after_exec.action.exe = "/bin/other";
  EXPECT_EQ(Recalled(after_exec), Outcome::kAsk);
}

TEST_F(PendingRequestsTest, ANoEndsThatProcesssSweepButNotItsOtherHosts) {
  RaiseAndAnswer(Asking(1, Op::kDelete, "/a"), Answer::kNo);
  EXPECT_EQ(Recalled(Asking(1, Op::kDelete, "/b")), Outcome::kDeny);
  EXPECT_EQ(Recalled(Asking(2, Op::kDelete, "/a")), Outcome::kAsk);
  RaiseAndAnswer(Asking(3, Op::kConnect, "a:1"), Answer::kNo);
  EXPECT_EQ(Recalled(Asking(3, Op::kConnect, "a:1")), Outcome::kDeny);
  EXPECT_EQ(Recalled(Asking(3, Op::kConnect, "b:1")), Outcome::kAsk);
}

TEST_F(PendingRequestsTest, ProcessesShareAQuestionAboutAHost) {
  auto first = Await(Asking(1, Op::kConnect, "h:80", "h"));
  const std::string id = Nth(1);
  auto second = Await(Asking(2, Op::kConnect, "h:443", "h"));
  const int polls = polls_;
  ASSERT_TRUE(test::Eventually([&] { return polls_ > polls + 6; }));
  EXPECT_EQ(pending_requests_.Pending().size(), 1);
  ASSERT_TRUE(pending_requests_.Reply(id, Answer::kOnce).ok());
  EXPECT_EQ(second.get()->outcome, Outcome::kAllow);
  EXPECT_EQ(Recalled(Asking(3, Op::kConnect, "h:80")), Outcome::kAsk);
}

TEST_F(PendingRequestsTest, ToolCallsAreAskedOneByOneUntilAWiderYes) {
  const Request call = Asking(1, Op::kMcp, "server:tool");
  RaiseAndAnswer(call, Answer::kOnce);
  auto first = Await(call);
  auto second = Await(call);
  ASSERT_TRUE(pending_requests_.Reply(Nth(2), Answer::kRun).ok());
  EXPECT_EQ(first.get()->outcome, Outcome::kAllow);
  EXPECT_EQ(second.get()->outcome, Outcome::kAllow);
}

TEST_F(PendingRequestsTest, AStoredGrantDoesNotAnswerForTheTeam) {
  Request request = Asking(1, Op::kWrite, "/a");
  RaiseAndAnswer(request, Answer::kProject);
  request.action.pid = 2;
  EXPECT_EQ(Recalled(request), Outcome::kAllow);
  request.verdict.source.level = Level::kTeam;
  auto ruling = Await(request);
  EXPECT_TRUE(absl::IsPermissionDenied(
      pending_requests_.Reply(Nth(1), Answer::kProject)));
  EXPECT_TRUE(pending_requests_.Reply(Nth(1), Answer::kRun).ok());
}

TEST_F(PendingRequestsTest, AQuestionEndsWithItsWatchersOrItsCaller) {
  auto unattended = Await(Asking(1, Op::kWrite, "/a"));
  Nth(1);
  present_ = false;
  EXPECT_EQ(unattended.get()->how, "nobody could be asked");
  present_ = true;
  auto withdrawn = Await(Asking(1, Op::kWrite, "/a"));
  const std::string id = Nth(1);
  waiting_ = false;
  EXPECT_FALSE(withdrawn.get());
  EXPECT_TRUE(absl::IsNotFound(pending_requests_.Reply(id, Answer::kOnce)));
}

}  // namespace
}  // namespace cordon
