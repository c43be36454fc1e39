#include "modes/reviewer/model_reviewer.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "config/run_mode.h"
#include "core/base/text.h"
#include "core/base/user_dirs.h"
#include "core/policy/builtin.h"
#include "modes/reviewer/model_api.h"
#include "modes/reviewer/model_client.h"
#include "modes/reviewer/redact.h"
#include "modes/reviewer/verdict_cache.h"
#include "modes/shell/invocation.h"
#include "modes/shell/shell_script.h"

namespace cordon::modes {
namespace {

// A longer call is not cut: what matters could be in the part left out.
constexpr size_t kMaxReviewedBytes = 64 << 10;
constexpr int kMaxAttempts = 3;
constexpr absl::Duration kFirstBackoff = absl::Milliseconds(250);

absl::StatusOr<std::string> ReadKey(const ReviewerSettings& settings) {
  const std::string key(
      absl::StripAsciiWhitespace(GetEnv(settings.api_key_env.c_str())));
  // A local server needs none.
  if (key.empty() &&
      settings.base_url == WithDefaults({settings.provider}).base_url) {
    return absl::FailedPreconditionError(settings.api_key_env + " is not set");
  }
  if (!absl::c_all_of(key, absl::ascii_isgraph)) {
    return absl::FailedPreconditionError(settings.api_key_env +
                                         " does not hold a key");
  }
  return key;
}

std::string InstructionsOf(const ModeRules& rules) {
  std::string text;
  const auto add = [&](absl::string_view kind, const auto& instructions) {
    absl::StrAppend(&text, "\nThe developer's ", kind, " instructions:\n",
                    instructions.empty() ? "(none)\n" : "");
    // Quoted, since a project that nobody trusts may write block instructions.
    for (const Setting<std::string>& instruction : instructions) {
      text += "- ";
      AppendJsonString(text, instruction.value);
      text += "\n";
    }
  };
  add("allow", rules.allow_instructions);
  add("block", rules.block_instructions);
  return text;
}

std::vector<std::string> ProgramsIn(absl::string_view line) {
  Invocations invocations = FindInvocations(ParseShell(line));
  std::vector<std::string> programs;
  programs.reserve(invocations.list.size());
  for (Invocation& invocation : invocations.list) {
    programs.push_back(std::move(invocation.program));
  }
  return programs;
}

absl::StatusOr<std::string> CallAsData(
    const Rules& rules, const Call& call, Placement placement,
    const std::vector<std::string>& secrets) {
  if (call.text.size() + call.details.size() > kMaxReviewedBytes) {
    return absl::OutOfRangeError("the call is over 64 KiB");
  }
  const std::string text = Redact(call.text, secrets);
  if (call.kind == CallKind::kShell && text != call.text &&
      ProgramsIn(text) != ProgramsIn(call.text)) {
    return absl::FailedPreconditionError(
        "redacting its secrets would hide a command");
  }
  std::string data = absl::StrCat(
      R"({"sandboxed":)", placement == Placement::kSandbox ? "true" : "false");
  const auto add = [&](absl::string_view name, absl::string_view value) {
    if (value.empty()) return;
    absl::StrAppend(&data, ",\"", name, "\":");
    AppendJsonString(data, value);
  };
  add("project", rules.files.workspace);
  if (call.directory != rules.files.workspace) add("directory", call.directory);
  add("kind", Name(call.kind));
  add("call", text);
  add("details", Redact(call.details, secrets));
  return data + "}";
}

absl::StatusOr<Review> Exchange(const ReviewerSettings& settings,
                                const HttpRequest& request) {
  const absl::Time deadline =
      absl::Now() + absl::Seconds(settings.timeout_seconds);
  absl::Duration backoff = kFirstBackoff;
  for (int attempt = 1;; ++attempt, backoff *= 2) {
    ModelAnswer answer = AskModel(settings.provider, request, deadline);
    const absl::Duration pause = std::max(backoff, answer.retry_after);
    if (!absl::IsUnavailable(answer.review.status()) ||
        attempt == kMaxAttempts || absl::Now() + pause >= deadline) {
      return std::move(answer.review);
    }
    absl::SleepFor(pause);
  }
}

}  // namespace

absl::StatusOr<Review> ReviewWithModel(const Rules& rules, const Call& call,
                                       Placement placement,
                                       const std::string& task) {
  const ReviewerSettings settings = WithDefaults(rules.modes.reviewer.value);
  ASSIGN_OR_RETURN(const std::string key, ReadKey(settings));
  std::vector<std::string> secrets = SecretsInEnvironment();
  secrets.push_back(key);
  ASSIGN_OR_RETURN(const std::string data,
                   CallAsData(rules, call, placement, secrets));
  const CacheKey question = {
      task, Redact(absl::StrCat(settings.base_url, " ", settings.model)),
      InstructionsOf(rules.modes), data};

  std::optional<Review> review;
  if (!task.empty()) review = FindVerdict(rules.files.dirs, question);
  if (!review) {
    const Prompt prompt = {
        absl::StrCat(BuiltinPolicies()["review_models"]["prompt"].text(),
                     question.instructions),
        data};
    const auto answer =
        Exchange(settings, EncodeRequest(settings, key, prompt));
    if (!answer.ok()) {
      // A server's complaint may quote the key.
      return absl::Status(answer.status().code(),
                          Redact(answer.status().message(), secrets));
    }
    review = *answer;
    // A verdict that cannot be kept is only asked for again.
    StoreVerdict(rules.files.dirs, question, *review).IgnoreError();
  }
  return Review{review->allows,
                absl::StrCat(settings.model, " says: ", review->reason),
                rules.modes.reviewer.source};
}

}  // namespace cordon::modes
