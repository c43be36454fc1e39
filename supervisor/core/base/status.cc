#include "core/base/status.h"

#include <cstring>

#include "absl/strings/str_cat.h"

namespace cordon {

// absl::ErrnoToStatus would first make a table of all messages, at each start.
absl::Status Errno::ToStatus(absl::string_view what) const {
  if (ok()) return absl::OkStatus();
  return absl::Status(absl::ErrnoToStatusCode(value_),
                      absl::StrCat(what, ": ", std::strerror(value_)));
}

absl::Status Annotate(const absl::Status& status, absl::string_view context) {
  if (status.ok()) return status;
  return absl::Status(status.code(),
                      absl::StrCat(context, ": ", status.message()));
}

}  // namespace cordon
