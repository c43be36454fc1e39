#ifndef CORDON_AGENTS_APPROVAL_STORE_H_
#define CORDON_AGENTS_APPROVAL_STORE_H_

#include <string>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "core/base/status.h"
#include "core/base/user_dirs.h"

namespace cordon::agents {

// A set of texts that the user has approved: one file each, in a folder of
// Cordon's state, which no run can reach. A file holds a line with the format's
// version and then the whole text, so only an exact match ever counts.
class ApprovalStore {
 public:
  ApprovalStore(const UserDirs& dirs, absl::string_view folder);

  absl::Status Add(absl::string_view text) const;
  bool Contains(absl::string_view text) const;
  // Of several who try at once, one succeeds.
  bool Take(absl::string_view text) const;
  void ForgetOlderThan(absl::Duration age) const;

 private:
  std::string PathOf(absl::string_view text) const;

  std::string directory_;
};

}  // namespace cordon::agents

#endif  // CORDON_AGENTS_APPROVAL_STORE_H_
