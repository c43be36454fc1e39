#include "config/load.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "config/live/network_reload.h"
#include "config/merge.h"
#include "config/profiles/profile.h"
#include "config/recipes/recipes.h"
#include "config/run_mode.h"
#include "config/settings/fields.h"
#include "config/sources.h"
#include "config/trust/trust.h"
#include "core/base/file_info.h"
#include "core/base/files.h"
#include "core/base/nesting.h"
#include "core/base/path.h"
#include "core/base/user_dirs.h"
#include "core/git/repository.h"
#include "core/policy/builtin.h"

namespace cordon::config {
namespace {

// The nearest directory at or above `directory` that holds a repository of
// Mercurial, Jujutsu or Sapling, which this user owns.
std::optional<std::string> DiscoverOtherWorkTree(const std::string& directory) {
  const BuiltinNode& names = BuiltinPolicies()["git"]["other_repositories"];
  for (absl::string_view top = directory; top.size() > 1; top = Dirname(top)) {
    for (const BuiltinNode& name : names) {
      const auto info = StatAt(AT_FDCWD, JoinPath(top, name.text()));
      if (info.ok() && info->is_directory() && info->uid == geteuid()) {
        return std::string(top);
      }
    }
  }
  return std::nullopt;
}

enum class Purpose { kRun, kInspect };

struct Request {
  const Flags& flags;
  const std::string& directory;
  std::string program;
  Purpose purpose = Purpose::kRun;
  std::optional<absl::string_view> team_preview;
  std::string team_path = kTeamPolicyPath;
};

class Loader {
 public:
  explicit Loader(Request request) : request_(std::move(request)) {}

  absl::StatusOr<Loaded> Run() && {
    Rules& rules = loaded_.rules;
    RETURN_IF_ERROR(Locate());
    RETURN_IF_ERROR(ReadTeam());
    RETURN_IF_ERROR(MergeUser());
    RETURN_IF_ERROR(MergeProject());
    RETURN_IF_ERROR(MergeFlags());
    merger_.ApplyTo(rules);
    RETURN_IF_ERROR(
        ApplyProfile(request_.flags.profile, request_.program, rules));
    RETURN_IF_ERROR(ApplyRecipes(rules));
    AllowSecretHosts();
    RETURN_IF_ERROR(ImposeTeam());
    HideSecretFiles();
    ApplyAskEveryTime(merger_.statements(), rules);
    HideReviewerKey();
    FinishMasking(rules);
    MentionIdleReadPaths();
    MentionUntrusted();
    return std::move(loaded_);
  }

 private:
  absl::Status Locate() {
    FileRules& files = loaded_.rules.files;
    ASSIGN_OR_RETURN(files.dirs, FindUserDirs());
    const std::string& home = files.dirs.home;
    const std::string& named = request_.flags.workspace;
    ASSIGN_OR_RETURN(files.workspace,
                     FindWorkspace(named, request_.directory, home));
    if (request_.purpose == Purpose::kRun && named.empty() &&
        IsWithin(home, files.workspace)) {
      return absl::FailedPreconditionError(
          absl::StrCat(files.workspace,
                       " would be the workspace, which opens all your files; "
                       "change to a project, or pass --workspace ",
                       files.workspace));
    }
    places_ = {files.workspace, home, files.workspace};
    return absl::OkStatus();
  }

  void TakeWarnings(Layer& layer) {
    for (std::string& warning : layer.warnings) {
      WarnOfFile(std::move(warning));
    }
  }

  void WarnOfFile(std::string warning) {
    loaded_.file_warnings.push_back(warning);
    loaded_.warnings.push_back(std::move(warning));
  }

  void MergeWhole(Layer layer) {
    TakeWarnings(layer);
    for (Statement& statement : layer.statements) {
      merger_.Add(std::move(statement));
    }
  }

  absl::Status MergeUser() {
    std::vector<ConfigFile> files = UserFiles(loaded_.rules.files.dirs);
    if (nested_) {
      std::erase_if(files, [](const ConfigFile& f) {
        return f.format == Format::kCordonYaml;
      });
    }
    ASSIGN_OR_RETURN(Layer layer, ReadFiles(files, places_, loaded_.files));
    MergeWhole(std::move(layer));
    return absl::OkStatus();
  }

  bool HasBlockInstructions() const {
    const Key key = Key::kBlockInstructions;
    return FindStatement(merger_.statements(), key) != nullptr ||
           (team_ && FindStatement(team_->statements, key) != nullptr);
  }

