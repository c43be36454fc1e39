// cordon-model-client [CERTIFICATES]: puts one question to a model, with no
// rights but the connection that the supervisor sends it.

#include <unistd.h>

#include <string>
#include <utility>

#include "core/base/files.h"
#include "core/base/packet.h"
#include "core/confine/helpers/helper_sandbox.h"
#include "modes/reviewer/client/http_client.h"
#include "modes/reviewer/client_protocol.h"
#include "modes/reviewer/model_api.h"

namespace cordon::modes {
namespace {

ModelAnswer AnswerJob(int channel, std::string certificates) {
  ErrnoOr<Message> message = ReceiveMessage(channel);
  if (!message.ok() || message->fds.size() != 2) {
    return {absl::InternalError("the model client got no job")};
  }
  const absl::StatusOr<ModelJob> job = DecodeModelJob(
      ReadAll(message->fds[1].get(), kMaxModelJobBytes).value_or(""));
  if (!job.ok()) return {job.status()};
  const absl::StatusOr<HttpResponse> response =
      Post(*job, std::move(message->fds[0]), std::move(certificates));
  if (!response.ok()) return {response.status()};
  return {DecodeResponse(job->provider, *response), response->retry_after};
}

}  // namespace
}  // namespace cordon::modes

int main(int argc, char** argv) {
  namespace modes = cordon::modes;
  std::string certificates = modes::StartHttpClient(argc > 1 ? argv[1] : "");
  const cordon::UniqueFd channel = cordon::EnterHelperSandbox();
  const std::string answer = modes::EncodeModelAnswer(
      modes::AnswerJob(channel.get(), std::move(certificates)));
  // LeakSanitizer's check at exit needs calls that the sandbox refuses.
  _exit(cordon::SendMessage(channel.get(), answer).ok() ? 0 : 1);
}
