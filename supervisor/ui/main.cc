// cordon-ui PORT open|no-open: what `cordon ui` becomes.

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdint>
#include <memory>
#include <string>
#include <thread>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "commands/watch/control_client.h"
#include "config/load.h"
#include "core/base/files.h"
#include "core/base/spawn.h"
#include "core/base/text.h"
#include "ui/server.h"

namespace cordon::ui {
namespace {

// In a session of its own, so that Ctrl-C here leaves the browser open.
void OpenInBrowser(const std::string& url) {
  const ErrnoOr<pid_t> pid =
      Spawn({.arguments = {"xdg-open", url},
             .fds = {kNullDevice, kNullDevice, kNullDevice},
             .session = SpawnOptions::Session::kNew});
  std::thread([pid] {
    int status = 0;
    if (!pid.ok() || waitpid(*pid, &status, 0) < 0 || status != 0) {
      Say("xdg-open started no browser; open the address yourself");
    }
  }).detach();
}

absl::Status RunDashboard(absl::string_view port_text,
                          absl::string_view browser) {
  uint32_t port = 0;
  if (!absl::SimpleAtoi(port_text, &port) || port > UINT16_MAX) {
    return absl::InvalidArgumentError(
        absl::StrCat("--port takes 0 to 65535, not ", port_text));
  }
  RETURN_IF_ERROR(CheckOutsideRun());
  Site site;
  ASSIGN_OR_RETURN(site.dirs, FindUserDirs());
  ASSIGN_OR_RETURN(const std::string directory, CurrentDirectory());
  ASSIGN_OR_RETURN(site.workspace,
                   config::FindWorkspace("", directory, site.dirs.home));
  ASSIGN_OR_RETURN(const std::unique_ptr<Server> server,
                   Server::Listen(site, port));
  RETURN_IF_ERROR(WriteAll(STDOUT_FILENO, server->Url() + "\n"));
  if (isatty(STDERR_FILENO) != 0) {
    Say("whoever has this address can answer for you; Ctrl-C stops it");
  }
  if (browser == "open") OpenInBrowser(server->TicketUrl());
  return server->Serve();
}

}  // namespace
}  // namespace cordon::ui

int main(int argc, char** argv) {
  if (argc != 3) {
    cordon::Say("start the dashboard with `cordon ui`");
    return 2;
  }
  cordon::Say(cordon::ui::RunDashboard(argv[1], argv[2]).message());
  return 1;
}