  absl::Status MergeProject() {
    ASSIGN_OR_RETURN(Layer layer,
                     ReadFiles(ProjectFiles(places_, request_.directory),
                               places_, loaded_.files));
    TakeWarnings(layer);
    if (FindStatement(layer.lists, Key::kCursorReadPaths) != nullptr) {
      merger_.Drop(Key::kCursorReadPaths);
    }
    // Allowlist mode is the stricter one, except that no reviewer reads the
    // user's and the team's block instructions there.
    const bool reviewed =
        merger_.ValueOf(Key::kMode) == "auto-review" && HasBlockInstructions();
    for (Statement& statement : layer.statements) {
      if (merger_.Widens(statement) ||
          (reviewed && statement.key == Key::kMode &&
           statement.value == "allowlist")) {
        if (nested_) continue;
        if (!trust_) {
          ASSIGN_OR_RETURN(trust_, TrustRecord::Read(loaded_.rules.files.dirs,
                                                     places_.workspace));
        }
        if (!trust_->Trusts(statement)) {
          loaded_.untrusted.push_back(std::move(statement));
          continue;
        }
        loaded_.trusted.push_back(statement);
      }
      merger_.Add(std::move(statement));
    }
    return absl::OkStatus();
  }

  absl::Status MergeFlags() {
    ASSIGN_OR_RETURN(Layer layer,
                     ReadFlags(request_.flags, {places_.workspace, places_.home,
                                                request_.directory}));
    MergeWhole(std::move(layer));
    return absl::OkStatus();
  }

  absl::Status ReadTeam() {
    const ConfigFile file = {Level::kTeam, Format::kCordonYaml,
                             request_.team_path};
    std::optional<std::string> bytes;
    if (request_.team_preview) {
      bytes = std::string(*request_.team_preview);
    } else {
      ASSIGN_OR_RETURN(bytes, ReadTeamPolicy());
    }
    if (!bytes) return absl::OkStatus();
    return ReadConfig(file, *bytes, places_, team_.emplace());
  }

  absl::Status ImposeTeam() {
    if (!team_) return absl::OkStatus();
    Layer& team = *team_;
    loaded_.files.push_back(request_.team_path);
    TakeWarnings(team);
    ApplyCeiling(team, loaded_.rules, loaded_.warnings);
    // With the home directory as the workspace, next to nothing is external.
    const Statement* external = FindStatement(team.statements, Key::kExternal);
    if (request_.purpose == Purpose::kRun && external != nullptr &&
        external->value != "allow" &&
        IsWithin(places_.home, places_.workspace)) {
      return absl::PermissionDeniedError(absl::StrCat(
          Describe(external->source), " protects external files, so ",
          places_.workspace, " cannot be the workspace"));
    }
    return absl::OkStatus();
  }

  // Called before the team's ceiling, which may take the hosts away again.
  void AllowSecretHosts() {
    Rules& rules = loaded_.rules;
    Rules team_rules;
    for (const Statement& statement :
         team_ ? team_->statements : Statements()) {
      if (statement.key == Key::kSecret) Apply(statement, team_rules);
    }
    for (const Rules* level : {&rules, &team_rules}) {
      for (const auto& [secret, source] : level->secrets.use) {
        for (const std::string& host : secret.hosts) {
          rules.network.allow.push_back({host, source});
        }
      }
    }
  }

  void HideSecretFiles() {
    for (const auto& [secret, source] : loaded_.rules.secrets.use) {
      if (secret.file.empty()) continue;
      loaded_.rules.files.credentials.push_back(
          {CanonicalPath(secret.file), source});
    }
  }

  void HideReviewerKey() {
    const Setting<ReviewerSettings>& reviewer = loaded_.rules.modes.reviewer;
    std::string variable = ReviewerKeyVariable(reviewer.value);
    if (variable.empty()) return;
    loaded_.rules.environment.hide.push_back(
        {std::move(variable), reviewer.source});
  }

  // Whether trusting `statement` would change nothing, so that it is not worth
  // a word to the user.
  bool IsMoot(const Statement& statement) const {
    const FileRules& files = loaded_.rules.files;
    switch (statement.key) {
      case Key::kReadable:
      case Key::kCursorReadPaths:
        return files.read_boundary.value == ReadBoundary::kSystem;
      case Key::kCursorWritePaths:
        return IsWithin(statement.value, files.workspace);
      default:
        return false;
    }
  }

