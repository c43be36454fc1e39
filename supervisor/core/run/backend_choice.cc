#include "core/run/backend_choice.h"

#include <algorithm>
#include <climits>

#include "absl/strings/str_cat.h"
#include "core/base/nesting.h"
#include "core/confine/confinement_plan.h"
#include "core/confine/host_probes.h"
#include "core/confine/init/early_sandbox.h"
#include "core/filters/filters.h"

namespace cordon {
namespace {

// ABI 1 cannot allow a rename from one directory to another.
constexpr int kOldestLandlockAbi = 2;

constexpr absl::string_view kNoLandlock =
    "this kernel has no Landlock, or one older than Linux 5.19's";

std::vector<Backend> Candidates(const Rules& rules, int landlock_abi) {
  if (const auto chosen = BackendNamed(rules.backend.value)) return {*chosen};
  if (landlock_abi < kOldestLandlockAbi) return {Backend::kBubblewrap};
  return {Backend::kNative, Backend::kPortable};
}

absl::Status NothingUsable(const Rules& rules, Backend last,
                           const absl::Status& why) {
  if (rules.backend.value == Name(last) || last != Backend::kBubblewrap) {
    return absl::UnavailableError(absl::StrCat(
        "the ", Name(last), " back end does not work here: ", why.message(),
        "; see `cordon doctor`"));
  }
  return absl::UnavailableError(absl::StrCat(
      "cannot confine anything on this host: ", kNoLandlock,
      ", and bubblewrap failed (", why.message(),
      "). Boot with `landlock` in lsm=, or install bubblewrap and allow user "
      "namespaces; see `cordon doctor`"));
}

}  // namespace

BackendChoice::BackendChoice(const Rules& rules, const Launch& launch)
    : rules_(rules),
      launch_(launch),
      landlock_abi_(
          std::min(LandlockAbi(), launch.max_landlock_abi.value_or(INT_MAX))),
      candidates_(Candidates(rules, landlock_abi_)),
      first_(Begin(candidates_.front())) {}

absl::StatusOr<std::unique_ptr<Sandbox>> BackendChoice::Begin(
    Backend backend) const {
  if (backend != Backend::kBubblewrap && landlock_abi_ < kOldestLandlockAbi) {
    return absl::UnavailableError(kNoLandlock);
  }
  return launch_.early != nullptr
             ? launch_.early->Begin(backend, launch_.inherited_fds)
             : Sandbox::Begin(backend, launch_.inherited_fds);
}

absl::StatusOr<PreparedSandbox> BackendChoice::Prepare(
    Backend backend, absl::StatusOr<std::unique_ptr<Sandbox>> begun,
    const FilePolicy& policy, int terminal,
    MountCallback while_init_mounts) const {
  RETURN_IF_ERROR(begun.status());
  PreparedSandbox prepared = {*std::move(begun)};
  ASSIGN_OR_RETURN(prepared.confinement,
                   PlanConfinement(backend, landlock_abi_, policy));
  const Confinement& confinement = prepared.confinement;
  const MountPlan mounts = PlanMounts(confinement, policy);
  RETURN_IF_ERROR(prepared.sandbox->Mount(mounts));
  prepared.view = {confinement.has_namespaces(),
                   backend == Backend::kBubblewrap,
                   prepared.sandbox->root_pid(), mounts.private_tmp};

  if (confinement.landlock_abi > 0) {
    ASSIGN_OR_RETURN(prepared.ruleset,
                     BuildRuleset(confinement, policy, terminal));
  }
  const absl::Span<const sock_filter> filter = PrecompiledFilter(confinement);
  prepared.filter.assign(filter.begin(), filter.end());
  if (filter.empty()) {
    ASSIGN_OR_RETURN(prepared.filter, CompileFilterFor(confinement));
  }
  while_init_mounts(prepared);
  RETURN_IF_ERROR(prepared.sandbox->AwaitReady());
  return prepared;
}

absl::StatusOr<PreparedSandbox> BackendChoice::Finish(
    const FilePolicy& policy, int terminal,
    MountCallback while_init_mounts) && {
  absl::StatusOr<PreparedSandbox> prepared =
      Prepare(candidates_.front(), std::move(first_), policy, terminal,
              while_init_mounts);
  for (size_t next = 1; !prepared.ok() && next < candidates_.size(); ++next) {
    prepared = Prepare(candidates_[next], Begin(candidates_[next]), policy,
                       terminal, while_init_mounts);
  }
  if (prepared.ok()) return prepared;
  return NothingUsable(rules_, candidates_.back(), prepared.status());
}

absl::Status ListenerHeldError() {
  return absl::UnavailableError(
      "this host already holds a seccomp listener (WSL2 with mirrored "
      "networking does, and so do some sandboxes), and a process can have only "
      "one. `--backend shim` or CORDON_BACKEND=shim works without, but static "
      "programs cannot write to the project there; see `cordon doctor`");
}

absl::Status CanConfine(const Rules& rules) {
  if (IsInsideRun()) return absl::OkStatus();
  const int abi = LandlockAbi();
  const Backend backend = Candidates(rules, abi).back();
  if (backend != Backend::kShim && IsListenerHeld()) return ListenerHeldError();
  absl::Status status;
  if (backend != Backend::kBubblewrap && abi < kOldestLandlockAbi) {
    status = absl::UnavailableError(kNoLandlock);
  } else if (backend == Backend::kBubblewrap && FindBubblewrap().empty()) {
    status = absl::NotFoundError("bwrap is not installed");
  } else if (backend != Backend::kPortable) {
    status = ProbeNamespaces();
  }
  return status.ok() ? status : NothingUsable(rules, backend, status);
}

}  // namespace cordon
