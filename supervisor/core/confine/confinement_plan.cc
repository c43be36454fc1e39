#include "core/confine/confinement_plan.h"

#include <fcntl.h>

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "core/base/file_info.h"
#include "core/base/files.h"
#include "core/base/path.h"
#include "core/confine/read_grants.h"
#include "core/policy/masking.h"

namespace cordon {
namespace {

bool HasReadBoundary(const FilePolicy& policy) {
  return policy.rules().read_boundary.value == ReadBoundary::kWorkspace;
}

bool IsInTempDir(const FilePolicy& policy, const std::string& path) {
  const auto& roots = policy.survey().temp_dirs;
  return std::any_of(roots.begin(), roots.end(), [&path](const auto& root) {
    return IsWithin(path, root);
  });
}

bool IsInWorkArea(const FileRules& rules, const std::string& path) {
  return rules.external.value == Outcome::kAllow ||
         IsWithin(path, rules.workspace) || IsWithin(path, rules.dirs.cache) ||
         std::any_of(
             rules.writable.begin(), rules.writable.end(),
             [&](const auto& root) { return IsWithin(path, root.value); });
}

// Withholding a path from Landlock also withholds whatever appears later in the
// directories above it. The broker can open such a file, but nobody can execute
// it. So this is for paths that are not below a place where a run builds.
bool CanWithhold(const FilePolicy& policy, const std::string& path) {
  return !IsInWorkArea(policy.rules(), path) && !IsInTempDir(policy, path);
}

// A home in a temporary directory seldom has credentials. Where it has one,
// that is worth more than starting new programs from the directories above it.
bool IsCredentialInTempDir(const FilePolicy& policy, const std::string& path) {
  if (!IsInTempDir(policy, path) || IsInWorkArea(policy.rules(), path)) {
    return false;
  }
  const ErrnoOr<FileInfo> info = StatAt(AT_FDCWD, path);
  return info.ok() && info->is_regular();
}

// Whether Landlock keeps this secret from being read. Otherwise a mount does,
// which a rename outside the run takes away.
bool LandlockWithholds(const Confinement& confinement, const FilePolicy& policy,
                       const std::string& secret) {
  if (!confinement.has_namespaces()) return true;
  if (confinement.landlock_abi == 0) return false;
  return CanWithhold(policy, secret) ||
         (confinement.read_trap != ReadTrap::kNone &&
          IsCredentialInTempDir(policy, secret));
}

// Whether the run is expected to read files that have no grant. The shim sends
// those reads to the broker by itself, but a static program's must be trapped.
bool ExpectsUngrantedReads(const FilePolicy& policy) {
  const FileRules& rules = policy.rules();
  const auto is_no_directory = [](const Setting<std::string>& path) {
    const ErrnoOr<FileInfo> info = StatAt(AT_FDCWD, path.value);
    return !info.ok() || !info->is_directory();
  };
  const auto& secrets = policy.zones().secrets();
  return std::any_of(secrets.begin(), secrets.end(),
                     [&policy](const std::string& secret) {
                       return IsCredentialInTempDir(policy, secret);
                     }) ||
         !rules.hidden.empty() || !rules.agent_state.empty() ||
         std::any_of(rules.writable.begin(), rules.writable.end(),
                     is_no_directory) ||
         IsCrowded(rules.dirs.home) ||
         IsCrowded(std::string(Dirname(rules.dirs.home)));
}

ReadTrap ChooseReadTrap(const Confinement& confinement,
                        const FilePolicy& policy) {
  const FileRules& rules = policy.rules();
  const bool has_landlock = confinement.landlock_abi > 0;
  const bool landlock_hides =
      has_landlock && confinement.has_listener() &&
      rules.hide_patterns.empty() &&
      std::all_of(
          rules.hidden.begin(), rules.hidden.end(),
          [&](const auto& path) { return CanWithhold(policy, path.value); });
  if ((policy.HidesByRule() && !landlock_hides) ||
      (HasReadBoundary(policy) && !has_landlock)) {
    return ReadTrap::kAll;
  }
  if (!confinement.has_namespaces() ||
      (confinement.backend == Backend::kNative &&
       ExpectsUngrantedReads(policy))) {
    return ReadTrap::kGaps;
  }
  return ReadTrap::kNone;
}

class MountPlanner {
 public:
  MountPlanner(const Confinement& confinement, const FilePolicy& policy,
               MountPlan& plan)
      : confinement_(confinement), policy_(policy), plan_(plan) {}

