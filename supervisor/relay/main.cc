// cordon-relay: the process that reads a run's network traffic. The supervisor
// starts it, and it has no rights but the sockets that it is sent.

#include <sys/resource.h>
#include <unistd.h>

#include <utility>

#include "core/confine/helpers/helper_sandbox.h"
#include "relay/flow.h"
#include "relay/relay.h"

int main() {
  namespace net = cordon::net;
  rlimit files;
  cordon::ErrnoOr<net::SplicePipe> pipe = net::SplicePipe::Create();
  if (!pipe.ok() || getrlimit(RLIMIT_NOFILE, &files) != 0) return 1;

  net::Relay(cordon::EnterHelperSandbox(), *std::move(pipe),
             net::RelayLimits::ForOpenFiles(files.rlim_cur))
      .Run();
  _exit(0);  // Exit handlers, such as a sanitizer's, need rights that it lacks.
}
