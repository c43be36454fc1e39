#include "core/base/installation.h"

#include <fcntl.h>

#include "absl/strings/str_cat.h"
#include "core/base/files.h"
#include "core/base/path.h"

namespace cordon {

absl::StatusOr<std::string> OwnExecutable() {
  return ReadLink(AT_FDCWD, "/proc/self/exe").ToStatusOr("/proc/self/exe");
}

absl::StatusOr<std::string> FindInstalledFile(absl::string_view name) {
  ASSIGN_OR_RETURN(const std::string self, OwnExecutable());
  // Installed, `cordon` is in PREFIX/bin and the rest in PREFIX/lib/cordon.
  // In the build directory, the tests lie one level below the programs.
  for (const char* directory : {".", "../lib/cordon", "../../bin", ".."}) {
    std::string path =
        NormalizePath(absl::StrCat(Dirname(self), "/", directory, "/", name));
    if (PathExists(path)) return path;
  }
  return absl::NotFoundError(
      absl::StrCat("the installation is incomplete: no ", name, " for ", self));
}

}  // namespace cordon
