#include "config/recipes/recipes.h"

#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "config/profiles/profile_paths.h"
#include "config/recipes/linked_credentials.h"
#include "config/recipes/recipe_file.h"
#include "config/recipes/secret_files.h"
#include "config/syntax/document.h"
#include "core/base/files.h"
#include "core/base/nesting.h"
#include "core/base/path.h"
#include "core/policy/masking.h"

namespace cordon::config {
namespace {

constexpr int kMaxLinkDepth = 4;

absl::StatusOr<std::string> NameInCache(absl::string_view text) {
  if (!text.empty() && !absl::StrContains("/~$", text.front()) &&
      NormalizePath(absl::StrCat("/", text)).substr(1) == text) {
    return std::string(text);
  }
  return absl::InvalidArgumentError(absl::StrCat(
      text, " must be a name in the build cache, such as mytool/state"));
}

absl::Status CheckVariableName(absl::string_view name) {
  if (!name.empty() && !absl::StrContains(name, '=')) return absl::OkStatus();
  return absl::InvalidArgumentError("expected the name of a variable");
}

MaskFormat MaskFormatOf(absl::string_view path) {
  if (absl::EndsWithIgnoreCase(path, ".json")) return MaskFormat::kJson;
  // .NET's settings are XML; ~/.bundle/config is not.
  return absl::EndsWithIgnoreCase(path, ".xml") ||
                 absl::EndsWithIgnoreCase(path, ".config")
             ? MaskFormat::kXml
             : MaskFormat::kLines;
}

class RecipeApplier {
 public:
  explicit RecipeApplier(Rules& rules) : rules_(rules), paths_(rules.files) {}

  absl::Status Run() {
    for (const BuiltinNode& node : BuiltinPolicies()["tools"]) {
      RETURN_IF_ERROR(Apply(BuiltinRecipe(node)));
    }
    // A run keeps the user's recipes from a Cordon inside it.
    if (IsInsideRun()) return absl::OkStatus();
    std::vector<std::string> own =
        paths_.Existing(rules_.files.dirs.config + "/tools/*ml");
    absl::c_sort(own);
    for (const std::string& path : own) {
      // Editors keep their locks and backups beside a file.
      if (absl::StartsWith(Basename(path), ".") ||
          !(absl::EndsWith(path, ".yaml") || absl::EndsWith(path, ".yml"))) {
        continue;
      }
      ASSIGN_OR_RETURN(Recipe recipe, ReadUserRecipe(path));
      RETURN_IF_ERROR(Apply(std::move(recipe)));
    }
    return absl::OkStatus();
  }

 private:
  static std::vector<std::string> ValuesOf(const Recipe& recipe,
                                           RecipeKey key) {
    std::vector<std::string> values;
    for (const RecipeEntry& entry : recipe.entries) {
      if (entry.key == key) values.push_back(entry.value);
    }
    return values;
  }

  absl::Status Apply(Recipe recipe) {
    const std::vector<std::string> when = ValuesOf(recipe, RecipeKey::kWhen);
    if (!when.empty() && absl::c_all_of(when, [this](const std::string& path) {
          return paths_.Existing(path).empty();
        })) {
      return absl::OkStatus();
    }
    rules_.tools.recipes.push_back({recipe.name, recipe.source});
    // Links depend on what is masked and readable.
    absl::c_stable_sort(recipe.entries, [](const auto& a, const auto& b) {
      return a.key < b.key;
    });
    for (const RecipeEntry& entry : recipe.entries) {
      if (const absl::Status added = Add(recipe, entry); !added.ok()) {
        return ErrorAt(recipe.source.file, entry.line, added.message());
      }
    }
    return absl::OkStatus();
  }

  absl::Status Add(const Recipe& recipe, const RecipeEntry& entry) {
    FileRules& files = rules_.files;
    const Source source = {recipe.source.level, recipe.source.file, entry.line};
    switch (entry.key) {
      case RecipeKey::kWhen:
      case RecipeKey::kSecretKeys:
        break;
      case RecipeKey::kCredentials:
        AddCredentials(entry.value, source);
        break;
      case RecipeKey::kMasked:
      case RecipeKey::kMaskedIfSecret:
        AddMasked(entry, source, ValuesOf(recipe, RecipeKey::kSecretKeys));
        break;
      case RecipeKey::kQuiet:
        AddPaths(entry.value, source, files.quiet_writes);
        break;
      case RecipeKey::kReadable:
        if (HasBoundary()) AddPaths(entry.value, source, files.readable);
        break;
      case RecipeKey::kPrivate:
      case RecipeKey::kOptions:
        return AddVariable(entry);
      case RecipeKey::kLinks:
        return AddLink(entry);
      case RecipeKey::kFiles: {
        ASSIGN_OR_RETURN(std::string name, NameInCache(entry.name));
        rules_.tools.files.push_back({std::move(name), entry.value});
        break;
      }
      case RecipeKey::kSet:
        RETURN_IF_ERROR(CheckVariableName(entry.name));
        rules_.environment.set.push_back(
            {absl::StrCat(entry.name, "=", entry.value), source});
        break;
      case RecipeKey::kHints:
        files.hints[entry.name] = entry.value;
        break;
    }
    return absl::OkStatus();
  }

