// Landlock has no exceptions: a grant covers all below its path. So a directory
// that holds a withheld path is not granted, and each of its other entries is.
// An entry that appears there later has no grant, which is what keeps a
// credential unreadable when it is saved during the run.

#ifndef CORDON_CORE_CONFINE_READ_GRANTS_H_
#define CORDON_CORE_CONFINE_READ_GRANTS_H_

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/base/status.h"
#include "core/confine/landlock.h"

namespace cordon {

// Whether the directory has too many entries to go through at every start.
bool IsCrowded(const std::string& directory);

class ReadGrants {
 public:
  // With a `cache_directory`, a crowded directory gets grants only where there
  // may be programs, and the broker has to open the rest. Runs must not be able
  // to write to the cache.
  ReadGrants(Ruleset& ruleset, Grant grant, std::string cache_directory)
      : ruleset_(ruleset),
        grant_(grant),
        cache_directory_(std::move(cache_directory)) {}

  // Grants reading of `root` less the `withheld` paths.
  absl::Status AllowAround(const std::string& root,
                           absl::Span<const absl::string_view> withheld);

  // Whether some subdirectories were left without a grant, because there were
  // too many or their parent could not be listed.
  bool skipped_directories() const { return skipped_directories_; }

 private:
  std::vector<std::string> ProgramEntries(int directory);

  Ruleset& ruleset_;
  const Grant grant_;
  const std::string cache_directory_;
  bool skipped_directories_ = false;
};

}  // namespace cordon

#endif  // CORDON_CORE_CONFINE_READ_GRANTS_H_
