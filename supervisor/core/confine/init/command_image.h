#ifndef CORDON_CORE_CONFINE_INIT_COMMAND_IMAGE_H_
#define CORDON_CORE_CONFINE_INIT_COMMAND_IMAGE_H_

#include <linux/filter.h>

#include <string>
#include <vector>

#include "core/base/fd.h"
#include "core/base/status.h"
#include "core/confine/confinement.h"

namespace cordon {

enum class Lifetime {
  kCommand,      // The tree ends when the command does.
  kLastProcess,  // Background jobs go on.
};

// What init needs to confine the command. It is handed over after init has been
// spawned, so that the supervisor prepares it while init sets up namespaces.
struct CommandImage {
  Confinement confinement;
  Lifetime lifetime = Lifetime::kCommand;
  std::vector<sock_filter> filter;
  std::vector<std::string> arguments;
};

// To and from a memory file, since arguments may exceed any one message.
absl::StatusOr<UniqueFd> StoreImage(const CommandImage& image);
absl::StatusOr<CommandImage> LoadImage(int fd);

}  // namespace cordon

#endif  // CORDON_CORE_CONFINE_INIT_COMMAND_IMAGE_H_
