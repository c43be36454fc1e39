#include "modes/shell/shell_list.h"

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "core/base/path.h"
#include "core/policy/builtin.h"
#include "modes/excerpt.h"
#include "modes/reviewer/activity.h"
#include "modes/shell/shell_entry.h"
#include "modes/shell/wildcard.h"

namespace cordon::modes {
namespace {

absl::string_view UnsafeConstructIn(const Redirect& redirect) {
  if (IsHarmlessOutput(redirect) || redirect.kind == Redirect::Kind::kText) {
    return "";
  }
  if (redirect.kind == Redirect::Kind::kWrite) return "a redirection to a file";
  // Bash opens a connection for /dev/tcp/HOST/PORT.
  if (redirect.target.form >= Word::Form::kPattern ||
      absl::StartsWith(redirect.target.text, "/dev/tcp/") ||
      absl::StartsWith(redirect.target.text, "/dev/udp/")) {
    return "a redirection that may not be from a file";
  }
  return "";
}

absl::string_view UnsafeConstructIn(const SimpleCommand& command) {
  if (!command.assignments.empty()) return "a variable assignment";
  for (const Redirect& redirect : command.redirects) {
    if (const auto what = UnsafeConstructIn(redirect); !what.empty())
      return what;
  }
  if (command.words.empty()) return "";
  const Word& program = command.words[0];
  if (program.form >= Word::Form::kPattern ||
      (program.form == Word::Form::kLiteral &&
       absl::StartsWith(program.text, "~"))) {
    return "a computed program name";
  }
  // `printf -v PATH .` assigns, and `test -v 'a[$(id)]'` runs the subscript.
  const BuiltinNode& shell = BuiltinPolicies()["review_shell"];
  if (shell["take_variable_names"].Contains(program.text) &&
      absl::c_any_of(command.words, [](const Word& word) {
        return absl::StartsWith(word.text, "-v") ||
               (word.form == Word::Form::kComputed && !word.quoted) ||
               (absl::StrContains(word.text, '[') && word.text != "[");
      })) {
    return "a builtin that may take a variable's name";
  }
  return "";
}

bool IsPlainChangeOfDirectory(const SimpleCommand& command) {
  return command.words[0].text == "cd" && command.words.size() <= 3;
}

std::string ExcerptOf(const SimpleCommand& command) {
  std::string text = command.words[0].text;
  if (command.words.size() > 1)
    absl::StrAppend(&text, " ", command.words[1].text);
  return Excerpt(text);
}

}  // namespace

std::optional<std::string> FindSurprise(const Script& script) {
  if (!script.obstacle.empty()) return "it has " + script.obstacle;
  const BuiltinNode& shell = BuiltinPolicies()["review_shell"];
  for (const SimpleCommand& command : script.commands) {
    if (const auto what = UnsafeConstructIn(command); !what.empty()) {
      return absl::StrCat("it has ", what);
    }
    if (&command != &script.commands.back() && !command.words.empty() &&
        shell["change_the_shell"].Contains(command.words[0].text)) {
      return absl::StrCat("`", command.words[0].text,
                          "` can change what the commands after it mean");
    }
  }
  return std::nullopt;
}

Listing FindListing(const Script& script, const EntryList& allowlist,
                    IsInstalledProgram is_installed) {
  if (allowlist.empty()) return {nullptr, "the allowlist is empty"};
  if (auto surprise = FindSurprise(script)) return {nullptr, *surprise};

  std::vector<ShellEntry> entries;
  entries.reserve(allowlist.size());
  for (const auto& entry : allowlist) entries.emplace_back(entry.value);

  const Setting<std::string>* first = nullptr;
  bool moved = false;
  absl::flat_hash_set<std::string> installed;
  for (const SimpleCommand& command : script.commands) {
    if (command.words.empty()) continue;
    const std::string& program = command.words[0].text;
    const auto find = [&](absl::string_view name) {
      return absl::c_find_if(entries, [&](const ShellEntry& entry) {
        return entry.Lists(name, absl::MakeSpan(command.words).subspan(1));
      });
    };
    auto entry = find(program);
    bool by_name = !absl::StrContains(program, '/');
    if (entry == entries.end() && absl::StartsWith(program, "/")) {
      entry = find(Basename(program));
      by_name = true;
    }
    if (entry == entries.end()) {
      if (!IsPlainChangeOfDirectory(command)) {
        return {nullptr, ExcerptOf(command) + " is not on the allowlist"};
      }
    } else if (by_name && installed.insert(program).second &&
               !is_installed(program)) {
      return {nullptr, Excerpt(program) +
                           " is not the installed program of "
                           "that name"};
    } else if (!by_name && moved && program[0] != '/' && program[0] != '~') {
      return {nullptr, Excerpt(program) + " is another program after `cd`"};
    } else if (first == nullptr) {
      first = &allowlist[entry - entries.begin()];
    }
    moved |= ChangesDirectory(program);
  }
  return {first, first == nullptr ? "it has no listed command" : ""};
}

const Setting<std::string>* FindDenyRule(absl::string_view line,
                                         const Invocations& invocations,
                                         const EntryList& deny) {
  for (const Setting<std::string>& rule : deny) {
    const ShellEntry entry(rule.value);
    // A rule such as `curl * | sh` is no command, but must not go unheeded.
    const absl::string_view text = absl::StripAsciiWhitespace(rule.value);
    if (entry.valid()
            ? absl::c_any_of(invocations.list,
                             [&](const Invocation& invocation) {
                               return entry.Concerns(invocation);
                             })
            : !text.empty() &&
                  MatchesWildcard(absl::StrCat("*", text, "*"), line)) {
      return &rule;
    }
  }
  return nullptr;
}

const Setting<std::string>* FindDenyRuleInDoubt(const Invocations& invocations,
                                                const EntryList& deny) {
  if (deny.empty()) return nullptr;
  std::vector<Invocation> doubtful;
  for (const Invocation& invocation : invocations.list) {
    if (invocation.expanded.empty()) continue;
    // In `git -C "$dir" status`, the variable is no subcommand. Braces with a
    // comma make several words, of which only the first is the option's.
    const BuiltinNode& valued =
        (*DescribeCommand({invocation.program}).tool)["valued"];
    std::erase_if(doubtful.emplace_back(invocation).expanded, [&](size_t i) {
      return i > 0 && valued.Contains(invocation.arguments[i - 1]) &&
             !absl::StrContains(invocation.arguments[i], ',');
    });
  }
  for (const Setting<std::string>& rule : deny) {
    const ShellEntry entry(rule.value);
    for (const Invocation& invocation : doubtful) {
      if (entry.MayConcernExpanded(invocation)) return &rule;
    }
  }
  return nullptr;
}

}  // namespace cordon::modes
