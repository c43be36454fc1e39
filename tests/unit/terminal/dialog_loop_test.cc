#include "core/terminal/dialog_loop.h"

#include <atomic>
#include <future>
#include <optional>
#include <string>
#include <vector>

#include "absl/time/clock.h"
#include "core/terminal/pty.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/process.h"

namespace cordon {
namespace {

// The test plays the user at the master of a pty.
class ConversationTest : public ::testing::Test, public Dialog {
 protected:
  std::string Opening(int, int) override { return "?"; }
  std::optional<std::string> OnLine(absl::string_view line) override {
    lines_.emplace_back(line);
    return std::nullopt;
  }
  void OnCancel() override {}
  bool IsWanted() override {
    // The first poll is as early as a key can follow the question.
    if (polls_++ == 0) user_.Type("y\r");
    return true;
  }

  Pty user_ = Pty::Open(std::nullopt, {}).value();
  std::atomic<int> polls_ = 0;
  std::vector<std::string> lines_;
};

TEST_F(ConversationTest, EarlyKeysAndEscapeSequencesSpellNoAnswer) {
  UserTerminal terminal = UserTerminal::On(user_.command_fd());
  terminal.MakeRaw();
  const std::atomic<bool> stop = false;
  auto end = std::async(std::launch::async,
                        [&] { return RunDialog(terminal, *this, stop); });
  ASSERT_TRUE(test::Eventually([&] { return polls_ > 1; }));
  absl::SleepFor(absl::Milliseconds(550));
  user_.Type("\x1byx\x7f\rleft over");
  EXPECT_EQ(end.get(), DialogEnd::kOver);
  EXPECT_THAT(lines_, ::testing::ElementsAre("?y"));
  EXPECT_EQ(terminal.Read(), std::nullopt);
}

}  // namespace
}  // namespace cordon