  void CoverSecret(const std::string& secret) {
    landlock_withholds_ = LandlockWithholds(confinement_, policy_, secret);
    Cover(secret);
  }

 private:
  // Covers `path`; or if something in it is revealed, its other entries.
  void Cover(const std::string& path) {
    const ErrnoOr<FileInfo> info = StatAt(AT_FDCWD, path);
    // Where a link leads is a secret of its own.
    if (!info.ok() || info->is_symlink()) return;
    if (!info->is_directory()) return CoverFile(path);
    const ZoneMap& zones = policy_.zones();
    const auto shows_through = [&](const std::string& revealed) {
      return IsWithin(revealed, path) && PathExists(revealed) &&
             zones.LocateByPrefix(revealed).zone != Zone::kHidden;
    };
    const auto& revealed = zones.revealed();
    if (std::any_of(revealed.begin(), revealed.end(), shows_through)) {
      if (const auto names = ListDirectory(AT_FDCWD, path); names.ok()) {
        for (const std::string& name : *names) {
          const std::string child = JoinPath(path, name);
          if (zones.LocateByPrefix(child).zone == Zone::kHidden) Cover(child);
        }
        return;
      }
    }
    plan_.covered_directories.push_back(path);
  }

  void CoverFile(const std::string& path) {
    const Masking& masking = policy_.rules().masking;
    if (const MaskedFile* file = FindMaskedFile(masking, path)) {
      if (const auto bytes = ReadFile(path, kMaxMaskedBytes); bytes.ok()) {
        plan_.views.push_back({path, Mask(*bytes, *file, masking).text});
        return;
      }
    }
    if (!landlock_withholds_) {
      plan_.covered_files.push_back(path);
    }
  }

