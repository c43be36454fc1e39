#include "config/settings/keys.h"

#include <algorithm>
#include <cstdint>
#include <iterator>

#include "absl/strings/str_cat.h"
#include "config/settings/amounts.h"
#include "core/policy/rules.h"

namespace cordon::config {
namespace key_table {

using enum Arity;
using enum Effect;
using enum Scope;
using enum ValueType;

template <typename T>
constexpr Choice Of(absl::string_view name, T value) {
  return {name, static_cast<int>(value)};
}

constexpr Choice kModes[] = {Of("run-everything", RunMode::kRunEverything),
                             Of("auto-review", RunMode::kAutoReview),
                             Of("allowlist", RunMode::kAllowlist),
                             Of("run-in-sandbox", RunMode::kAllowlist),
                             Of("ask-every-time", RunMode::kAllowlist)};
constexpr Choice kBackends[] = {
    {"auto"}, {"native"}, {"portable"}, {"bubblewrap"}, {"shim"}};
constexpr Choice kBooleans[] = {Of("true", true), Of("false", false)};
constexpr Choice kOutcomes[] = {Of("allow", Outcome::kAllow),
                                Of("ask", Outcome::kAsk),
                                Of("deny", Outcome::kDeny)};
constexpr Choice kDeletions[] = {
    Of("allow", Deletions::kAllow), Of("ask-unsaved", Deletions::kAskUnsaved),
    Of("ask", Deletions::kAsk), Of("deny", Deletions::kDeny)};
constexpr Choice kPushModes[] = {
    Of("allow", PushMode::kAllow), Of("branches", PushMode::kBranches),
    Of("ask", PushMode::kAsk), Of("deny", PushMode::kDeny)};
constexpr Choice kAccess[] = {Of("read-write", Writability::kReadWrite),
                              Of("read-only", Writability::kReadOnly)};
constexpr Choice kTempDirs[] = {Of("shared", TempDirs::kShared),
                                Of("private", TempDirs::kPrivate),
                                Of("read-only", TempDirs::kReadOnly)};
constexpr Choice kBoundaries[] = {Of("system", ReadBoundary::kSystem),
                                  Of("workspace", ReadBoundary::kWorkspace)};
constexpr Choice kNetworkModes[] = {
    Of("all", NetworkMode::kAll), Of("defaults", NetworkMode::kDefaults),
    Of("allowlist", NetworkMode::kAllowlist), Of("none", NetworkMode::kNone)};
constexpr Choice kProviders[] = {Of("builtin", ReviewerProvider::kBuiltin),
                                 Of("anthropic", ReviewerProvider::kAnthropic),
                                 Of("openai", ReviewerProvider::kOpenAi)};
constexpr Choice kCursorTypes[] = {
    {"insecure_none"}, {"workspace_readwrite"}, {"workspace_readonly"}};

// clang-format off
constexpr KeyInfo kKeys[] = {
  {Key::kMode, "mode", kOne, kChoice, kRanked,
   "When an agent's call runs without a question.", kModes},
  {Key::kBackend, "backend", kOne, kChoice, kWidens,
   "How commands are confined.", kBackends},
  {Key::kSandbox, "sandbox", kOne, kChoice, kRanked,
   "Whether allowlist mode confines an unlisted command instead of asking.",
   kBooleans},
  {Key::kSyslog, "syslog", kOne, kChoice, kWidens,
   "Whether events also go to the system log.", kBooleans},
  {Key::kUnattended, "unattended", kOne, kChoice, kRanked,
   "Never wait: a deletion in the workspace passes if it can be undone, and "
   "whatever else would ask is refused.", kBooleans},
  {Key::kDeletion, "protections.deletion", kOne, kChoice, kRanked,
   "Removing files that existed before the run.", kDeletions},
  {Key::kExternal, "protections.external", kOne, kChoice, kRanked,
   "Changing files outside the workspace.", kOutcomes},
  {Key::kBrowser, "protections.browser", kOne, kChoice, kRanked,
   "An agent's browser tools.", kOutcomes},
  {Key::kWorkspaceAccess, "files.workspace", kOne, kChoice, kRanked,
   "Whether the workspace can be changed.", kAccess},
  {Key::kTmp, "files.tmp", kOne, kChoice, kRanked,
   "What a command gets as its temporary directories.", kTempDirs},
  {Key::kReadBoundary, "files.read_boundary", kOne, kChoice, kRanked,
   "How much of the machine can be read.", kBoundaries},
  {Key::kWrite, "files.write", kList, kPath, kWidens,
   "Paths that can be changed as the workspace can."},
  {Key::kDelete, "files.delete", kList, kPath, kWidens,
   "Paths where existing files can be removed without a question."},
  {Key::kRead, "files.read", kList, kPath, kWidens,
   "Paths that can be read although they are hidden, hold credentials or lie "
   "beyond the read boundary."},
  {Key::kHide, "files.hide", kList, kPathOrPattern, kNarrows,
   "Paths and gitignore patterns that cannot be read or changed."},
  {Key::kProtect, "files.protect", kList, kPathOrPattern, kNarrows,
   "Paths and gitignore patterns where a change needs approval."},
  {Key::kDisposable, "files.disposable", kList, kText, kWidens,
   "Names of build directories whose contents can be removed without a "
   "question."},
  {Key::kDevices, "files.devices", kList, kPath, kWidens,
   "Devices that can be opened."},
  {Key::kNetworkMode, "network.mode", kOne, kChoice, kRanked,
   "Which hosts can be reached.", kNetworkModes},
  {Key::kNetworkAllow, "network.allow", kList, kDomain, kWidens,
   "Hosts that can be reached."},
  {Key::kNetworkDeny, "network.deny", kList, kDomain, kNarrows,
   "Hosts that are refused, whatever allows them."},
  {Key::kNetworkDisable, "network.disable", kList, kText, kNarrows,
   "Entries and groups of the built-in host list that are switched off."},
  {Key::kSockets, "network.sockets", kList, kPath, kWidens,
   "Unix sockets outside the run that can be reached."},
  {Key::kPassVariable, "environment.pass", kList, kText, kWidens,
   "Variables that are passed on although they look like secrets."},
  {Key::kHideVariable, "environment.hide", kList, kText, kNarrows,
   "Variables that are never passed on."},
  {Key::kBuildCache, "environment.build_cache", kOne, kChoice, kRanked,
   "Whether package managers get Cordon's build cache.", kBooleans},
  {Key::kSecret, "secrets.use", kList, ValueType::kSecret, kWidens,
   "Credentials that a run can use without seeing them.", {}, kNotProject},
  {Key::kPush, "secrets.push", kOne, kChoice, kRanked,
   "Which pushes made with a secret pass without a question.", kPushModes},
  {Key::kTimeout, "limits.timeout", kOne, kDuration, kLimit,
   "How long a run may last, such as 90s, 30m or 8h."},
  {Key::kMaxMemory, "limits.max_memory", kOne, kSize, kLimit,
   "How much memory a run's processes may use together, such as 4G."},
  {Key::kMaxProcesses, "limits.max_processes", kOne, kCount, kLimit,
   "How many processes a run may have at once."},
  {Key::kAllowShell, "allowlist.shell", kList, kText, kWidens,
   "Commands that run without a question, free of network and read limits."},
  {Key::kAllowMcp, "allowlist.mcp", kList, kText, kWidens,
   "MCP tools that run without a question."},
  {Key::kAllowFetch, "allowlist.fetch", kList, kText, kWidens,
   "Hosts that an agent's fetch tool reaches without a question."},
  {Key::kDenyShell, "denylist.shell", kList, kText, kNarrows,
   "Commands that are refused in every mode."},
  {Key::kDenyMcp, "denylist.mcp", kList, kText, kNarrows,
   "MCP tools that are refused in every mode."},
  {Key::kDenyFetch, "denylist.fetch", kList, kText, kNarrows,
   "Hosts that an agent's fetch tool is refused in every mode."},
  {Key::kAllowInstructions, "instructions.allow", kList, kText, kWidens,
   "What the reviewer should let through, in plain language."},
  {Key::kBlockInstructions, "instructions.block", kList, kText, kNarrows,
   "What the reviewer should stop, in plain language."},
  {Key::kReviewerProvider, "reviewer.provider", kOne, kChoice, kWidens,
   "Who reviews calls in auto-review mode.", kProviders},
  {Key::kReviewerModel, "reviewer.model", kOne, kText, kWidens,
   "The model that reviews calls."},
  {Key::kReviewerUrl, "reviewer.base_url", kOne, kText, kWidens,
   "Where calls under review, and the API key, are sent."},
  {Key::kReviewerKeyVariable, "reviewer.api_key_env", kOne, kText, kWidens,
   "The variable whose value is sent to the reviewer as its API key."},
  {Key::kReviewerTimeout, "reviewer.timeout_seconds", kOne, kSeconds, kWidens,
   "How long the reviewer may take."},
  {Key::kAllowedModes, "allowed_modes", kList, kChoice, kNarrows,
   "The only modes that users can choose.", kModes, kTeamOnly},
  {Key::kAllowedModels, "allowed_models", kList, kText, kNarrows,
   "The only models that can review calls.", {}, kTeamOnly},

  {Key::kHidePattern, "files.hide (pattern)", kList, kText, kNarrows,
   "Patterns that cannot be read or changed.", {}, kDerived},
  {Key::kProtectPattern, "files.protect (pattern)", kList, kText, kNarrows,
   "Patterns where a change needs approval.", {}, kDerived},
  {Key::kReadOnlyPattern, "read-only (pattern)", kList, kText, kNarrows,
   "Patterns that cannot be changed.", {}, kDerived},
  {Key::kReadable, "readable", kList, kPath, kWidens,
   "Paths that can be read beyond the read boundary.", {}, kDerived},
  {Key::kAgentState, "agent state", kList, kPath, kWidens,
   "Where the agent keeps its own state.", {}, kDerived},

  // Fields of sandbox.json with a merge rule of their own.
  {Key::kCursorType, "type", kOne, kChoice, kRanked,
   "insecure_none lets commands change any file and reach any host.",
   kCursorTypes, kDerived},
  {Key::kCursorWritePaths, "additionalReadwritePaths", kList, kPath, kWidens,
   "Paths that can be changed as the workspace can.", {}, kDerived},
  {Key::kCursorReadPaths, "additionalReadPaths", kList, kPath, kWidens,
   "Paths that can be read beyond the read boundary.", {}, kDerived},
  {Key::kCursorNoTmpWrite, "disableTmpWrite", kOne, kText, kNarrows,
   "Temporary directories cannot be changed.", {}, kDerived},
  {Key::kCursorDefaultAllow, "networkPolicy.default", kOne, kText, kWidens,
   "Every host that is not denied can be reached.", {}, kDerived},
  {Key::kCursorDefaultDeny, "networkPolicy.default", kOne, kText, kNarrows,
   "Only listed hosts can be reached.", {}, kDerived},
};
// clang-format on

constexpr bool IsInOrder() {
  int index = 0;
  for (const KeyInfo& info : kKeys) {
    if (static_cast<int>(info.key) != index++) return false;
  }
  return true;
}
static_assert(IsInOrder(), "InfoOf indexes the table by Key");

}  // namespace key_table

absl::Span<const KeyInfo> AllKeys() { return key_table::kKeys; }

const KeyInfo& InfoOf(Key key) { return AllKeys()[static_cast<size_t>(key)]; }

const KeyInfo* FindKey(absl::string_view name) {
  for (const KeyInfo& info : AllKeys()) {
    if (info.name == name && info.scope != Scope::kDerived) return &info;
  }
  return nullptr;
}

int RankOf(Key key, absl::string_view value) {
  const absl::Span<const Choice> choices = InfoOf(key).choices;
  return std::find_if(choices.begin(), choices.end(),
                      [value](const Choice& c) { return c.name == value; }) -
         choices.begin();
}

bool IsStricter(Key key, absl::string_view value, absl::string_view other) {
  const KeyInfo& info = InfoOf(key);
  if (info.effect == Effect::kLimit) {
    const auto amount = [&info](absl::string_view text) {
      const uint64_t parsed = ParseAmount(info.type, text).value_or(kUnlimited);
      return parsed == kUnlimited ? UINT64_MAX : parsed;
    };
    return amount(value) < amount(other);
  }
  return info.effect == Effect::kRanked &&
         RankOf(key, value) > RankOf(key, other);
}

const Statement* FindStatement(const Statements& statements, Key key) {
  const auto found =
      std::find_if(statements.rbegin(), statements.rend(),
                   [key](const Statement& s) { return s.key == key; });
  return found == statements.rend() ? nullptr : &*found;
}

std::string Describe(const Statement& statement) {
  return absl::StrCat(InfoOf(statement.key).name, ": ", statement.value);
}

}  // namespace cordon::config
