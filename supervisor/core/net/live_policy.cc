#include "core/net/live_policy.h"

#include <string>

#include "core/policy/network/rules_source.h"

namespace cordon::net {

LivePolicy::LivePolicy(const NetworkRules& at_start, Approver& approver)
    : at_start_(at_start), approver_(approver) {}

std::shared_ptr<const NetworkPolicy> LivePolicy::Current() {
  const std::lock_guard lock(mutex_);
  if (at_start_.source != nullptr) {
    const auto changed = at_start_.source->Changed(at_start_);
    if (!changed.ok()) {
      approver_.Notify(std::string(changed.status().message()));
    } else if (changed->has_value()) {
      changed_ = *changed;
      policy_ = std::make_shared<NetworkPolicy>(*changed_);
    }
  }
  if (policy_ == nullptr) policy_ = std::make_shared<NetworkPolicy>(at_start_);
  return policy_;
}

NetworkRules LivePolicy::rules() {
  const std::lock_guard lock(mutex_);
  return changed_.value_or(at_start_);
}

}  // namespace cordon::net
