#include "tests/unit/journal/model_property.h"

#include <algorithm>
#include <iostream>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "commands/history/undo/undo.h"
#include "core/base/path.h"
#include "core/journal/tree.h"
#include "gtest/gtest.h"

namespace cordon::journal {
namespace {

bool AnyHolds(const Files& files, const std::string& text) {
  return std::any_of(files.begin(), files.end(), [&text](const auto& file) {
    return absl::StrContains(file.second, text);
  });
}

std::string FirstName(const Files::value_type& file) {
  const size_t at = file.second.find(" = ");
  return at == std::string::npos ? file.first : file.second.substr(at + 3);
}

std::vector<std::string> Differences(const Files& a, const Files& b) {
  std::vector<std::string> paths;
  for (const auto& [path, state] : a) {
    if (!b.contains(path) || b.at(path) != state) paths.push_back(path);
  }
  for (const auto& [path, state] : b) {
    if (!a.contains(path)) paths.push_back(path);
  }
  return paths;
}

std::string Show(const Files& files, const std::string& path) {
  if (!files.contains(path)) return "absent";
  const std::string& state = files.at(path);
  return state.size() < 90
             ? state
             : state.substr(0, 50) + "..." + state.substr(state.size() - 30);
}

// Without what says which names it shares.
std::string OwnState(const Files& files, const std::string& path) {
  const auto found = files.find(path);
  return found == files.end()
             ? ""
             : found->second.substr(0, found->second.find(" = "));
}

// All names of the file at `path`, that one included.
std::vector<std::string> NamesOf(const Files& files, const std::string& path) {
  std::vector<std::string> names;
  const auto found = files.find(path);
  if (found == files.end()) return names;
  for (const Files::value_type& file : files) {
    if (FirstName(file) == FirstName(*found)) names.push_back(file.first);
  }
  return names;
}

// The reasons why a path may differ from how it was before the span.
class Excuses {
 public:
  Excuses(const std::string& workspace, const Files& before, const Files& now,
          const UndoResult& result)
      : workspace_(workspace), before_(before), now_(now), result_(result) {}

  bool Cover(const std::string& path) const {
    // A file that is as it was may have been parted from another of its names.
    const bool is_parted = OwnState(now_, path) == OwnState(before_, path);
    for (const Files* files : {&before_, &now_}) {
      for (const std::string& name : NamesOf(*files, path)) {
        if (IsNamed(name) || (is_parted && HasOnlyUsersEdits(name))) {
          return true;
        }
      }
    }
    return HasOnlyUsersEdits(path) || IsNewAndOccupied(path);
  }

 private:
  // Only a folder of build output is named for all that is in it.
  bool IsNamed(const std::string& path) const {
    const std::string absolute = workspace_ + path;
    return absl::c_any_of(result_.left, [&](const UndoResult::Left& left) {
      return absolute == left.path ||
             (IsWithin(absolute, left.path) &&
              absl::EndsWith(left.reason, "this build output stays as it is"));
    });
  }

  // What a run wrote under another name, the user's editor may have saved here.
  bool HasOnlyUsersEdits(const std::string& path) const {
    const std::string text = OwnState(now_, path);
    return absl::StrContains(text, "<user") &&
           (!absl::StrContains(text, 'R') || NamesOf(before_, path).size() > 1);
  }

  // A directory that the user's file has come back into. What is in it needs
  // an excuse of its own.
  bool IsNewAndOccupied(const std::string& path) const {
    const auto inside = now_.lower_bound(path + "/");
    return !before_.contains(path) && inside != now_.end() &&
           absl::StartsWith(inside->first, path + "/");
  }

  const std::string& workspace_;
  const Files& before_;
  const Files& now_;
  const UndoResult& result_;
};

}  // namespace

std::vector<std::string> LinkedFromStore(const std::string& workspace,
                                         const Files& files) {
  std::vector<std::string> paths;
  for (const auto& [path, state] : files) {
    const ErrnoOr<Entry> entry = Tree().Stat(workspace + path);
    if (entry->info.is_regular() &&
        entry->info.links > NamesOf(files, path).size()) {
      paths.push_back(workspace + path);
    }
  }
  return paths;
}

void ExpectExact(const Span& span, const Files& wanted,
                 const std::vector<std::string>& linked_from_store) {
  const absl::StatusOr<UndoResult> result = Undo(span, {});
  ASSERT_TRUE(result.ok()) << result.status();
  for (const UndoResult::Left& left : result->left) {
    EXPECT_TRUE(absl::StrContains(left.reason, "other names") &&
                absl::c_linear_search(linked_from_store, left.path))
        << "left " << left.path << ": " << left.reason;
  }
  const Files now = Snapshot(span.workspace);
  for (const std::string& path : Differences(wanted, now)) {
    ADD_FAILURE() << path << " is " << Show(now, path) << ", not "
                  << Show(wanted, path);
  }
}

void ExpectExactOrNamed(const Span& span, const Files& before,
                        const std::vector<std::string>& edits) {
  const Files after = Snapshot(span.workspace);
  const absl::StatusOr<UndoResult> result = Undo(span, {});
  ASSERT_TRUE(result.ok()) << result.status();
  const Files now = Snapshot(span.workspace);
  const Files stored = Snapshot(span.dirs.state);
  for (const std::string& edit : edits) {
    EXPECT_TRUE(AnyHolds(now, edit) ||
                (!AnyHolds(after, edit) && AnyHolds(stored, edit)))
        << edit << " is gone";
  }
  const Excuses excuses(span.workspace, before, now, *result);
  for (const std::string& path : Differences(before, now)) {
    EXPECT_TRUE(excuses.Cover(path))
        << path << " is " << Show(now, path) << ", not " << Show(before, path);
  }
  if (!testing::Test::HasFailure()) return;
  for (const UndoResult::Left& left : result->left) {
    std::cout << "left " << left.path << ": " << left.reason << "\n";
  }
}

}  // namespace cordon::journal
