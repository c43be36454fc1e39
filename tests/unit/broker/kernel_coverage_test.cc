#include "core/broker/decode/kernel_coverage.h"

#include <fcntl.h>
#include <sys/syscall.h>

#include <array>
#include <cstdint>

#include "gtest/gtest.h"
#include "tests/support/own_call.h"

namespace cordon {
namespace {

TEST(MayContinue, OnlyWhereTheKernelWouldRefuseWhatIsSwappedIn) {
  constexpr Confinement kNative = {Backend::kNative, 6};
  constexpr Confinement kNewest = {Backend::kNative, 9};
  constexpr Confinement kOldest = {Backend::kNative, 2};
  constexpr Confinement kHiding = {Backend::kNative, 6, ReadTrap::kAll};
  constexpr Confinement kPortable = {Backend::kPortable, 9};
  constexpr Confinement kBubblewrap = {Backend::kBubblewrap, 0};
  const struct {
    int number;
    std::array<uint64_t, 6> arguments;
    Confinement safe;
    Confinement unsafe;
  } rows[] = {
      {SYS_openat, {0, 0, O_RDONLY}, kNative, kHiding},
      {SYS_openat, {0, 0, O_WRONLY}, kHiding, kBubblewrap},
      {SYS_openat, {0, 0, O_RDONLY | O_TRUNC}, kNative, kOldest},
      {SYS_openat, {0, 0, O_ACCMODE}, kNative, kOldest},
      {SYS_openat2, {}, kNative, kHiding},
      {SYS_unlinkat, {}, kOldest, kBubblewrap},
      {SYS_truncate, {}, kNative, kOldest},
      {SYS_connect, {}, kNewest, kNative},
      {SYS_connect, {}, kNewest, kPortable},
      {SYS_bind, {}, kNative, kPortable},
  };
  for (const auto& row : rows) {
    const test::OwnCall call(row.number, row.arguments);
    EXPECT_TRUE(MayContinue(row.safe, call)) << "row " << &row - rows;
    EXPECT_FALSE(MayContinue(row.unsafe, call)) << "row " << &row - rows;
  }
  for (const int number : {SYS_kill, SYS_umask, SYS_getpeername}) {
    EXPECT_TRUE(MayContinue(kPortable, test::OwnCall(number, {}))) << number;
  }
  for (const int number : {SYS_fchmodat, SYS_mount, SYS_socket}) {
    EXPECT_FALSE(MayContinue(kNewest, test::OwnCall(number, {}))) << number;
  }
}

}  // namespace
}  // namespace cordon
