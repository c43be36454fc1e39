#include "core/broker/decode/filter_rules.h"

#include <fcntl.h>
#include <sys/syscall.h>

#include "core/broker/decode/kernel_coverage.h"
#include "core/broker/decode/syscall_table.h"
#include "shim/wire.h"

namespace cordon {
namespace {

constexpr unsigned kTagArgument = 5;
constexpr ArgumentTest kReported =
    ArgumentTest::Masked(kTagArgument, UINT64_MAX, CORDON_TAG_REPORT);
constexpr ArgumentTest kDirect =
    ArgumentTest::Masked(kTagArgument, UINT64_MAX, CORDON_TAG_DIRECT);
constexpr ArgumentTest kNotDirect =
    ArgumentTest::IsNot(kTagArgument, CORDON_TAG_DIRECT);

class RuleWriter {
 public:
  explicit RuleWriter(const Confinement& confinement)
      : confinement_(confinement) {}

  std::vector<FilterRule> Write() && {
    for (const Syscall& row : SyscallTable()) WriteRow(row);
    if (!confinement_.has_listener()) {
      for (const int number : {SYS_connect, SYS_bind, SYS_listen}) {
        SendReportsToSocket(number);
      }
    }

    return std::move(rules_);
  }

 private:
  enum class Covered { kNo, kYes };
  static Covered CoveredIf(bool condition) {
    return condition ? Covered::kYes : Covered::kNo;
  }

  void WriteRow(const Syscall& row) {
    switch (row.trap) {
      case Trap::kOpen:
        return WriteOpen(row.number, 1);
      case Trap::kOpenAt:
        return WriteOpen(row.number, 2);
      case Trap::kOpenHow:
        if (confinement_.has_listener())
          return Answer(row, FilterRule::kNotify);
        return AnswerIf(!LandlockCoversAnyOpen(confinement_), row, ENOSYS);
      case Trap::kEntry:
      case Trap::kTruncation:
      case Trap::kAlways:
        return WriteChange(row);
      case Trap::kObserved:
        return AnswerIf(confinement_.has_listener(), row, FilterRule::kNotify);
      case Trap::kReadOnlyMounts:
        return AnswerIf(confinement_.backend == Backend::kBubblewrap, row,
                        FilterRule::kNotify);
      case Trap::kUnscopedSignals:
        return AnswerIf(!confinement_.covers_signals(), row,
                        FilterRule::kNotify);
      case Trap::kNoNamespaces:
        return AnswerIf(!confinement_.has_namespaces(), row,
                        FilterRule::kNotify);
      case Trap::kAbsent:
        return Answer(row, ENOSYS);
      case Trap::kAbsentWhereUnscoped:
        return AnswerIf(!confinement_.covers_signals(), row, ENOSYS);
      case Trap::kAbsentWithoutNamespaces:
        return AnswerIf(!confinement_.has_namespaces(), row, ENOSYS);
      case Trap::kNoOpWithoutNamespaces:
        return AnswerIf(!confinement_.has_namespaces(), row, 0);
    }
  }

  void WriteChange(const Syscall& row) {
    if (!row.when) SendReportsToSocket(row.number);
    if (row.when && !confinement_.has_listener()) return Answer(row, EPERM);
    Mediate(row.number, row.when,
            CoveredIf(LandlockCovers(confinement_, row.trap)));
  }

  void WriteOpen(int number, unsigned flags) {
    const auto covers = [this](int example) {
      return LandlockCoversOpen(confinement_, example);
    };
    // `example` is an open with those bits that asks for nothing more.
    const auto mediate = [&](uint64_t mask, uint64_t bits, int example) {
      Mediate(number, ArgumentTest::Masked(flags, mask | O_PATH, bits),
              CoveredIf(covers(example)));
    };
    SendReportsToSocket(number);
    // The shim also reports reads that Landlock refused.
    rules_.push_back({number, {kReported}});
    for (const int flag : {O_WRONLY, O_RDWR, O_CREAT, O_TRUNC}) {
      mediate(flag, flag, flag == O_RDWR ? flag : flag | O_WRONLY);
    }
    // Landlock judges these by the access mode, which here asks for too little.
    constexpr int kOnlyTruncates = O_TRUNC | O_DIRECTORY;  // Reads no file.
    if (!covers(kOnlyTruncates)) {
      mediate(O_ACCMODE | O_TRUNC, O_TRUNC, kOnlyTruncates);
    }
    if (!covers(O_ACCMODE)) mediate(O_ACCMODE, O_ACCMODE, O_ACCMODE);
    if (confinement_.read_trap == ReadTrap::kGaps) {
      mediate(O_ACCMODE | O_DIRECTORY, O_RDONLY, O_RDONLY);
    } else if (confinement_.read_trap == ReadTrap::kAll) {
      MediateEveryRead(number, flags);
    }
  }

  // The shim's direct try fails here, so that it reports the read. Only a
  // report can take the file from the descriptor socket.
  void MediateEveryRead(int number, unsigned flags) {
    const ArgumentTest reads =
        ArgumentTest::Masked(flags, O_ACCMODE | O_DIRECTORY | O_PATH, O_RDONLY);
    rules_.push_back({number, {reads, kDirect}, EACCES});
    rules_.push_back({number, {reads, kNotDirect}});
  }

  // Sends matching calls to the broker. One that Landlock covers may skip it;
  // one that it does not cover is refused if there is no broker to see it.
  void Mediate(int number, const std::optional<ArgumentTest>& when,
               Covered covered) {
    FilterRule rule = {number};
    if (when) rule.when.push_back(*when);
    if (covered == Covered::kYes) {
      rule.when.push_back(kNotDirect);
    } else if (!confinement_.has_listener()) {
      rule.when.push_back(ArgumentTest::IsNot(kTagArgument, CORDON_TAG_REPORT));
      rule.error = EPERM;
    }
    rules_.push_back(std::move(rule));
  }

  void SendReportsToSocket(int number) {
    if (confinement_.has_listener()) return;
    rules_.push_back({number, {kReported}, CORDON_ERRNO_USE_SOCKET});
  }

  void AnswerIf(bool condition, const Syscall& row, int error) {
    if (condition) Answer(row, error);
  }

  void Answer(const Syscall& row, int error) {
    rules_.push_back({row.number, {}, error});
    if (row.when) rules_.back().when.push_back(*row.when);
  }

  const Confinement& confinement_;
  std::vector<FilterRule> rules_;
};

}  // namespace

std::vector<FilterRule> TableFilterRules(const Confinement& confinement) {
  return RuleWriter(confinement).Write();
}

}  // namespace cordon
