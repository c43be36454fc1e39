#include "config/profiles/agent_files.h"

#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "config/profiles/named_scripts.h"
#include "config/profiles/profile_file.h"
#include "core/base/files.h"
#include "core/base/path.h"
#include "core/policy/files/file_names.h"

namespace cordon::config {
namespace {

constexpr size_t kMaxScannedSettingsBytes = 4 << 20;

class AgentFileCollector {
 public:
  AgentFileCollector(ProfilePaths& paths, FileRules& files)
      : paths_(paths), files_(files) {}

  void Add(ProfileKey key, absl::string_view entry, const Source& source,
           bool launched) {
    if (key == ProfileKey::kReveal) {
      AddAll(entry, source, files_.credentials);
    } else if (key == ProfileKey::kProtect ||
               (key == ProfileKey::kCodeInState && !launched)) {
      AddAll(entry, source, files_.agent_settings);
    } else if (key == ProfileKey::kCommandsIn) {
      for (const std::string& file : paths_.Existing(entry)) AddScriptsOf(file);
    }
  }

  void AddMixed(const BuiltinNode& mixed, bool launched) {
    const absl::string_view entry = mixed["path"].text();
    const bool in_project = entry.find_first_of("/~$") != 0;
    if (launched || in_project) {
      files_.mixed_settings.push_back({paths_.Current(entry), &mixed});
    }
  }

 private:
  void AddAll(absl::string_view entry, const Source& source, PathList& list) {
    paths_.ForEach(entry, [&](std::string path, bool /*exists*/) {
      list.push_back({std::move(path), source});
    });
  }

  // Protecting one file of node_modules or of a build would stop every install
  // and build, and leave all that the file imports open.
  bool IsBuildOutput(const std::string& path) const {
    return IsWithin(path, files_.workspace) &&
           absl::c_any_of(PathComponents(RelativePath(path, files_.workspace)),
                          [](absl::string_view name) {
                            return NameIsListed(
                                FileLists()["disposable"]["names"], name);
                          });
  }

  void AddScriptsOf(const std::string& file) {
    const Source source = {.file = file};
    for (const std::string& script : FindNamedScripts(
             ReadFile(file, kMaxScannedSettingsBytes).value_or(""))) {
      const std::string path =
          ExpandPath(script, files_.workspace, files_.dirs.home);
      if (IsWithin(files_.workspace, path) || IsBuildOutput(path)) continue;
      AddAll(path, source, files_.agent_settings);
      // Some agents start a command in the folder of their settings.
      const std::string beside =
          ExpandPath(script, Dirname(file), files_.dirs.home);
      if (beside != path && !paths_.Existing(beside).empty()) {
        AddAll(beside, source, files_.agent_settings);
      }
    }
  }

  ProfilePaths& paths_;
  FileRules& files_;
};

}  // namespace

void AddAgentFiles(absl::string_view launched, ProfilePaths& paths,
                   FileRules& files) {
  AgentFileCollector collector(paths, files);
  for (const BuiltinNode& profile : BuiltinProfiles()) {
    const Source source = {.file = absl::StrCat("profile ", profile.key())};
    for (const ProfileKey key :
         {ProfileKey::kReveal, ProfileKey::kProtect, ProfileKey::kCodeInState,
          ProfileKey::kCommandsIn}) {
      for (const BuiltinNode& entry : ListOf(profile, key)) {
        collector.Add(key, entry.text(), source, profile.key() == launched);
      }
    }
    for (const BuiltinNode& mixed : profile["mixed_settings"]) {
      collector.AddMixed(mixed, profile.key() == launched);
    }
  }
  for (const std::string& file :
       paths.Existing(UserProfilesDirectory(files.dirs) + "/*.yaml")) {
    // A fault in a profile stops the runs that use it, and no others.
    const auto entries = ReadUserProfile(file);
    if (!entries.ok()) continue;
    for (const ProfileEntry& entry : *entries) {
      collector.Add(entry.key, entry.text, entry.source,
                    absl::StripSuffix(Basename(file), ".yaml") == launched);
    }
  }
}

}  // namespace cordon::config
