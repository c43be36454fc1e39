#include "config/recipes/recipe_file.h"

#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/types/span.h"
#include "config/syntax/document.h"
#include "core/base/enum_names.h"
#include "core/base/files.h"
#include "core/base/path.h"

namespace cordon::config {
namespace {

constexpr size_t kUsualRecipeEntries = 16;
constexpr absl::string_view kRecipeKeyNames[] = {
    "when",  "credentials", "masked",  "masked_if_secret", "secret_keys",
    "quiet", "readable",    "private", "options",          "links",
    "files", "set",         "hints"};

absl::Status ReadRecipeSection(const Node& section, Recipe& recipe) {
  const std::string& path = recipe.source.file;
  const std::optional<RecipeKey> key =
      EnumNamed<RecipeKey>(kRecipeKeyNames, absl::AsciiStrToLower(section.key));
  if (!key) {
    return ErrorAt(
        path, section.key_at.line,
        absl::StrCat("unknown key `", section.key, "`; the keys are ",
                     absl::StrJoin(kRecipeKeyNames, ", ")));
  }
  if (section.kind == Node::Kind::kNull) return absl::OkStatus();
  const bool is_mapping = *key >= RecipeKey::kPrivate;
  if (is_mapping != (section.kind == Node::Kind::kMap)) {
    return ErrorAt(
        path, section.key_at.line,
        absl::StrCat(section.key, is_mapping ? " must hold keys with values"
                                             : " must be a list"));
  }
  // A lone value counts as a list of one.
  for (const Node& entry : section.kind == Node::Kind::kScalar
                               ? absl::MakeConstSpan(&section, 1)
                               : absl::MakeConstSpan(section.children)) {
    const int line = is_mapping ? entry.key_at.line : entry.at.line;
    if (entry.kind != Node::Kind::kScalar || entry.text.empty()) {
      return ErrorAt(
          path, line,
          absl::StrCat("each entry of ", section.key, " must be text"));
    }
    recipe.entries.push_back(
        {*key, is_mapping ? entry.key : "", entry.text, line});
  }
  return absl::OkStatus();
}

}  // namespace

Recipe BuiltinRecipe(const BuiltinNode& node) {
  Recipe recipe = {std::string(node.key()),
                   {.file = absl::StrCat("recipe ", node.key())}};
  recipe.entries.reserve(kUsualRecipeEntries);
  for (const BuiltinNode& section : node) {
    const auto key = EnumNamed<RecipeKey>(kRecipeKeyNames, section.key());
    if (!key) continue;
    for (const BuiltinNode& entry : section) {
      recipe.entries.push_back(
          {*key, std::string(entry.key()), std::string(entry.text())});
    }
  }
  return recipe;
}

absl::StatusOr<Recipe> ReadUserRecipe(const std::string& path) {
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path, kMaxFileBytes));
  ASSIGN_OR_RETURN(const std::string text, DecodeText(bytes, path));
  ASSIGN_OR_RETURN(const Node root, ParseYaml(text, path));
  if (root.kind != Node::Kind::kMap && root.kind != Node::Kind::kNull) {
    return ErrorAt(path, root.at.line, "the file must hold keys with values");
  }
  const absl::string_view name = Basename(path);
  Recipe recipe = {std::string(name.substr(0, name.rfind('.'))),
                   {Level::kUser, path}};
  for (const Node& section : root.children) {
    RETURN_IF_ERROR(ReadRecipeSection(section, recipe));
  }
  return recipe;
}

}  // namespace cordon::config
