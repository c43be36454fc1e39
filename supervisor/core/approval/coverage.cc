#include "core/approval/coverage.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "core/base/path.h"
#include "core/base/text.h"

namespace cordon {
namespace {

absl::string_view WithoutBrackets(absl::string_view host) {
  return absl::StripSuffix(absl::StripPrefix(host, "["), "]");
}

bool IsHostAndPort(absl::string_view address) {
  return !absl::StartsWith(address, "/") && !absl::StartsWith(address, "@");
}

bool Widens(absl::string_view extent, const Action& action) {
  switch (TargetKindOf(action.op)) {
    case TargetKind::kFile:
      // What can be deleted has nothing below it.
      return action.op != Op::kDelete || extent != action.target;
    case TargetKind::kAddress:
      return IsHostAndPort(action.target) && extent != action.target;
    case TargetKind::kCall:
      break;
  }
  return false;
}

}  // namespace

TargetKind TargetKindOf(Op op) {
  switch (op) {
    case Op::kCreate:
    case Op::kWrite:
    case Op::kDelete:
    case Op::kRename:
    case Op::kLink:
    case Op::kMetadata:
    case Op::kRead:
      return TargetKind::kFile;
    case Op::kConnect:
    case Op::kListen:
      return TargetKind::kAddress;
    default:
      return TargetKind::kCall;
  }
}

Coverage Coverage::Of(const Request& request, const Impact& impact) {
  const Action& action = request.action;
  Coverage coverage = {
      .op = action.op,
      .rule = request.verdict.rule,
      .target = action.target,
      .from = action.from,
      .extent = Widens(impact.extent, action) ? impact.extent : "",
      .others = impact.others};
  std::sort(coverage.others.begin(), coverage.others.end());
  return coverage;
}

bool Coverage::Covers(const Action& action, const RuleId& action_rule) const {
  const TargetKind kind = TargetKindOf(op);
  if (action_rule != rule || TargetKindOf(action.op) != kind) return false;
  // An approval to one change of a file covers the others, but not reading it.
  const bool both_change =
      kind == TargetKind::kFile && op != Op::kRead && action.op != Op::kRead;
  if (action.op != op && !both_change) return false;
  if (action.target == target && action.from == from) return true;
  if (kind == TargetKind::kFile) {
    // Either end of a rename may be the one that the rule guards.
    return CoversPath(action.target) &&
           (action.from.empty() || CoversPath(action.from));
  }
  const absl::string_view address = action.target;
  return !extent.empty() && IsHostAndPort(address) &&
         WithoutBrackets(address.substr(0, address.rfind(':'))) ==
             WithoutBrackets(extent);
}

bool Coverage::CoversPath(absl::string_view path) const {
  if (!extent.empty() && IsWithin(path, extent) &&
      absl::EndsWith(path, suffix)) {
    return true;
  }
  for (; path.size() > 1; path = Dirname(path)) {
    if (std::binary_search(others.begin(), others.end(), path)) return true;
  }
  return false;
}

std::string Coverage::Describe() const {
  if (!suffix.empty()) {
    return absl::StrCat("every *", suffix, " file in ", extent);
  }
  std::string text =
      extent.empty()
          ? DescribeTarget({.target = target, .from = from})
          : absl::StrCat(extent, TargetKindOf(op) == TargetKind::kFile
                                     ? " and all below it"
                                     : ", any port");
  constexpr size_t kMostNamed = 8;
  const absl::string_view folder = Dirname(extent.empty() ? target : extent);
  for (size_t i = 0; i < std::min(others.size(), kMostNamed); ++i) {
    const absl::string_view other = others[i];
    absl::StrAppend(&text, i == 0 ? "; also " : ", ",
                    Dirname(other) == folder ? Basename(other) : other);
  }
  if (others.size() > kMostNamed) {
    absl::StrAppend(&text, " and ",
                    Counted(others.size() - kMostNamed, "more path"));
  }
  return text;
}

}  // namespace cordon
