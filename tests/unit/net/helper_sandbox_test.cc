#include "core/confine/helpers/helper_sandbox.h"

#include <fcntl.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <functional>
#include <string>
#include <thread>
#include <vector>

#include "core/confine/helpers/helper_process.h"
#include "core/confine/landlock.h"
#include "core/net/socket/socket_address.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/scratch.h"

namespace cordon {
namespace {

// Returns a negative number and sets errno if it fails.
using Attempt = std::function<long()>;

// The errno of `attempt` in a child process that has run `prepare`, or 0.
int ErrorInChild(const std::function<bool()>& prepare, const Attempt& attempt) {
  const pid_t child = fork();
  if (child == 0) {
    const int error = prepare() ? Errno::Of(attempt()).value() : 255;
    // Not _exit, in which a sanitizer would look for leaks with ptrace.
    syscall(SYS_exit_group, error);
  }
  int status = 0;
  waitpid(child, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

// The parameter says whether Landlock is used.
class HelperSandbox : public ::testing::TestWithParam<bool> {
 protected:
  void SetUp() override {
    if (GetParam() && LandlockAbi() < 2) GTEST_SKIP() << "needs Landlock";
    for (const std::string& path : {secret_, offered_}) {
      ASSERT_TRUE(UniqueFd(creat(path.c_str(), 0600)).valid());
    }
  }

  int Confined(const Attempt& attempt,
               const std::vector<std::string>& readable = {}) const {
    const int abi = GetParam() ? LandlockAbi() : 0;
    return ErrorInChild([&] { return ConfineHelper(readable, abi).ok(); },
                        attempt);
  }

  void ExpectOnlyUnconfined(const char* what, const Attempt& attempt) const {
    EXPECT_EQ(Confined(attempt), EPERM) << what;
    EXPECT_EQ(Confined(attempt, {offered_}), EPERM) << what;
    EXPECT_EQ(ErrorInChild([] { return true; }, attempt), 0) << what;
  }

  static Attempt Opening(const std::string& path, int flags) {
    return [=] { return open(path.c_str(), flags, 0600); };
  }

  const test::ScratchDirectory folder_;
  const std::string secret_ = folder_.path() + "/secret";
  const std::string offered_ = folder_.path() + "/offered";
};

TEST_P(HelperSandbox, ChangesNoFile) {
  const std::string fresh = folder_.path() + "/fresh";
  const char* file = offered_.c_str();
  ExpectOnlyUnconfined("write", Opening(offered_, O_WRONLY));
  ExpectOnlyUnconfined("empty", Opening(offered_, O_RDONLY | O_TRUNC));
  ExpectOnlyUnconfined("create", Opening(fresh, O_RDONLY | O_CREAT));
  ExpectOnlyUnconfined("truncate", [&] { return truncate(file, 0); });
  ExpectOnlyUnconfined("chmod", [&] { return chmod(file, 0644); });
  ExpectOnlyUnconfined("rename", [&] { return rename(fresh.c_str(), file); });
  ExpectOnlyUnconfined("mkdir", [&] { return mkdir(fresh.c_str(), 0700); });
  ExpectOnlyUnconfined("unlink", [&] { return unlink(file); });
}

TEST_P(HelperSandbox, ReadsOnlyWhatItWasOffered) {
  EXPECT_EQ(Confined(Opening(secret_, O_RDONLY)), EPERM);
  EXPECT_EQ(Confined(Opening(secret_, O_RDONLY), {offered_}),
            GetParam() ? EACCES : EPERM);
  EXPECT_EQ(Confined(Opening(offered_, O_RDONLY), {offered_}),
            GetParam() ? 0 : EPERM);
}

TEST_P(HelperSandbox, ReachesNoNewPeer) {
  const UniqueFd server(socket(AF_UNIX, SOCK_STREAM, 0));
  const auto address = net::SocketAddress::Unix(folder_.path() + "/socket");
  ASSERT_EQ(bind(server.get(), address.get(), address.size()), 0);
  ASSERT_EQ(listen(server.get(), 1), 0);
  const UniqueFd handed(socket(AF_UNIX, SOCK_STREAM, 0));
  ExpectOnlyUnconfined("connect", [&] {
    return connect(handed.get(), address.get(), address.size());
  });
  ExpectOnlyUnconfined("socket",
                       [] { return socket(AF_INET, SOCK_STREAM, 0); });
  ExpectOnlyUnconfined("datagram pair", [] {
    int ends[2];
    return socketpair(AF_UNIX, SOCK_DGRAM, 0, ends);
  });
  EXPECT_EQ(Confined([&] { return send(handed.get(), "x", 1, MSG_FASTOPEN); }),
            EPERM);
  EXPECT_EQ(Confined([&] { return send(handed.get(), "x", 1, 0); }), 0);
}

TEST_P(HelperSandbox, TouchesNoOtherProcess) {
  const pid_t parent = getpid();
  ExpectOnlyUnconfined("signal", [&] { return kill(parent, 0); });
  ExpectOnlyUnconfined("exec", [] { return execl("/bin/true", "", nullptr); });
  ExpectOnlyUnconfined("fork", [] { return fork(); });
  ExpectOnlyUnconfined("trace", [] { return ptrace(PTRACE_TRACEME); });
  ExpectOnlyUnconfined("read memory", [&] {
    return process_vm_readv(parent, nullptr, 0, nullptr, 0, 0);
  });
}

TEST_P(HelperSandbox, StillHasThreadsAndPipes) {
  EXPECT_EQ(Confined([] {
              int ends[2];
              int result = -1;
              std::thread([&] { result = pipe2(ends, 0); }).join();
              return result;
            }),
            0);
}

INSTANTIATE_TEST_SUITE_P(Landlock, HelperSandbox, ::testing::Bool());

// A stub that keeps the protocol, and ends when it is sent a line.
HelperCommand ShellHelper(const std::string& first_message) {
  return {"/bin/sh", {"-c", "printf '" + first_message + "' >&3; read x <&3"}};
}

TEST(HelperProcess, StartFailsWithTheHelpersReason) {
  const auto failure = [](const HelperCommand& command) {
    return std::string(HelperProcess::Start(command).status().message());
  };
  EXPECT_EQ(failure(ShellHelper(kHelperConfined)), "");
  EXPECT_EQ(failure(ShellHelper("no seccomp")),
            "cannot start /bin/sh: no seccomp");
  EXPECT_EQ(failure({"/bin/true"}), "cannot start /bin/true: it ended at once");
  EXPECT_THAT(failure({"no-such-helper"}), ::testing::HasSubstr("incomplete"));
}

TEST(HelperProcess, StartsAgainOnlyAfterItHasDied) {
  LazyHelper helper(ShellHelper(kHelperConfined));
  const std::shared_ptr<HelperProcess> first = helper.Get().value();
  EXPECT_EQ(helper.Get().value(), first);
  first->Kill();
  EXPECT_TRUE(first->has_ended());
  EXPECT_FALSE(helper.Get().value()->has_ended());
}

}  // namespace
}  // namespace cordon
