#include "agents/hooks/tool_call.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "agents/hooks/patch.h"
#include "core/base/enum_names.h"
#include "core/base/text.h"
#include "modes/call.h"

namespace cordon::agents {
namespace {

// What a field of a tool's input names. policies/hooks/claude.yaml explains
// each.
enum class Role {
  kShell,
  kShellOrPatch,
  kWrite,
  kDelete,
  kRead,
  kReadGlob,
  kSearch,
  kPatch,
  kFetch,
  kFetchAll,
  kUnsupported
};
constexpr absl::string_view kRoleNames[] = {
    "shell",  "shell_or_patch", "write", "delete",    "read",       "read_glob",
    "search", "patch",          "fetch", "fetch_all", "unsupported"};

// Gemini CLI also takes a path as a mention or a URL.
std::string UnescapePath(absl::string_view path) {
  return PercentDecoded(
      absl::StripPrefix(absl::StripPrefix(path, "@"), "file://"));
}

// Every path that the agent might take `path` for.
void AddPath(ToolCall& call, Effect effect, const std::string& path) {
  call.intents.push_back({effect, path});
  std::string other = TrimUnicodeSpace(path);
  if (call.caller == Agent::kGemini) other = UnescapePath(other);
  if (other != path) call.intents.push_back({effect, other});
}

absl::Status AddUrlsIn(ToolCall& call, absl::string_view text) {
  for (absl::string_view word :
       absl::StrSplit(text, absl::ByAnyChar(" \t\r\n\v\f"))) {
    // Twice in one word, they may be parted by a space that is not ASCII.
    if (word.find("://") != word.rfind("://") &&
        !std::all_of(word.begin(), word.end(), absl::ascii_isascii)) {
      return absl::InvalidArgumentError("cannot tell the URLs apart");
    }
    if (absl::StrContains(word, "://")) {
      call.intents.push_back({Effect::kFetch, std::string(word)});
    }
  }
  return absl::OkStatus();
}

absl::Status AddText(ToolCall& call, Role role, const std::string& text) {
  switch (role) {
    case Role::kShellOrPatch:
      if (auto patch = ReadPatchCommand(text)) {
        call.intents = *std::move(patch);
        break;
      }
      [[fallthrough]];
    case Role::kShell:
      call.intents.push_back({Effect::kShell, text});
      break;
    case Role::kWrite:
      AddPath(call, Effect::kWrite, text);
      break;
    case Role::kDelete:
      AddPath(call, Effect::kDelete, text);
      break;
    case Role::kRead:
    case Role::kSearch:
      AddPath(call, Effect::kRead, text);
      break;
    case Role::kReadGlob:
      AddPath(call, Effect::kReadGlob, text);
      break;
    case Role::kPatch: {
      ASSIGN_OR_RETURN(const std::vector<Intent> patch, ReadPatch(text));
      call.intents.insert(call.intents.end(), patch.begin(), patch.end());
      break;
    }
    case Role::kFetch:
      call.intents.push_back({Effect::kFetch, text});
      break;
    case Role::kFetchAll:
      return AddUrlsIn(call, text);
    case Role::kUnsupported:
      return absl::UnimplementedError("Cordon cannot confine this");
  }
  return absl::OkStatus();
}

// `inner`, if not empty, is the member of `value` that holds the text. Anything
// but a command may come as a list.
absl::Status AddField(ToolCall& call, Role role, JsonView value,
                      absl::string_view inner = "") {
  const bool is_command = role == Role::kShell || role == Role::kShellOrPatch;
  if (value.is_array() && !is_command && role != Role::kUnsupported) {
    for (const JsonChild& element : value.Children()) {
      RETURN_IF_ERROR(AddField(call, role, element.value, inner));
    }
    return absl::OkStatus();
  }
  if (!inner.empty()) value = value[inner];
  if (!value.is_string() && role != Role::kUnsupported) {
    return absl::InvalidArgumentError("expected text");
  }
  return AddText(call, role, value.String());
}

absl::Status AddBuiltinTool(ToolCall& call) {
  const BuiltinNode& facts = HookFacts(call.caller);
  const BuiltinNode& listed = facts["tools"][call.tool];
  bool satisfied = listed.size() == 0;
  for (const BuiltinNode& field :
       listed.key().empty() ? facts["other"] : listed) {
    const Role role =
        EnumNamed<Role>(kRoleNames, field.text()).value_or(Role::kUnsupported);
    const std::pair<absl::string_view, absl::string_view> key =
        absl::StrSplit(field.key(), '.');
    // A free-form tool's input is the text itself.
    const JsonView value = role == Role::kPatch && call.input.is_string()
                               ? call.input
                               : call.input[key.first];
    satisfied |= role == Role::kSearch;
    if (!value.exists() || value.is_null()) continue;
    satisfied = true;
    RETURN_IF_ERROR(
        Annotate(AddField(call, role, value, key.second),
                 absl::StrCat("`", field.key(), "` of ", call.tool)));
    if (call.input.is_string()) break;
  }
  return satisfied ? absl::OkStatus()
                   : absl::InvalidArgumentError(absl::StrCat(
                         call.tool, " has no `", listed.begin()->key(), "`"));
}

absl::Status AddMcpTool(ToolCall& call, absl::string_view server,
                        absl::string_view tool) {
  if (tool.empty()) return absl::InvalidArgumentError("no MCP tool is named");
  call.intents.push_back(
      {Effect::kMcp,
       absl::StrCat(server.empty() ? modes::kUnnamedServer
                                   : absl::StrReplaceAll(server, {{":", "_"}}),
                    ":", tool)});
  return absl::OkStatus();
}

absl::Status AddTool(ToolCall& call, Agent installed_for, JsonView root) {
  const std::string& tool = call.tool;
  if (tool.empty()) return absl::InvalidArgumentError("no `tool_name`");
  if (const JsonView context = root["mcp_context"]; context.is_object()) {
    return AddMcpTool(call, context["server_name"].String(),
                      context["tool_name"].String());
  }
  absl::string_view rest = tool;
  if (absl::ConsumePrefix(&rest, "MCP:")) {
    // Cursor's own hooks get a second event, which names the server.
    return installed_for == Agent::kCursor ? absl::OkStatus()
                                           : AddMcpTool(call, "", rest);
  }
  const BuiltinNode& facts = HookFacts(call.caller);
  const absl::string_view separator = facts["mcp_separator"].text();
  // Without a prefix, any name that is not listed and has two parts is one.
  if (!separator.empty() && facts["tools"][tool].key().empty() &&
      absl::ConsumePrefix(&rest, facts["mcp_prefix"].text()) &&
      (rest != tool || absl::StrContains(rest, separator))) {
    const std::pair<absl::string_view, absl::string_view> halves =
        absl::StrSplit(rest, absl::MaxSplits(separator, 1));
    return AddMcpTool(call, halves.first, halves.second);
  }
  if (absl::StartsWith(tool, "browser_"))
    return AddMcpTool(call, "browser", tool);
  return AddBuiltinTool(call);
}

absl::Status AddEvent(ToolCall& call, Agent installed_for, JsonView root) {
  const std::string name = root["hook_event_name"].String();
  std::optional<HookEvent> event = EventNamed(call.caller, name);
  if (!event) event = EventNamed(installed_for, name);
  if (!event) {
    return absl::InvalidArgumentError(
        absl::StrCat("`", name, "` is no event of ", Name(call.caller),
                     " that Cordon knows"));
  }
  call.event = *event;
  switch (*event) {
    case HookEvent::kBeforeTool:
      return AddTool(call, installed_for, root);
    case HookEvent::kBeforeShell:
      return Annotate(AddField(call, Role::kShell, root["command"]),
                      "`command`");
    case HookEvent::kBeforeRead:
      return Annotate(AddField(call, Role::kRead, root["file_path"]),
                      "`file_path`");
    case HookEvent::kBeforeMcp:
      return AddMcpTool(call, root["mcp_server_name"].String(), call.tool);
    case HookEvent::kAfterTool:
      // A call that cannot be read was blocked, and has no record to close.
      AddTool(call, installed_for, root).IgnoreError();
      break;
    case HookEvent::kPrompt:
      call.prompt = root["prompt"].String();
      break;
  }
  return absl::OkStatus();
}

// A mode that is not known may be one in which nobody is asked.
PermissionMode ModeNamed(absl::string_view name) {
  const BuiltinNode& modes = HookFacts(Agent::kClaude)["permission_modes"];
  if (name.empty() || modes["asks"].Contains(name))
    return PermissionMode::kAsks;
  return modes["plans"].Contains(name) ? PermissionMode::kPlans
                                       : PermissionMode::kApproves;
}

}  // namespace

absl::StatusOr<ToolCall> ParseToolCall(Agent agent, absl::string_view json) {
  const absl::StatusOr<JsonView> parsed = JsonView::Parse(json);
  if (!parsed.ok()) {
    return absl::InvalidArgumentError(
        absl::StrCat("the hook's input, line ", parsed.status().message()));
  }
  const JsonView root = *parsed;
  ToolCall call = {
      .caller = agent == Agent::kClaude && root["cursor_version"].exists()
                    ? Agent::kCursor
                    : agent,
      .conversation = root["conversation_id"].String(),
      .directory = root["cwd"].String(),
      .mode = ModeNamed(root["permission_mode"].String()),
      .tool = root["tool_name"].String(),
      .id = root["tool_use_id"].String(),
      .input = root["tool_input"]};
  if (call.conversation.empty())
    call.conversation = root["session_id"].String();
  for (const JsonChild& folder : root["workspace_roots"].Children()) {
    call.roots.push_back(folder.value.String());
  }
  RETURN_IF_ERROR(AddEvent(call, agent, root));
  for (const Intent& intent : call.intents) {
    if (NeedsVerdict(call.event) && absl::StrContains(intent.target, '\0')) {
      return absl::InvalidArgumentError("the call holds a NUL character");
    }
  }
  return call;
}

}  // namespace cordon::agents
