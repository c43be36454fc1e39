#include "modes/decide/decide.h"

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "config/run_mode.h"
#include "modes/decide/deciders.h"
#include "modes/excerpt.h"
#include "modes/reviewer/builtin_reviewer.h"
#include "modes/reviewer/model_reviewer.h"

namespace cordon::modes {

Ruling Denied(const Setting<std::string>& rule) {
  return {Decision::kDeny, Stage::kDenyRule,
          "it falls under the deny rule " + Excerpt(rule.value), rule.source};
}

Ruling MaybeDenied(absl::string_view doubt, const Setting<std::string>& rule) {
  return {Decision::kAsk, Stage::kDenyRule,
          absl::StrCat(doubt, ", so it may fall under the deny rule ",
                       Excerpt(rule.value)),
          rule.source};
}

Ruling Listed(const Setting<std::string>& entry) {
  return {Decision::kAllow, Stage::kAllowlist,
          "the allowlist has " + Excerpt(entry.value), entry.source};
}

Ruling Reviewed(Review review) {
  return {review.allows ? Decision::kAllow : Decision::kAsk, Stage::kReviewer,
          std::move(review.reason), std::move(review.source)};
}

Ruling DecideByMode(const Case& c, absl::string_view why,
                    absl::FunctionRef<Review()> builtin) {
  if (c.mode.mode == RunMode::kRunEverything) {
    return {Decision::kAllow, Stage::kMode, "the mode is run-everything",
            c.mode.source};
  }
  if (c.mode.mode == RunMode::kAllowlist) {
    return {Decision::kAsk, Stage::kMode, std::string(why), c.mode.source};
  }
  if (!c.has_model()) return Reviewed(builtin());
  const absl::StatusOr<Review> review = ReviewWithModel(
      c.rules, c.call, Placement::kOutside, c.circumstances.task);
  if (review.ok()) return Reviewed(*review);
  return Reviewed({false,
                   absl::StrCat("the reviewer gave no verdict: ",
                                review.status().message()),
                   c.rules.modes.reviewer.source});
}

Ruling Decide(const Rules& rules, const Call& call,
              const Circumstances& circumstances) {
  const Case c = {rules, call, circumstances, ModeInForce(rules.modes)};
  Ruling ruling = call.kind == CallKind::kShell ? DecideShell(c)
                  : call.kind == CallKind::kMcp ? DecideMcp(c)
                                                : DecideFetch(c);
  if (!c.mode.why.empty()) absl::StrAppend(&ruling.reason, "; ", c.mode.why);
  if (ruling.decision == Decision::kAllow ||
      ruling.decision == Decision::kSandbox) {
    const std::vector<std::string> unclear =
        WarnOfUnclearInstructions(rules.modes);
    if (!unclear.empty()) absl::StrAppend(&ruling.reason, "; ", unclear[0]);
  }
  return ruling;
}

std::optional<Ruling> DecideMcpAtOnce(Rules rules, const Call& call) {
  ReviewerProvider& provider = rules.modes.reviewer.value.provider;
  if (provider == ReviewerProvider::kBuiltin ||
      ModeInForce(rules.modes).mode != RunMode::kAutoReview) {
    return Decide(rules, call, {});
  }
  // The built-in reviewer is used only to skip the model, so the team need not
  // allow it.
  provider = ReviewerProvider::kBuiltin;
  rules.modes.allowed_models = {};
  Ruling ruling = Decide(rules, call, {});
  if (ruling.stage == Stage::kReviewer) return std::nullopt;
  return ruling;
}

}  // namespace cordon::modes
