// The inside of Decide: one function for each kind of call.

#ifndef CORDON_MODES_DECIDE_DECIDERS_H_
#define CORDON_MODES_DECIDE_DECIDERS_H_

#include <string>

#include "absl/functional/function_ref.h"
#include "config/run_mode.h"
#include "core/policy/rules.h"
#include "modes/call.h"
#include "modes/decide/decide.h"
#include "modes/reviewer/review.h"

namespace cordon::modes {

struct Case {
  const Rules& rules;
  const Call& call;
  const Circumstances& circumstances;
  EffectiveMode mode;

  bool has_model() const {
    return rules.modes.reviewer.value.provider != ReviewerProvider::kBuiltin;
  }
};

Ruling DecideShell(const Case& c);
Ruling DecideMcp(const Case& c);
Ruling DecideFetch(const Case& c);

Ruling Denied(const Setting<std::string>& rule);
Ruling MaybeDenied(absl::string_view doubt, const Setting<std::string>& rule);
Ruling Listed(const Setting<std::string>& entry);
Ruling Reviewed(Review review);

// For a call that is not listed and would not run in the sandbox. `why` says
// so; `builtin` is the built-in reviewer's answer.
Ruling DecideByMode(const Case& c, absl::string_view why,
                    absl::FunctionRef<Review()> builtin);

}  // namespace cordon::modes

#endif  // CORDON_MODES_DECIDE_DECIDERS_H_
