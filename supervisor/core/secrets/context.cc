#include "core/secrets/context.h"

#include <unistd.h>

#include <utility>

#include "absl/strings/str_cat.h"
#include "core/policy/secrets/secret_value.h"

namespace cordon::secrets {

Context::Context(const Rules& rules, Approver& approver,
                 net::LivePolicy& network)
    : rules_(rules), approver_(approver), network_(network) {
  for (const Credential& credential : plan().credentials) {
    values_.emplace_back().text = credential.value;
  }
}

UserCommand Context::Command(std::string script,
                             std::vector<std::string> arguments) const {
  return {std::move(script), std::move(arguments), rules_.files.dirs.home,
          plan().trusted_path};
}

absl::StatusOr<std::string> Context::ValueOf(size_t credential,
                                             Waiter& waiter) {
  Value& value = values_[credential];
  const std::lock_guard lock(value.mutex);
  if (!value.text.empty()) return value.text;
  const Credential& planned = plan().credentials[credential];
  const absl::StatusOr<std::string> output =
      RunUserCommand(Command(planned.command), "", waiter);
  if (!output.ok()) {
    return Annotate(output.status(),
                    absl::StrCat("the command for ", planned.name, " failed"));
  }
  absl::StatusOr<std::string> text = CleanSecretValue(*output);
  if (!text.ok()) {
    return Annotate(text.status(),
                    absl::StrCat("the command for ", planned.name,
                                 " printed no usable value"));
  }
  value.text = *text;
  return text;
}

void Context::NoteHangUp(const std::string& host) {
  {
    const std::lock_guard lock(mutex_);
    hosts_.emplace(host, Seen::kOnlyHangUps);
  }
  if (isatty(STDERR_FILENO) != 0) ExplainHangUps();
}

void Context::NoteRequest(const std::string& host) {
  const std::lock_guard lock(mutex_);
  hosts_[host] = Seen::kRequests;
}

void Context::ExplainHangUps() {
  const std::lock_guard lock(mutex_);
  for (const auto& [host, seen] : hosts_) {
    if (seen != Seen::kOnlyHangUps) continue;
    approver_.NotifyOnce(absl::StrCat(
        "a client left ", host,
        " without a request; one that pins certificates, or has a trust store "
        "of its own, cannot reach a host with a secret"));
  }
}

}  // namespace cordon::secrets
