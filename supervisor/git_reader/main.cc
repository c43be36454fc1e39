// cordon-git-reader parses git's objects, references and indexes for the
// supervisor. A run, or whoever it fetched from, may have written them, so this
// process has no rights: it reads only the files that it is handed, and can
// only answer.

#include <openssl/crypto.h>
#include <unistd.h>

#include <memory>

#include "core/base/files.h"
#include "core/base/packet.h"
#include "core/confine/helpers/helper_sandbox.h"
#include "core/git/reader_protocol.h"
#include "git_reader/files.h"
#include "git_reader/requests.h"

namespace cordon::git_reader {
namespace {

namespace protocol = git::protocol;

Errno SendAnswer(int channel, absl::StatusOr<Answer> answer) {
  absl::StatusOr<UniqueFd> file = UniqueFd();
  if (answer.ok() && answer->file) file = MakeMemoryFile(*answer->file);
  if (!file.ok()) answer = file.status();
  if (!answer.ok()) {
    return SendMessage(
        channel, protocol::Join({protocol::kFailed,
                                 std::string(answer.status().message())}));
  }
  answer->fields.insert(answer->fields.begin(), protocol::kDone);
  const int fd = file->get();
  return SendMessage(channel, protocol::Join(answer->fields),
                     absl::MakeConstSpan(&fd, file->valid() ? 1 : 0));
}

int Serve() {
  OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG, nullptr);
  const UniqueFd channel = EnterHelperSandbox();
  RemoteFiles files(channel.get());
  RequestHandler handler(files);
  while (true) {
    const ErrnoOr<Message> request = ReceiveMessage(channel.get());
    if (!request.ok() || request->bytes.empty()) return 0;
    std::unique_ptr<Mapping> file;
    if (!request->fds.empty()) {
      file = Mapping::Of(request->fds[0].get());
      if (file == nullptr) return 1;
    }
    if (!SendAnswer(channel.get(),
                    handler.Handle(protocol::Split(request->bytes),
                                   file == nullptr ? "" : file->bytes()))
             .ok()) {
      return 1;
    }
  }
}

}  // namespace
}  // namespace cordon::git_reader

// _exit, because what sanitizers do at exit needs rights that are gone.
int main() { _exit(cordon::git_reader::Serve()); }
