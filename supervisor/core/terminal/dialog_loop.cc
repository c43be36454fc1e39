#include "core/terminal/dialog_loop.h"

#include <optional>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/time/clock.h"

namespace cordon {
namespace {

// What arrives this soon was meant for the command, or is the terminal's reply
// to a query that the command sent.
constexpr absl::Duration kIgnoreKeysFor = absl::Milliseconds(500);
constexpr absl::Duration kDialogTick = absl::Milliseconds(20);
constexpr size_t kMaxAnswerBytes = 16;

constexpr char Control(char letter) { return letter & 0x1f; }

// Edits `line` by one key, and returns what to echo.
std::string Edit(std::string& line, char key) {
  if (key == '\x7f' || key == '\b') {
    if (line.empty()) return "";
    line.pop_back();
    return "\b \b";
  }
  if (line.size() >= kMaxAnswerBytes) return "";
  // An escape sequence spoils the line, so none can spell an answer.
  line += absl::ascii_isprint(key) ? key : '?';
  return {line.back()};
}

}  // namespace

DialogEnd RunDialog(UserTerminal& terminal, Dialog& dialog,
                    const std::atomic<bool>& stop) {
  absl::Time ignore_keys_until;
  const auto show = [&](const std::string& text) {
    terminal.WriteText(text);
    ignore_keys_until = absl::Now() + kIgnoreKeysFor;
  };
  const auto finish = [&terminal](DialogEnd end) {
    terminal.WriteText("\n");
    terminal.DiscardInput();
    return end;
  };

  const winsize size = terminal.Size();
  terminal.DiscardInput();
  show(dialog.Opening(size.ws_row > 0 ? size.ws_row : 24,
                      size.ws_col > 0 ? size.ws_col : 80));
  std::string line;
  while (!stop && terminal.IsOurs() && dialog.IsWanted()) {
    if (!terminal.WaitForInput(kDialogTick)) continue;
    for (const char key : terminal.Read().value_or("")) {
      if (key == Control('C')) {
        dialog.OnCancel();
        return finish(DialogEnd::kInterrupted);
      }
      if (absl::Now() < ignore_keys_until) continue;
      if (key == Control('D')) {
        dialog.OnCancel();
        return finish(DialogEnd::kOver);
      }
      if (key != '\r' && key != '\n') {
        terminal.Write(Edit(line, key));
      } else if (const auto reply = dialog.OnLine(std::exchange(line, {}))) {
        show("\n" + *reply);
      } else {
        return finish(DialogEnd::kOver);
      }
    }
  }
  return finish(DialogEnd::kOver);
}

}  // namespace cordon
