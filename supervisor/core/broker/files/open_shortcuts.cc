#include "core/broker/files/open_shortcuts.h"

#include <fcntl.h>

#include <string>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "core/base/files.h"
#include "core/broker/decode/kernel_coverage.h"
#include "shim/wire.h"

namespace cordon {
namespace {

// Files without a Landlock grant can appear only in the directories above
// guarded paths. Two files that every program loads may lie there, but those
// were there when the ruleset was built.
bool IsFarFromGaps(const FilePolicy& policy, const std::string& path) {
  if (path == "/etc/ld.so.cache" ||
      absl::c_linear_search(policy.survey().own_files, path)) {
    return true;
  }
  const absl::string_view top =
      absl::string_view(path).substr(0, path.find('/', 1));
  return absl::StartsWith(top, "/") && top != "/dev" &&
         !absl::StrContains(path, "/fd/") &&
         !policy.zones().LocateByPrefix(top).has_rules_below;
}

}  // namespace

bool CanLeaveToLandlock(FileCall& file_call, const OpenOperation& operation) {
  const FileContext& context = file_call.context();
  if ((operation.flags & (O_ACCMODE | O_CREAT | O_TRUNC)) != O_RDONLY ||
      !MayContinue(context.confinement, file_call.call())) {
    return false;
  }
  if ((operation.flags & (O_PATH | O_DIRECTORY)) != 0) return true;
  // The shim reports a read only after Landlock has refused it.
  if (file_call.call().argument(5) == CORDON_TAG_REPORT) return false;
  return context.confinement.read_trap == ReadTrap::kNone ||
         IsFarFromGaps(context.policy, operation.where.path);
}

bool LandlockGrants(const FileContext& context, const Node& node) {
  const Place place = context.policy.zones().LocateByPrefix(node.path);
  return place.zone == Zone::kDevice ||
         (place.zone == Zone::kFree &&
          absl::c_linear_search(context.granted_roots, place.root));
}

// It changes nothing and logs nothing, so it need not ask whether the caller is
// still waiting: handing the file over fails if not.
std::optional<ErrnoOr<UniqueFd>> TryPlainRead(FileCall& file_call,
                                              const PathArgument& where,
                                              int flags) {
  std::optional<std::string> path =
      SpelledPath(file_call.context().view, file_call.call().caller(), where);
  if (!path) return std::nullopt;
  const FileObject object = {*std::move(path), S_IFREG, Origin::kUser};
  if (!file_call.Judge(FileOp::kRead, object).allowed()) return std::nullopt;

  // Opening a FIFO or a device has effects, so the type is looked at first. An
  // empty file may be one of /proc, mounted elsewhere.
  const auto is_plain = [](const ErrnoOr<FileInfo>& info) {
    return info.ok() && info->is_regular() && info->size > 0;
  };
  const ErrnoOr<FileInfo> seen = StatAt(AT_FDCWD, object.path);
  if (seen.status().value() == ENOENT &&
      OpenWithoutLinks(AT_FDCWD, object.path, O_PATH | O_CLOEXEC)
              .status()
              .value() == ENOENT) {
    return Errno(ENOENT);
  }
  if (!is_plain(seen)) return std::nullopt;
  ErrnoOr<UniqueFd> fd =
      OpenWithoutLinks(AT_FDCWD, object.path, flags | O_NONBLOCK);
  if (!fd.ok() || !is_plain(StatAt(fd->get()))) return std::nullopt;
  if ((flags & O_NONBLOCK) == 0) fcntl(fd->get(), F_SETFL, flags);
  return fd;
}

}  // namespace cordon
