#include "core/run/environment/environment.h"

#include <string>
#include <vector>

#include "gmock/gmock.h"

namespace cordon {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::IsSupersetOf;
using ::testing::Not;
using ::testing::StartsWith;

class CommandVariables : public ::testing::Test {
 protected:
  std::vector<std::string> From(std::vector<const char*> inherited) {
    rules_.files.dirs.cache = "/cache";
    inherited.push_back(nullptr);
    return CommandEnvironment(inherited.data(), rules_, facts_);
  }

  Rules rules_;
  EnvironmentFacts facts_ = {{Backend::kNative, 4}, "/lib/shim.so"};
};

TEST_F(CommandVariables, CordonsOwnCannotBeInherited) {
  EXPECT_THAT(From({"CURSOR_SANDBOX=forged", "A=b=c", "LD_PRELOAD=/mine.so"}),
              IsSupersetOf({"CURSOR_SANDBOX=native",
                            "CURSOR_SANDBOX_LANDLOCK_STATUS=fully_enforced",
                            "A=b=c", "LD_PRELOAD=/mine.so:/lib/shim.so"}));
  EXPECT_THAT(From({"CORDON_RUN=forged"}), Not(Contains(HasSubstr("forged"))));
  facts_.confinement = {Backend::kBubblewrap, 0};
  EXPECT_THAT(From({}), Contains("CURSOR_SANDBOX_LANDLOCK_STATUS=bubblewrap"));
}

TEST_F(CommandVariables, AShimThatTheLoaderWouldSplitIsLeftOut) {
  facts_.shim = "/my programs/shim.so";
  EXPECT_THAT(From({}), Not(Contains(StartsWith("LD_PRELOAD="))));
}

TEST_F(CommandVariables, ProxiesAndSecretsAreWithheld) {
  const std::vector<const char*> inherited = {"Https_Proxy=gone",
                                              "GITHUB_TOKEN=gone", "EDITOR=vi"};
  EXPECT_THAT(From(inherited), Not(Contains(HasSubstr("gone"))));
  rules_.environment.pass = {{"GITHUB_TOKEN"}};
  rules_.environment.set = {{"EDITOR=ed"}, {"PAGER=cat"}};
  EXPECT_THAT(From(inherited),
              IsSupersetOf({"GITHUB_TOKEN=gone", "EDITOR=vi", "PAGER=cat"}));
}

TEST_F(CommandVariables, AnOptionJoinsTheUsersOwn) {
  rules_.tools.variables = {{"OPTS", "m", "-Drepo="}};
  EXPECT_THAT(From({"OPTS=-Xmx1g"}), Contains("OPTS=-Xmx1g -Drepo=/cache/m"));
}

TEST_F(CommandVariables, CachesMoveAndOutputStays) {
  rules_.tools.variables = {{"GOCACHE", "go-build"},
                            {"npm_config_cache", "npm"}};
  const std::vector<const char*> inherited = {
      "GOCACHE=/mine", "NPM_CONFIG_CACHE=/mine", "CARGO_TARGET_DIR=/target"};
  EXPECT_THAT(From(inherited), IsSupersetOf({"GOCACHE=/cache/go-build",
                                             "npm_config_cache=/cache/npm",
                                             "CARGO_TARGET_DIR=/target"}));
  EXPECT_THAT(From(inherited), Not(Contains(HasSubstr("/mine"))));
  rules_.environment.build_cache.value = false;
  EXPECT_THAT(From(inherited), Contains("GOCACHE=/mine"));
}

}  // namespace
}  // namespace cordon
