#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "absl/strings/numbers.h"
#include "core/base/byte_reader.h"
#include "core/base/encoding.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/base/user_dirs.h"
#include "core/secrets/run_directory.h"
#include "relay/secrets/git/ssh_transport.h"

namespace cordon::secrets {
namespace {

constexpr int kSshErrorStatus = 255;

bool ReceiveAll(int socket, std::string& bytes, size_t size) {
  bytes.resize(size);
  return recv(socket, bytes.data(), size, MSG_WAITALL) ==
         static_cast<ssize_t>(size);
}

void SendStandardInput(int socket) {
  std::string buffer(64 << 10, '\0');
  ssize_t count = 0;
  while ((count = read(STDIN_FILENO, buffer.data(), buffer.size())) > 0 &&
         WriteAll(socket, absl::string_view(buffer.data(), count)).ok()) {
  }
  shutdown(socket, SHUT_WR);
}

}  // namespace

int RunGitSshClient(const std::string& socket_path,
                    const std::vector<std::string>& arguments) {
  std::signal(SIGPIPE, SIG_IGN);
  Fields request = {CurrentDirectory().value_or(""), GetEnv("GIT_PROTOCOL")};
  request.insert(request.end(), arguments.begin(), arguments.end());
  absl::StatusOr<UniqueFd> connected = ConnectUnixSocket(socket_path);
  if (!connected.ok()) {
    Say(connected.status().message());
    return kSshErrorStatus;
  }
  // The other thread uses it until the process ends.
  const int socket = connected->Release();
  if (!WriteAll(socket, EncodeStrings({EncodeStrings(request)})).ok()) {
    return kSshErrorStatus;
  }
  std::thread(SendStandardInput, socket).detach();

  std::string message;
  while (ReceiveAll(socket, message, 4) &&
         ReceiveAll(socket, message, ByteReader(message).Number(4)) &&
         !message.empty()) {
    const auto channel = static_cast<SshChannel>(message[0]);
    const absl::string_view bytes = absl::string_view(message).substr(1);
    if (channel == SshChannel::kStatus) {
      int status = 0;
      return absl::SimpleAtoi(bytes, &status) ? status : kSshErrorStatus;
    }
    const int fd =
        channel == SshChannel::kOutput ? STDOUT_FILENO : STDERR_FILENO;
    if (!WriteAll(fd, bytes).ok()) break;
  }
  return kSshErrorStatus;
}

}  // namespace cordon::secrets
