#include "core/confine/init/command_image.h"

#include <cstring>

#include "core/base/encoding.h"
#include "core/base/files.h"

namespace cordon {

absl::StatusOr<UniqueFd> StoreImage(const CommandImage& image) {
  return MakeMemoryFile(EncodeStrings(
      {std::string(RawBytes(&image.confinement)),
       std::string(RawBytes(&image.lifetime)),
       std::string(RawBytes(image.filter.data(), image.filter.size())),
       EncodeStrings(image.arguments)}));
}

absl::StatusOr<CommandImage> LoadImage(int fd) {
  ASSIGN_OR_RETURN(const std::string bytes, ReadAll(fd, SIZE_MAX));
  const std::vector<std::string> parts = DecodeStrings(bytes).value();
  CommandImage image = {
      .filter = std::vector<sock_filter>(parts[2].size() / sizeof(sock_filter)),
      .arguments = DecodeStrings(parts[3]).value()};
  std::memcpy(&image.confinement, parts[0].data(), sizeof image.confinement);
  std::memcpy(&image.lifetime, parts[1].data(), sizeof image.lifetime);
  std::memcpy(image.filter.data(), parts[2].data(), parts[2].size());
  return image;
}

}  // namespace cordon