  const Confinement& confinement_;
  const FilePolicy& policy_;
  MountPlan& plan_;
  bool landlock_withholds_ = false;  // The secret that is being covered.
};

using Paths = std::vector<absl::string_view>;

// They point into the policy.
Paths WithheldPaths(const Confinement& confinement, const FilePolicy& policy) {
  Paths withheld;
  for (const std::string& secret : policy.zones().secrets()) {
    if (LandlockWithholds(confinement, policy, secret)) {
      withheld.push_back(secret);
    }
  }
  if (confinement.read_trap != ReadTrap::kAll) {
    for (const auto& path : policy.rules().hidden) {
      withheld.push_back(path.value);
    }
  }
  return withheld;
}

// For a directory that cannot be granted entry by entry: the places where the
// run is known to have programs.
std::vector<std::string> ProgramDirectories(const FileRules& rules) {
  std::vector<std::string> paths = {rules.dirs.cache};
  for (const PathList* list :
       {&rules.writable, &rules.readable, &rules.agent_state}) {
    for (const auto& path : *list) paths.push_back(path.value);
  }
  const std::string search_path = GetEnv("PATH");
  for (const absl::string_view entry : absl::StrSplit(search_path, ':')) {
    // With the libraries and helpers that are installed beside it.
    if (IsWithin(entry, rules.dirs.home) && entry != rules.dirs.home) {
      paths.push_back(JoinPath(
          rules.dirs.home,
          PathComponents(RelativePath(entry, rules.dirs.home)).front()));
    } else if (absl::StartsWith(entry, "/") && Dirname(entry) != "/") {
      paths.emplace_back(Dirname(entry));
    }
  }
  return paths;
}

absl::Status GrantWithinBoundary(const FilePolicy& policy,
                                 const Paths& withheld, Ruleset& ruleset,
                                 ReadGrants& grants) {
  const ZoneMap& zones = policy.zones();
  const std::string& home = policy.rules().dirs.home;
  for (const std::string& path : zones.readable_roots()) {
    if (!PathExists(path)) continue;
    Paths around = withheld;
    if (IsWithin(home, path) && !zones.LocateByPrefix(home).readable) {
      around.push_back(home);
    } else {
      RETURN_IF_ERROR(ruleset.Allow(path, Grant::kList));
    }
    RETURN_IF_ERROR(grants.AllowAround(CanonicalPath(path), around));
  }
  return absl::OkStatus();
}

absl::Status GrantReads(const Confinement& confinement,
                        const FilePolicy& policy, Ruleset& ruleset) {
  const FileRules& rules = policy.rules();
  // Without a boundary, one grant at the end lets every directory be listed.
  ReadGrants grants(ruleset,
                    HasReadBoundary(policy) ? Grant::kRead : Grant::kReadFiles,
                    confinement.read_trap == ReadTrap::kNone
                        ? ""
                        : JoinPath(rules.dirs.state, "listings"));
  Paths withheld = WithheldPaths(confinement, policy);
  // Such as a public key, in a directory that is withheld.
  for (const std::string& path : policy.zones().revealed()) {
    const Place place = policy.zones().LocateByPrefix(path);
    const ErrnoOr<FileInfo> info = StatAt(AT_FDCWD, path);
    if (!info.ok() || info->is_symlink() || place.zone == Zone::kHidden ||
        !place.readable) {
      continue;
    }
    Paths inside = withheld;
    std::erase_if(inside, [&](const auto& p) { return IsWithin(path, p); });
    if (inside.size() < withheld.size()) {
      RETURN_IF_ERROR(grants.AllowAround(path, inside));
    }
  }
  if (HasReadBoundary(policy)) {
    return GrantWithinBoundary(policy, withheld, ruleset, grants);
  }
  // Other terminals and raw disks are in /dev.
  withheld.emplace_back("/dev");
  RETURN_IF_ERROR(grants.AllowAround("/", withheld));
  if (grants.skipped_directories()) {
    for (const std::string& path : ProgramDirectories(rules)) {
      RETURN_IF_ERROR(grants.AllowAround(CanonicalPath(path), withheld));
    }
  }
  withheld.pop_back();
  RETURN_IF_ERROR(grants.AllowAround("/dev/shm", withheld));
  // It may lie in a directory that can be entered but not listed.
  RETURN_IF_ERROR(grants.AllowAround(rules.workspace, withheld));
  return ruleset.Allow("/", Grant::kList);
}

}  // namespace

absl::StatusOr<Confinement> PlanConfinement(Backend backend, int landlock_abi,
                                            const FilePolicy& policy) {
  Confinement confinement = {
      backend, backend == Backend::kBubblewrap ? 0 : landlock_abi};
  confinement.read_trap = ChooseReadTrap(confinement, policy);
  if (confinement.read_trap == ReadTrap::kAll && !confinement.has_listener()) {
    return absl::FailedPreconditionError(
        "it cannot enforce hide rules, since it does not see every read");
  }
  return confinement;
}

MountPlan PlanMounts(const Confinement& confinement, const FilePolicy& policy) {
  if (!confinement.has_namespaces()) return {};
  const ZoneMap& zones = policy.zones();
  const FileRules& rules = policy.rules();
  MountPlan plan;
  MountPlanner planner(confinement, policy, plan);
  // In sorted order, so a directory comes before what it holds.
  for (const std::string& secret : zones.secrets()) {
    const auto covers_it = [&](const auto& directory) {
      return IsWithin(secret, directory);
    };
    if (std::none_of(plan.covered_directories.begin(),
                     plan.covered_directories.end(), covers_it)) {
      planner.CoverSecret(secret);
    }
  }
  if (!zones.LocateByPrefix("/tmp").has_rules_below) {
    plan.private_tmp = policy.survey().private_temp_dir;
  }
  if (confinement.backend == Backend::kBubblewrap) {
    plan.writable = zones.GrantableFreeRoots();
    for (const auto& device : rules.devices) {
      plan.devices.push_back(device.value);
    }
  }
  return plan;
}

absl::StatusOr<Ruleset> BuildRuleset(const Confinement& confinement,
                                     const FilePolicy& policy, int terminal) {
  ASSIGN_OR_RETURN(Ruleset ruleset, Ruleset::Create(confinement));
  RETURN_IF_ERROR(GrantReads(confinement, policy, ruleset));
  for (const std::string& root : policy.zones().GrantableFreeRoots()) {
    RETURN_IF_ERROR(ruleset.Allow(root, Grant::kFree));
  }
  // Seen as /tmp, it is not below the cache that holds it.
  RETURN_IF_ERROR(
      ruleset.Allow(policy.survey().private_temp_dir, Grant::kFree));
  for (const std::string& device : policy.zones().devices()) {
    RETURN_IF_ERROR(ruleset.Allow(device, Grant::kReadWrite));
  }
  if (terminal >= 0) {
    RETURN_IF_ERROR(ruleset.Allow(terminal, Grant::kReadWrite));
  }
  return ruleset;
}

}  // namespace cordon
