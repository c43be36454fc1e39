#ifndef CORDON_CORE_APPROVAL_COVERAGE_H_
#define CORDON_CORE_APPROVAL_COVERAGE_H_

#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "core/approval/approver.h"

namespace cordon {

// What an action is done to.
enum class TargetKind {
  kFile,
  kAddress,  // A host or a socket.
  kCall,     // Anything else: a shell command, an MCP tool, a URL, a push.
};

TargetKind TargetKindOf(Op op);

// The requests that one answer decides. It never reaches beyond the rule that
// raised the question.
struct Coverage {
  Op op = Op::kSyscall;
  RuleId rule;
  // The action that was asked about.
  std::string target;
  std::string from;
  // A directory with all below it, or a host on any port. May be empty.
  std::string extent;
  // If set, only the files in `extent` whose names end so are covered.
  std::string suffix;
  // Further paths, each with all below it. Sorted.
  std::vector<std::string> others;

  static Coverage Of(const Request& request, const Impact& impact);

  bool Covers(const Action& action, const RuleId& action_rule) const;
  bool Covers(const Request& request) const {
    return Covers(request.action, request.verdict.rule);
  }

  // "/a/b and all below it", "example.com, any port". Not yet Printable.
  std::string Describe() const;

 private:
  bool CoversPath(absl::string_view path) const;
};

}  // namespace cordon

#endif  // CORDON_CORE_APPROVAL_COVERAGE_H_
