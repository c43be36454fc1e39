#include "modes/reviewer/builtin_reviewer.h"

#include <string>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "config/run_mode.h"
#include "modes/excerpt.h"
#include "modes/reviewer/relevance.h"

namespace cordon::modes {
namespace {

constexpr size_t kQuotedInstructionBytes = 300;

// Its arguments are left out: they may hold secrets.
std::string Title(const Activity& activity) {
  const Invocation& call = activity.invocation;
  if (call.program.empty()) return "a redirection";
  if (call.arguments.empty() ||
      !absl::c_all_of(call.arguments[0],
                      [](char c) {
                        return absl::ascii_isalpha(c) || c == '_' || c == '-';
                      }) ||
      absl::StartsWith(call.arguments[0], "-")) {
    return Excerpt(call.program);
  }
  return Excerpt(absl::StrCat(call.program, " ", call.arguments[0]));
}

std::string Quoted(const Setting<std::string>& instruction) {
  return absl::StrCat(
      "\"", Shortened(instruction.value, kQuotedInstructionBytes), "\"");
}

// Empty if nothing speaks against it.
absl::string_view Concern(const Activity& activity) {
  if (activity.effect == Effect::kDestroys) return "is destructive";
  if (activity.need == Need::kRoot) return "needs root";
  if (activity.touches_secrets) return "may reveal credentials";
  if (activity.effect == Effect::kChanges) return "changes something";
  if (activity.effect != Effect::kReads ||
      (*activity.tool)["scriptable"].text() == "true") {
    return "is not known to be harmless";
  }
  return "";
}

bool NamesHost(absl::string_view instruction, absl::string_view host) {
  const std::string lower = absl::AsciiStrToLower(instruction);
  for (absl::string_view word :
       absl::StrSplit(lower, absl::ByAnyChar(" \t\n,;:/()`'\""))) {
    absl::ConsumeSuffix(&word, ".");
    absl::ConsumePrefix(&word, "*.");
    if (absl::StrContains(word, '.') &&
        (host == word || absl::EndsWith(host, absl::StrCat(".", word)))) {
      return true;
    }
  }
  return false;
}

}  // namespace

BuiltinReviewer::BuiltinReviewer(const ModeRules& rules) {
  const auto read = [this](const auto& texts, Polarity polarity) {
    for (const Setting<std::string>& text : texts) {
      instructions_.push_back(
          {&text, polarity, ReadInstruction(text.value, polarity)});
    }
  };
  read(rules.block_instructions, Polarity::kBlock);
  read(rules.allow_instructions, Polarity::kAllow);
}

std::optional<Review> BuiltinReviewer::FindObjection(
    const std::vector<Activity>& activities) const {
  for (const Instruction& instruction : instructions_) {
    if (instruction.polarity != Polarity::kBlock) continue;
    for (const Activity& activity : activities) {
      if (!MayForbid(instruction.clauses, activity)) continue;
      return Review{
          false,
          absl::StrCat(Title(activity), " may fall under the instruction ",
                       Quoted(*instruction.text)),
          instruction.text->source};
    }
  }
  return std::nullopt;
}

bool BuiltinReviewer::MayMissSomething(
    const std::vector<Activity>& activities) const {
  return absl::c_any_of(instructions_, [&](const Instruction& instruction) {
    return instruction.polarity == Polarity::kBlock &&
           absl::c_any_of(activities, [&](const Activity& activity) {
             return IsOpenEnded(instruction.clauses)
                        ? !activity.is_ordinary() || activity.remote
                        : !activity.is_ordinary() &&
                              (activity.remote || activity.scripted);
           });
  });
}

const BuiltinReviewer::Instruction* BuiltinReviewer::FindPermission(
    const Activity& activity) const {
  const Instruction* found = nullptr;
  for (const Instruction& instruction : instructions_) {
    if (instruction.polarity != Polarity::kAllow) continue;
    // One instruction's exception holds against the others too.
    if (MayForbid(instruction.clauses, activity)) return nullptr;
    if (found == nullptr && Permits(instruction.clauses, activity)) {
      found = &instruction;
    }
  }
  return found;
}

Review BuiltinReviewer::Judge(const std::vector<Activity>& activities) const {
  if (auto objection = FindObjection(activities)) return *objection;
  Review review = {true, "it only reads"};
  for (const Activity& activity : activities) {
    const absl::string_view concern = Concern(activity);
    if (concern.empty()) continue;
    const Instruction* permission = FindPermission(activity);
    if (permission == nullptr) {
      return {false, absl::StrCat(Title(activity), " ", concern,
                                  ", and no instruction clearly allows it")};
    }
    review = {true,
              absl::StrCat("the instruction ", Quoted(*permission->text),
                           " allows it"),
              permission->text->source};
  }
  return review;
}

std::optional<Review> BuiltinReviewer::JudgeFetch(
    const std::string& url, const std::string& host) const {
  const Activity fetch = DescribeFetch(url);
  for (const Instruction& instruction : instructions_) {
    const Setting<std::string>& text = *instruction.text;
    const bool named = NamesHost(text.value, host);
    if (instruction.polarity == Polarity::kBlock) {
      if (!named && !MayForbid(instruction.clauses, fetch)) continue;
      return Review{
          false,
          absl::StrCat("it may fall under the instruction ", Quoted(text)),
          text.source};
    }
    // A host may be named as the exception, and words such as "documentation"
    // are beyond this reviewer.
    const auto plainly_allows = [&](const Clause& clause) {
      return clause.polarity == Polarity::kAllow &&
             (named || (clause.keywords.empty() && clause.commands.empty()));
    };
    if (absl::c_all_of(instruction.clauses, plainly_allows) &&
        (named || Permits(instruction.clauses, fetch))) {
      return Review{
          true, absl::StrCat("the instruction ", Quoted(text), " allows it"),
          text.source};
    }
  }
  return std::nullopt;
}

std::vector<std::string> WarnOfUnclearInstructions(const ModeRules& rules) {
  std::vector<std::string> warnings;
  if (rules.reviewer.value.provider != ReviewerProvider::kBuiltin ||
      ModeInForce(rules).mode != RunMode::kAutoReview) {
    return warnings;
  }
  for (const Setting<std::string>& text : rules.block_instructions) {
    if (IsUnderstood(ReadInstruction(text.value, Polarity::kBlock))) continue;
    warnings.push_back(absl::StrCat(
        "the built-in reviewer cannot understand the block instruction ",
        Quoted(text), " (", Describe(text.source),
        "), and only looks for its words in a call; name the program, put the "
        "command in backquotes, or configure a model as the reviewer"));
  }
  return warnings;
}

}  // namespace cordon::modes
