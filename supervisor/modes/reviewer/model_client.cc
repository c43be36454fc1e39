#include "modes/reviewer/model_client.h"

#include <netdb.h>
#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "core/base/fd.h"
#include "core/base/files.h"
#include "core/base/packet.h"
#include "core/base/unix_socket.h"
#include "core/base/user_dirs.h"
#include "core/confine/helpers/helper_process.h"
#include "core/policy/network/domain_pattern.h"
#include "modes/reviewer/model_proxy.h"

namespace cordon::modes {
namespace {

bool BecomesReady(int fd, short events, absl::Time deadline) {
  pollfd wanted = {fd, events, 0};
  int ready = 0;
  do {
    const int64_t left = absl::ToInt64Milliseconds(deadline - absl::Now());
    ready = poll(&wanted, 1, static_cast<int>(std::max<int64_t>(left, 0)));
  } while (ready < 0 && errno == EINTR);
  return ready == 1;
}

using AddressList = std::unique_ptr<addrinfo, decltype(&freeaddrinfo)>;

absl::StatusOr<AddressList> LookUpServer(const Destination& server,
                                         int family) {
  const addrinfo hints = {.ai_family = family, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int error =
          getaddrinfo(server.host.c_str(), absl::StrCat(server.port).c_str(),
                      &hints, &found);
      error != 0) {
    return absl::FailedPreconditionError(absl::StrCat(
        "cannot resolve ", server.host, ": ", gai_strerror(error)));
  }
  return AddressList(found, freeaddrinfo);
}

absl::StatusOr<UniqueFd> ConnectToServer(const Destination& server,
                                         absl::Time deadline) {
  ASSIGN_OR_RETURN(const AddressList found, LookUpServer(server, AF_UNSPEC));
  for (const addrinfo* address = found.get(); address != nullptr;
       address = address->ai_next) {
    UniqueFd fd(socket(address->ai_family,
                       SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
    // An address that stays silent must leave time for the next.
    const absl::Duration share =
        (deadline - absl::Now()) / (address->ai_next == nullptr ? 1 : 4);
    int error = 0;
    socklen_t size = sizeof error;
    if ((connect(fd.get(), address->ai_addr, address->ai_addrlen) == 0 ||
         errno == EINPROGRESS) &&
        BecomesReady(fd.get(), POLLOUT, absl::Now() + share) &&
        getsockopt(fd.get(), SOL_SOCKET, SO_ERROR, &error, &size) == 0 &&
        error == 0) {
      return fd;
    }
  }
  return absl::FailedPreconditionError("cannot connect to " +
                                       server.ToString());
}

absl::StatusOr<UniqueFd> ConnectToPath(const std::string& path) {
  UniqueFd fd(socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  if (!ConnectUnix(fd.get(), path).ok()) {
    return absl::FailedPreconditionError("cannot connect to " + path);
  }
  return fd;
}

absl::StatusOr<std::string> FirstAddressOf(const Destination& server,
                                           int family) {
  ASSIGN_OR_RETURN(const AddressList found, LookUpServer(server, family));
  char text[NI_MAXHOST];
  if (getnameinfo(found->ai_addr, found->ai_addrlen, text, sizeof text, nullptr,
                  0, NI_NUMERICHOST) != 0) {
    return absl::FailedPreconditionError("cannot resolve " + server.host);
  }
  return text;
}

// Connects to the model's server, or to the user's proxy, which is then noted
// in `job`.
absl::StatusOr<UniqueFd> ConnectForJob(ModelJob& job, absl::Time deadline) {
  const std::string& url = job.request.url;
  ASSIGN_OR_RETURN(Destination server, ParseDestination(url));
  const uint16_t usual_port =
      absl::StartsWithIgnoreCase(url, "https:") ? kHttpsPort : kHttpPort;
  if (server.port == kAnyPort) server.port = usual_port;
  ASSIGN_OR_RETURN(const std::optional<ModelProxy> proxy,
                   FindModelProxy({server.host, usual_port}, GetEnv));
  if (!proxy) return ConnectToServer(server, deadline);

  job.proxy_url = proxy->url;
  if (proxy->needs != ModelProxy::Needs::kName) {
    const bool takes_any = proxy->needs == ModelProxy::Needs::kAddress;
    ASSIGN_OR_RETURN(job.address,
                     FirstAddressOf(server, takes_any ? AF_UNSPEC : AF_INET));
  }
  return proxy->socket_path.empty() ? ConnectToServer(proxy->server, deadline)
                                    : ConnectToPath(proxy->socket_path);
}

// Empty for the system's own.
std::string TrustedCertificatesFile() {
  const std::string bundle = GetEnv("CURL_CA_BUNDLE");
  return bundle.empty() ? GetEnv("SSL_CERT_FILE") : bundle;
}

absl::StatusOr<Message> RunModelJob(ModelJob job, absl::Time deadline) {
  ASSIGN_OR_RETURN(
      const std::unique_ptr<HelperProcess> client,
      HelperProcess::Start({kModelClientProgram, {TrustedCertificatesFile()}}));
  ASSIGN_OR_RETURN(const UniqueFd connection, ConnectForJob(job, deadline));
  ASSIGN_OR_RETURN(const UniqueFd file, MakeMemoryFile(EncodeModelJob(job)));
  if (!SendMessage(client->channel(), "job", {connection.get(), file.get()})
           .ok()) {
    return Message();
  }
  if (!BecomesReady(client->channel(), POLLIN, deadline)) {
    return absl::DeadlineExceededError("no answer in time");
  }
  ErrnoOr<Message> answer = ReceiveMessage(client->channel());
  return answer.ok() ? *std::move(answer) : Message();
}

}  // namespace

ModelAnswer AskModel(ReviewerProvider provider, const HttpRequest& request,
                     absl::Time deadline) {
  const absl::StatusOr<Message> answer =
      RunModelJob({provider, request}, deadline);
  return answer.ok() ? DecodeModelAnswer(answer->bytes)
                     : ModelAnswer{answer.status()};
}

}  // namespace cordon::modes
