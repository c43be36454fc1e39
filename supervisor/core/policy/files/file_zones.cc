#include "core/policy/files/file_zones.h"

#include <algorithm>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "core/base/path.h"

namespace cordon {
namespace {

constexpr char kTeamDirectory[] = "/etc/cordon";

const Source* BuiltinSource() {
  static const Source* const source = new Source;
  return source;
}

}  // namespace

ZoneMap::ZoneMap(const FileRules& rules, const FileSurvey& survey)
    : rules_(rules), survey_(survey) {
  marks_.reserve(2 * (rules.agent_settings.size() + rules.credentials.size()));
  // Of two roots at one path the later wins. Home is a root so that it stays
  // external inside a temp dir.
  AddFreeRoots();
  MarkGuarded(rules.dirs.home).root = {Zone::kExternal, FileRuleId::kExternal};

  devices_ = FileLists()["devices"].Strings();
  for (const auto& device : rules.devices) devices_.push_back(device.value);
  for (const std::string& device : devices_) {
    Mark(device).root = {Zone::kDevice, FileRuleId::kDevice};
    Mark(device).readable = true;
  }

  const auto& access = rules.workspace_access;
  const Root workspace =
      access.value == Writability::kReadWrite
          ? Root{Zone::kWorkspace, FileRuleId::kWorkspace}
          : Root{Zone::kReadOnly, FileRuleId::kReadOnly, &access.source};
  AddWritable(rules.workspace, workspace);
  for (const std::string& git_dir : survey.git_dirs) {
    if (!IsWithin(git_dir, rules.workspace)) AddWritable(git_dir, workspace);
  }
  for (const auto& [path, source] : rules.writable) {
    MarkGuarded(path).is_anchor = true;
    const Zone zone = LocateByPrefix(path).zone;
    if (zone != Zone::kFree && zone != Zone::kWorkspace &&
        zone != Zone::kDevice) {
      AddWritable(path, {Zone::kWorkspace, FileRuleId::kWritable, &source});
    }
  }
  for (const auto& state : rules.agent_state) {
    if (absl::EndsWith(state.value, "*")) {
      state_prefixes_.push_back(&state);
    } else if (LocateByPrefix(state.value).zone != Zone::kFree) {
      AddWritable(state.value,
                  {Zone::kAgentState, FileRuleId::kAgentState, &state.source});
    }
  }
  // Or in a new home, a tool's `mkdir -p` would ask about ~/.local/share before
  // it comes to the path that is quietly refused.
  if (rules.external.value != Outcome::kDeny) {
    for (const auto& quiet : rules.quiet_writes) OpenWayTo(quiet.value);
  }
  for (const auto& [path, source] : rules.deletable) {
    Mark(path).deletable = &source;
  }
  if (rules.read_boundary.value == ReadBoundary::kWorkspace) {
    for (const auto& path : Expand(FileLists()["system_reads"])) {
      AddReadable(path);
    }
    for (const auto& path : survey.own_files) AddReadable(path);
    for (const auto& path : rules.readable) AddReadable(path.value);
    for (const auto& path : rules.revealed) AddReadable(path.value);
  }
  AddProtectedPaths();
  AddHiddenPaths();
}

void ZoneMap::AddFreeRoots() {
  const auto add_free = [this](const std::string& path) {
    if (IsWithin(path, rules_.workspace) && path != rules_.dirs.cache &&
        rules_.workspace != "/") {
      return;
    }
    Mark(path).root = {Zone::kFree, FileRuleId::kFree};
    marks_[path].is_anchor = true;
    AddReadable(path);
    free_roots_.push_back(path);
  };
  MarkGuarded(rules_.dirs.cache);
  add_free(rules_.dirs.cache);
  for (const std::string& path : survey_.temp_dirs) {
    // Shared memory is no temp dir to those who turn temp dirs off.
    if (rules_.temp_dirs.value == TempDirs::kShared || IsWithin(path, "/dev")) {
      add_free(path);
    } else {
      Mark(path).root = {Zone::kReadOnly, FileRuleId::kTempDirs,
                         &rules_.temp_dirs.source};
    }
  }
}

void ZoneMap::AddProtectedPaths() {
  for (const auto& path : Expand(FileLists()["startup_files"])) {
    MarkGuarded(path).protect = BuiltinSource();
  }
  for (const auto& path : survey_.own_files) {
    MarkGuarded(path).protect = BuiltinSource();
  }
  for (const PathList* list : {&rules_.agent_settings, &rules_.protect}) {
    for (const Setting<std::string>& entry : *list) {
      Marks& marks = MarkGuarded(entry.value);
      marks.protect = Stronger(marks.protect, &entry.source);
      if (absl::StrContains(Basename(entry.value), '*')) {
        Mark(Dirname(entry.value)).protect_entries.push_back(&entry);
      }
    }
  }
  for (const auto& path : Expand(FileLists()["kernel"])) {
    Mark(path).sealed = {Zone::kReadOnly, FileRuleId::kKernel};
  }
  MarkGuarded(kTeamDirectory).sealed = {Zone::kReadOnly, FileRuleId::kCordon};
}

void ZoneMap::AddHiddenPaths() {
  for (const auto& [path, source] : rules_.hidden) {
    Marks& marks = MarkGuarded(path);
    marks.hide = Stronger(marks.hide, &source);
  }
  revealed_ = Expand(FileLists()["not_credentials"]);
  for (const auto& path : survey_.not_credentials) revealed_.push_back(path);
  for (const auto& path : rules_.revealed) revealed_.push_back(path.value);
  for (const auto& path : revealed_) Mark(path).revealed = true;
  for (const auto& path : rules_.credentials) secrets_.push_back(path.value);
  for (const auto& path : secrets_) MarkGuarded(path).credential = true;
  for (const auto& path : {rules_.dirs.state, rules_.dirs.config}) {
    MarkGuarded(path).sealed = {Zone::kHidden, FileRuleId::kCordon};
    secrets_.push_back(path);
  }
  std::sort(secrets_.begin(), secrets_.end());
  secrets_.erase(std::unique(secrets_.begin(), secrets_.end()), secrets_.end());
  // A credential stays hidden unless it is revealed, or sealed as read-only.
  // LocateByPrefix is too slow to ask about every one at each start.
  std::vector<std::string> sealed = Expand(FileLists()["kernel"]);
  sealed.emplace_back(kTeamDirectory);
  std::erase_if(secrets_, [&](const std::string& path) {
    const auto holds_it = [&path](const std::string& root) {
      return IsWithin(path, root);
    };
    return (absl::c_any_of(revealed_, holds_it) ||
            absl::c_any_of(sealed, holds_it)) &&
           LocateByPrefix(path).zone != Zone::kHidden;
  });
}

ZoneMap::Marks& ZoneMap::Mark(absl::string_view path) {
  if (path != "/" && !marks_.contains(Dirname(path))) Mark(Dirname(path));
  return marks_[path];
}

ZoneMap::Marks& ZoneMap::MarkGuarded(absl::string_view path) {
  for (absl::string_view above = path; above != "/";) {
    above = Dirname(above);
    if (std::exchange(marks_[above].has_rules_below, true)) break;
  }
  return marks_[path];
}

void ZoneMap::AddReadable(const std::string& path) {
  Mark(path).readable = true;
  readable_.push_back(path);
}

void ZoneMap::AddWritable(const std::string& path, const Root& root) {
  MarkGuarded(path).root = root;
  marks_[path].is_anchor = true;
  AddReadable(path);
  OpenWayTo(path);
}

void ZoneMap::OpenWayTo(absl::string_view path) {
  for (absl::string_view above = path; above != "/";) {
    above = Dirname(above);
    marks_[above].leads_to_writable = true;
  }
}

std::vector<std::string> ZoneMap::Expand(const BuiltinNode& paths) const {
  std::vector<std::string> expanded;
  expanded.reserve(paths.size());
  for (const BuiltinNode& node : paths) {
    absl::string_view path = node.text();
    const bool in_home = absl::ConsumePrefix(&path, "~/");
    expanded.push_back(JoinPath(in_home ? rules_.dirs.home : "", path));
  }
  return expanded;
}

std::vector<std::string> ZoneMap::GrantableFreeRoots() const {
  std::vector<std::string> roots = free_roots_;
  std::erase_if(roots, [this](const std::string& root) {
    const Place place = LocateByPrefix(root);
    return place.zone != Zone::kFree || place.has_rules_below ||
           place.guard != Guard::kNone || IsWithin(root, rules_.workspace);
  });
  return roots;
}

bool ZoneMap::HasDisposableName(absl::string_view name) const {
  static const auto& names = *new NameSet(FileLists()["disposable"]["names"]);
  return names.Matches(name) ||
         std::any_of(
             rules_.disposable_names.begin(), rules_.disposable_names.end(),
             [name](const auto& own) { return NameMatches(own.value, name); });
}

}  // namespace cordon
