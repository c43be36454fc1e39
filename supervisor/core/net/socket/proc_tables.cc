#include "core/net/socket/proc_tables.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstring>
#include <memory>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/base/fd.h"
#include "core/base/files.h"
#include "core/base/processes.h"

namespace cordon::net {
namespace {

// "0100007F:1F90": words of the address as they lie in memory, and the port.
std::optional<Endpoint> ParseProcEndpoint(absl::string_view text) {
  const std::pair<absl::string_view, absl::string_view> parts =
      absl::StrSplit(text, ':');
  const size_t words = parts.first.size() / 8;
  uint32_t port = 0;
  if (words > 4 || !absl::SimpleHexAtoi(parts.second, &port)) {
    return std::nullopt;
  }
  IpAddress::Bytes bytes = IpAddress::V4(0).bytes();
  for (size_t i = 0; i < words; ++i) {
    uint32_t word = 0;
    if (!absl::SimpleHexAtoi(parts.first.substr(8 * i, 8), &word)) {
      return std::nullopt;
    }
    memcpy(&bytes[4 * (4 - words + i)], &word, sizeof word);
  }
  return Endpoint{IpAddress(bytes), static_cast<uint16_t>(port)};
}

bool TableListensAt(const char* path, const Endpoint& endpoint) {
  const std::unique_ptr<FILE, int (*)(FILE*)> table(fopen(path, "re"), fclose);
  char line[256];
  while (table != nullptr && fgets(line, sizeof line, table.get()) != nullptr) {
    const std::vector<absl::string_view> columns =
        absl::StrSplit(line, ' ', absl::SkipEmpty());
    const std::optional<Endpoint> local =
        columns.size() > 3 ? ParseProcEndpoint(columns[1]) : std::nullopt;
    if (!local) continue;
    if (columns[3] != "0A") break;  // Listeners come first.
    if (local->port == endpoint.port && (local->address.is_unspecified() ||
                                         local->address == endpoint.address)) {
      return true;
    }
  }
  return false;
}

std::vector<pid_t> OwnDescendants() {
  absl::flat_hash_map<pid_t, std::vector<pid_t>> children;
  for (const pid_t pid : AllProcesses()) {
    if (const std::optional<ProcessInfo> info = DescribeProcess(pid)) {
      children[info->parent].push_back(pid);
    }
  }
  std::vector<pid_t> found = std::exchange(children[getpid()], {});
  for (size_t i = 0; i < found.size(); ++i) {
    const std::vector<pid_t> more = std::exchange(children[found[i]], {});
    found.insert(found.end(), more.begin(), more.end());
  }
  return found;
}

}  // namespace

std::optional<ino_t> SocketInodeIn(absl::string_view link) {
  ino_t inode = 0;
  if (absl::ConsumePrefix(&link, "socket:[") &&
      absl::ConsumeSuffix(&link, "]") && absl::SimpleAtoi(link, &inode)) {
    return inode;
  }
  return std::nullopt;
}

bool HostListensAt(const Endpoint& endpoint) {
  return (endpoint.address.is_v4() &&
          TableListensAt("/proc/self/net/tcp", endpoint)) ||
         TableListensAt("/proc/self/net/tcp6", endpoint);
}

bool HostHasAbstractSocket(absl::string_view name) {
  return absl::StrContains(ReadProcFile(AT_FDCWD, "/proc/self/net/unix"),
                           absl::StrCat(" ", name, "\n"));
}

void ForEachSocketOfDescendants(
    absl::FunctionRef<void(ino_t inode, const std::string& link)> visit) {
  for (const pid_t pid : OwnDescendants()) {
    const std::string process = absl::StrCat("/proc/", pid);
    for (const std::string& number : NamesIn(AT_FDCWD, process + "/fd")) {
      const std::string link = absl::StrCat(process, "/fd/", number);
      const ErrnoOr<std::string> target = ReadLink(AT_FDCWD, link);
      if (const auto inode = SocketInodeIn(target.ok() ? *target : "")) {
        visit(*inode, link);
      }
    }
  }
}

}  // namespace cordon::net