  bool HasBoundary() const {
    return rules_.files.read_boundary.value == ReadBoundary::kWorkspace;
  }

  // People switch a tool's settings off with TOOL_CONFIG=/dev/null, or point
  // its home at the project. Neither makes those places the tool's own.
  void ForEachPath(absl::string_view entry, ProfilePaths::Visitor visit) {
    paths_.ForEach(entry, [&](std::string path, bool exists) {
      if (Dirname(path) != "/dev" && !IsWithin(rules_.files.dirs.home, path) &&
          !IsWithin(rules_.files.workspace, path)) {
        visit(std::move(path), exists);
      }
    });
  }

  void AddPaths(absl::string_view entry, const Source& source, PathList& list) {
    ForEachPath(entry, [&](std::string path, bool /*exists*/) {
      list.push_back({std::move(path), source});
    });
  }

  void AddCredentials(absl::string_view entry, const Source& source) {
    ForEachPath(entry, [&](const std::string& path, bool exists) {
      rules_.files.credentials.push_back({path, source});
      if (exists) AddLinkedCredentials(path, rules_.files);
    });
  }

  void AddMasked(const RecipeEntry& entry, const Source& source,
                 const std::vector<std::string>& secret_keys) {
    FileRules& files = rules_.files;
    const bool always = entry.key == RecipeKey::kMasked;
    ForEachPath(entry.value, [&](std::string path, bool /*exists*/) {
      MaskedFile file = {
          path, MaskFormatOf(entry.value), secret_keys,
          always ? SecretKeys::kAlsoByName : SecretKeys::kListed};
      // In a repository of dotfiles, git would commit the view in place of the
      // file. There it is hidden if it holds a secret, and otherwise ordinary.
      const bool in_workspace = IsWithin(path, files.workspace);
      if ((in_workspace || !always) && !MayHoldSecret(file)) return;
      if (!in_workspace) files.masking.files.push_back(std::move(file));
      files.credentials.push_back({std::move(path), source});
    });
  }

  absl::Status AddVariable(const RecipeEntry& entry) {
    RETURN_IF_ERROR(CheckVariableName(entry.name));
    const size_t start =
        entry.key == RecipeKey::kOptions ? entry.value.rfind('=') + 1 : 0;
    if (entry.key == RecipeKey::kOptions && start == 0) {
      return absl::InvalidArgumentError("expected OPTION=FOLDER");
    }
    ASSIGN_OR_RETURN(std::string folder,
                     NameInCache(entry.value.substr(start)));
    rules_.tools.variables.push_back(
        {entry.name, std::move(folder), entry.value.substr(0, start)});
    return absl::OkStatus();
  }

  absl::Status AddLink(const RecipeEntry& entry) {
    absl::string_view spelled = entry.name;
    int depth = 0;
    while (absl::ConsumeSuffix(&spelled, "/*")) ++depth;
    if (depth > kMaxLinkDepth) {
      return absl::InvalidArgumentError(
          absl::StrCat("more levels of /* than the limit of ", kMaxLinkDepth));
    }
    ASSIGN_OR_RETURN(std::string name, NameInCache(spelled));
    std::string target = paths_.Current(entry.value);
    // Beyond a read boundary, a tool would find the link and fail to read it.
    const FileRules& files = rules_.files;
    const auto holds_target = [&target](const Setting<std::string>& root) {
      return IsWithin(target, root.value);
    };
    if (!target.empty() && !IsWithin(target, files.dirs.cache) &&
        (!HasBoundary() || FindMaskedFile(files.masking, target) != nullptr ||
         absl::c_any_of(files.readable, holds_target))) {
      rules_.tools.links.push_back({std::move(name), std::move(target), depth});
    }
    return absl::OkStatus();
  }

  Rules& rules_;
  ProfilePaths paths_;
};

}  // namespace

absl::Status ApplyRecipes(Rules& rules) { return RecipeApplier(rules).Run(); }

void FinishMasking(Rules& rules) {
  Masking& masking = rules.files.masking;
  std::erase_if(masking.files, [&rules](const MaskedFile& file) {
    return absl::c_any_of(rules.files.hidden, [&file](const auto& hidden) {
      return IsWithin(file.path, hidden.value);
    });
  });
  for (const auto& variable : rules.environment.pass) {
    masking.passed_variables.push_back(variable.value);
  }
  for (const auto& secret : rules.secrets.use) {
    masking.passed_variables.push_back(secret.value.name);
  }
}

}  // namespace cordon::config
