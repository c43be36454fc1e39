// cordon-notify BUS_ADDRESS: shows a run's held call on the desktop, by the
// freedesktop.org notification protocol. It connects to the session bus with
// the user's rights, and gives up all others before it reads from it.

#include <systemd/sd-bus.h>

#include <cstdint>
#include <string>
#include <utility>

#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "core/base/packet.h"
#include "core/confine/helpers/helper_sandbox.h"

namespace {

constexpr char kService[] = "org.freedesktop.Notifications";
constexpr char kObject[] = "/org/freedesktop/Notifications";

// Returns the notification's id, or 0 if the desktop shows none.
uint32_t ShowNotification(sd_bus* bus, const std::string& title,
                          const std::string& text) {
  // The body is markup, and a run chooses the names in it.
  const std::string body =
      absl::StrReplaceAll(text, {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}});
  constexpr uint32_t kReplacesNone = 0;
  constexpr int kNoEntries = 0;
  constexpr int32_t kDefaultTimeout = -1;
  sd_bus_message* reply = nullptr;
  uint32_t id = 0;
  if (sd_bus_call_method(bus, kService, kObject, kService, "Notify", nullptr,
                         &reply, "susssasa{sv}i", "Cordon", kReplacesNone,
                         "dialog-question", title.c_str(), body.c_str(),
                         kNoEntries, kNoEntries, kDefaultTimeout) >= 0) {
    sd_bus_message_read(reply, "u", &id);
  }
  sd_bus_message_unref(reply);
  return id;
}

void CloseNotification(sd_bus* bus, uint32_t id) {
  if (id == 0) return;
  sd_bus_call_method(bus, kService, kObject, kService, "CloseNotification",
                     nullptr, nullptr, "u", id);
}

}  // namespace

int main(int argc, char** argv) {
  sd_bus* bus = nullptr;
  if (argc != 2 || sd_bus_new(&bus) < 0 ||
      sd_bus_set_address(bus, argv[1]) < 0 ||
      sd_bus_set_bus_client(bus, 1) < 0 || sd_bus_start(bus) < 0) {
    return 1;
  }
  const cordon::UniqueFd channel = cordon::EnterHelperSandbox();
  for (uint32_t shown = 0;;) {
    const auto message = cordon::ReceiveMessage(channel.get());
    CloseNotification(bus, std::exchange(shown, 0));
    if (!message.ok() || message->bytes.empty()) return 0;
    const std::pair<std::string, std::string> parts =
        absl::StrSplit(message->bytes, absl::MaxSplits('\n', 1));
    if (!parts.first.empty()) {
      shown = ShowNotification(bus, parts.first, parts.second);
    }
  }
}
