#include "core/confine/filter.h"

#include <linux/seccomp.h>
#include <seccomp.h>
#include <unistd.h>

#include <cstddef>
#include <memory>

#include "absl/strings/str_cat.h"
#include "core/base/fd.h"
#include "core/base/files.h"

namespace cordon {
namespace {

// Linux 7.2's last call, on every architecture that Cordon supports.
constexpr uint32_t kLastReviewedNumber = 471;
#if defined(__aarch64__)
// From here on 32-bit Arm has its private calls. One of them, set_tls, can be a
// program's first, and must be seen as foreign.
constexpr uint32_t kFirstForeignNumber = 0x0f0000;
#else
// From here on x86-64 has the x32 table, which counts as foreign.
constexpr uint32_t kFirstForeignNumber = kFirstX32Call;
#endif

// libseccomp has no rule for a range of numbers, so this goes before its
// program. A call from a newer kernel might change files in ways that nobody
// has looked at; programs expect ENOSYS of those and fall back.
constexpr sock_filter kRefuseUnreviewed[] = {
    BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
    BPF_JUMP(BPF_JMP | BPF_JGT | BPF_K, kLastReviewedNumber, 0, 2),
    BPF_JUMP(BPF_JMP | BPF_JGE | BPF_K, kFirstForeignNumber, 1, 0),
    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS),
};

absl::Status CheckSeccomp(int result, absl::string_view what) {
  return absl::ErrnoToStatus(-result, absl::StrCat("seccomp filter: ", what));
}

absl::Status AddRule(scmp_filter_ctx context, const FilterRule& rule) {
  std::vector<scmp_arg_cmp> tests;
  tests.reserve(rule.when.size());
  for (const ArgumentTest& test : rule.when) {
    tests.push_back(test.kind == ArgumentTest::Kind::kNotEqual
                        ? scmp_arg_cmp{test.index, SCMP_CMP_NE, test.value, 0}
                        : scmp_arg_cmp{test.index, SCMP_CMP_MASKED_EQ,
                                       test.mask, test.value});
  }
  const uint32_t action = rule.error == FilterRule::kNotify
                              ? SCMP_ACT_NOTIFY
                              : SCMP_ACT_ERRNO(rule.error);
  const int result = seccomp_rule_add_array(context, action, rule.number,
                                            tests.size(), tests.data());
  if (result == 0) return absl::OkStatus();
  return CheckSeccomp(result, absl::StrCat("call ", rule.number));
}

}  // namespace

absl::StatusOr<std::vector<sock_filter>> CompileFilter(
    const std::vector<FilterRule>& rules, const Confinement& confinement) {
  // Spares libseccomp its probes; installing the filter is the real test.
  constexpr unsigned kApiWithNotify = 6;
  seccomp_api_set(kApiWithNotify);
  const std::unique_ptr<void, decltype(&seccomp_release)> context(
      seccomp_init(SCMP_ACT_ALLOW), seccomp_release);
  if (context == nullptr) return CheckSeccomp(-ENOMEM, "start");
  // The supervisor ends a program of another architecture, and says why.
  RETURN_IF_ERROR(CheckSeccomp(
      seccomp_attr_set(
          context.get(), SCMP_FLTATR_ACT_BADARCH,
          confinement.has_listener() ? SCMP_ACT_NOTIFY : SCMP_ACT_KILL_PROCESS),
      "foreign calls"));
  // As a binary tree: the kernel runs it for each open, and once for every call
  // number when it is installed.
  constexpr uint32_t kBinaryTree = 2;
  RETURN_IF_ERROR(CheckSeccomp(
      seccomp_attr_set(context.get(), SCMP_FLTATR_CTL_OPTIMIZE, kBinaryTree),
      "layout"));
  for (const FilterRule& rule : rules) {
    if (confinement.has_listener() || rule.error != FilterRule::kNotify) {
      RETURN_IF_ERROR(AddRule(context.get(), rule));
    }
  }

  // Exported, because libseccomp 2.5 cannot ask for WAIT_KILLABLE_RECV.
  ASSIGN_OR_RETURN(const UniqueFd exported, MakeMemoryFile(""));
  RETURN_IF_ERROR(CheckSeccomp(
      seccomp_export_bpf(context.get(), exported.get()), "export"));
  const off_t size = lseek(exported.get(), 0, SEEK_CUR);
  std::vector<sock_filter> program(std::begin(kRefuseUnreviewed),
                                   std::end(kRefuseUnreviewed));
  program.resize(program.size() + size / sizeof(sock_filter));
  if (pread(exported.get(), program.data() + std::size(kRefuseUnreviewed), size,
            0) != size) {
    return ErrnoError("seccomp filter: read");
  }
  return program;
}

}  // namespace cordon