  // People list a path in Cursor's additionalReadonlyPaths to reveal it or to
  // make it read-only. It does neither.
  void MentionIdleReadPaths() {
    const FileRules& files = loaded_.rules.files;
    const auto advice_for = [&files](const std::string& path) {
      if (std::any_of(files.credentials.begin(), files.credentials.end(),
                      [&](const auto& c) { return IsWithin(path, c.value); })) {
        return "may hold credentials and stays hidden; files.read opens it";
      }
      if (IsWithin(path, files.workspace)) {
        return "is in the workspace and stays writable; files.protect guards "
               "it";
      }
      return files.read_boundary.value == ReadBoundary::kSystem
                 ? "has no effect, since there is no read boundary"
                 : "";
    };
    std::string last;
    for (const Statements* list :
         {&merger_.statements(), &std::as_const(loaded_.untrusted)}) {
      for (const auto& [key, path, source] : *list) {
        if (key != Key::kReadable || Basename(source.file) != "sandbox.json") {
          continue;
        }
        const std::string advice = advice_for(path);
        if (advice.empty() || std::exchange(last, advice) == advice) continue;
        WarnOfFile(Located(
            source.file, source.line,
            absl::StrCat("additionalReadonlyPaths: ", path, " ", advice)));
      }
    }
  }

  void MentionUntrusted() {
    Statements& untrusted = loaded_.untrusted;
    std::erase_if(untrusted, [this](const Statement& s) { return IsMoot(s); });
    if (untrusted.empty()) return;
    if (!trust_->damage().empty()) loaded_.warnings.push_back(trust_->damage());
    const Statement& first = untrusted.front();
    loaded_.warnings.push_back(Located(
        RelativePath(first.source.file, places_.workspace), first.source.line,
        absl::StrCat(
            "left out ", Describe(first).substr(0, 200),
            untrusted.size() > 1
                ? absl::StrCat(" and ", untrusted.size() - 1, " more")
                : "",
            ", since a project cannot widen its own sandbox; review with "
            "`cordon trust`")));
  }

  Request request_;
  // Inside a run the user's config.yaml and trust are out of reach. The outer
  // run confines by them already, and this one can only narrow it.
  const bool nested_ = IsInsideRun();
  Places places_;
  std::optional<Layer> team_;
  std::optional<TrustRecord> trust_;  // Read when it is first needed.
  Merger merger_;
  Loaded loaded_;
};

}  // namespace

absl::StatusOr<Loaded> Load(const Flags& flags, const std::string& directory,
                            const std::string& program) {
  ASSIGN_OR_RETURN(Loaded loaded, Loader({flags, directory, program}).Run());
  loaded.rules.network.source =
      FollowNetworkRules(flags, directory, program, loaded.rules);
  return loaded;
}

absl::StatusOr<Loaded> LoadToInspect(const Flags& flags,
                                     const std::string& directory) {
  return Loader({flags, directory, "", Purpose::kInspect}).Run();
}

absl::StatusOr<Loaded> LoadUnderTeamPolicy(absl::string_view team_yaml,
                                           const Flags& flags,
                                           const std::string& directory,
                                           const std::string& name) {
  return Loader({flags, directory, "", Purpose::kInspect, team_yaml, name})
      .Run();
}

absl::StatusOr<std::string> FindWorkspace(const std::string& named,
                                          const std::string& directory,
                                          const std::string& home) {
  if (!named.empty()) {
    std::string path = CanonicalPath(ExpandPath(named, directory, home));
    struct stat info;
    if (stat(path.c_str(), &info) != 0) {
      return ErrnoError(absl::StrCat("the workspace ", path));
    }
    if (!S_ISDIR(info.st_mode)) {
      return absl::InvalidArgumentError(
          absl::StrCat("the workspace ", path, " is not a directory"));
    }
    return path;
  }
  // A home directory that is a repository of dotfiles is not the project.
  std::optional<git::Layout> repository = git::Discover(directory);
  if (repository && !IsWithin(home, repository->work_tree)) {
    return std::move(repository->work_tree);
  }
  std::string here = CanonicalPath(directory);
  std::optional<std::string> top = DiscoverOtherWorkTree(here);
  return top && !IsWithin(home, *top) ? *std::move(top) : std::move(here);
}

}  // namespace cordon::config
