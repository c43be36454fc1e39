// The only file that includes ncurses.

#include "commands/watch/watch_screen.h"

#include <unistd.h>

#include <chrono>
#include <clocale>
#include <csignal>
#include <future>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/time/clock.h"
#include "commands/watch/control_client.h"
#include "commands/watch/event_feed.h"
#include "commands/watch/watch_layout.h"
#include "core/base/colour.h"

// Otherwise erase, move, clear and timeout would be macros.
#define NCURSES_NOMACROS
#include <curses.h>

// From <term.h>, which makes macros of `lines`, `columns` and hundreds more.
extern "C" {
struct term;
int setupterm(const char* name, int fd, int* error);
term* set_curterm(term* terminal);
int del_curterm(term* terminal);
}

namespace cordon {
namespace {

constexpr absl::Duration kFrameTime = absl::Milliseconds(25);
constexpr absl::Duration kIdleTime = absl::Milliseconds(100);
constexpr absl::Duration kRunReplyTimeout = absl::Milliseconds(500);
constexpr int kControlC = 3;
constexpr int kControlL = 12;
constexpr int kControlZ = 26;

enum ColourPair : short { kRedPair = 1, kYellowPair };

void SetUpCurses() {
  raw();
  noecho();
  curs_set(0);
  set_escdelay(25);
  keypad(stdscr, true);
  nodelay(stdscr, true);
  if (ShouldUseColour() && has_colors()) {
    start_color();
    use_default_colors();
    init_pair(kRedPair, COLOR_RED, -1);
    init_pair(kYellowPair, COLOR_YELLOW, -1);
  }
}

int AttributesOf(LineStyle style) {
  const auto colour = [](ColourPair pair) {
    return COLORS > 0 ? COLOR_PAIR(pair) : 0;
  };
  switch (style) {
    case LineStyle::kBar:
    case LineStyle::kSelected:
      return A_REVERSE;
    case LineStyle::kHeading:
      return A_BOLD | A_UNDERLINE;
    case LineStyle::kQuestion:
      return A_BOLD | colour(kYellowPair);
    case LineStyle::kRefused:
      return A_BOLD | colour(kRedPair);
    case LineStyle::kPlain:
      break;
  }
  return A_NORMAL;
}

int ToWatchKey(int key) {
  constexpr std::pair<int, WatchKey> kKeys[] = {
      {KEY_UP, kKeyUp},        {KEY_DOWN, kKeyDown},
      {KEY_PPAGE, kKeyPageUp}, {KEY_NPAGE, kKeyPageDown},
      {KEY_END, kKeyEnd},      {KEY_ENTER, kKeyEnter},
      {'\b', kKeyBackspace},   {KEY_BACKSPACE, kKeyBackspace}};
  for (const auto& [curses_key, watch_key] : kKeys) {
    if (key == curses_key) return watch_key;
  }
  return key < KEY_MIN ? key : 0;
}

class WatchScreen {
 public:
  WatchScreen(const UserDirs& dirs, WatchState state, EventFeed feed)
      : dirs_(dirs), state_(std::move(state)), feed_(std::move(feed)) {}

  absl::Status Run() {
    ASSIGN_OR_RETURN(presence_, WatcherPresence::Begin(dirs_));
    // A terminal that has hung up is no longer one.
    while (isatty(STDIN_FILENO) != 0) {
      const bool pressed = TakeKeys();
      TakeQuestions();
      if (ending_) return *ending_;
      const bool due = pressed || absl::Now() - drawn_ >= kFrameTime;
      if (due) Draw();
      TakeEvents(due ? kIdleTime : kFrameTime);
    }
    return absl::OkStatus();
  }

 private:
  void TakeEvents(absl::Duration timeout) {
    EventFeed::Batch batch = feed_.Next(timeout, STDIN_FILENO);
    std::map<std::string, std::string> workspaces;
    for (const RunInfo& run : feed_.Runs()) workspaces[run.id] = run.workspace;
    for (Event& event : batch.events) {
      const std::string& workspace = workspaces[event.run];
      state_.Add({std::move(event), workspace});
    }
    for (const auto& [run, count] : batch.missed) state_.AddMissed(count);
    for (const std::string& damage : batch.damage) state_.SetMessage(damage);
    for (const std::string& problem : batch.problems) {
      state_.SetMessage(problem);
    }
  }

  // On another thread, since a stopped run takes its time not to reply.
  void TakeQuestions() {
    if (!asking_.valid() && absl::Now() - asked_ >= kIdleTime) {
      asked_ = absl::Now();
      asking_ = std::async(std::launch::async, ListPending, std::cref(dirs_),
                           kRunReplyTimeout);
    }
    if (!asking_.valid() || asking_.wait_for(std::chrono::milliseconds(1)) !=
                                std::future_status::ready) {
      return;
    }
    absl::StatusOr<PendingQuestions> pending = asking_.get();
    if (!pending.ok()) {
      ending_ = pending.status();
      return;
    }
    state_.SetQuestions(std::move(pending->questions), absl::Now());
  }

  bool TakeKeys() {
    bool pressed = false;
    for (int key; !ending_ && (key = getch()) != ERR; pressed = true) {
      if (key == kControlZ) {
        Suspend();
      } else if (key == kControlL || key == KEY_RESIZE) {
        clearok(stdscr, true);
      } else if (key == kControlC ||
                 !state_.Press(ToWatchKey(key), absl::Now())) {
        ending_ = absl::OkStatus();
      }
    }
    return pressed;
  }

  // Runs must not wait for a watcher who is not looking.
  void Suspend() {
    presence_.reset();
    endwin();
    kill(0, SIGTSTP);
    refresh();
    absl::StatusOr<WatcherPresence> presence = WatcherPresence::Begin(dirs_);
    if (presence.ok()) {
      presence_ = *std::move(presence);
    } else {
      ending_ = presence.status();
    }
  }

  void Draw() {
    drawn_ = absl::Now();
    int row = 0;
    for (const ScreenLine& line :
         LayOutWatch(state_, {.rows = static_cast<size_t>(LINES),
                             .columns = static_cast<size_t>(COLS),
                             .live_runs = feed_.run_count(),
                             .now = drawn_})) {
      attrset(AttributesOf(line.style));
      mvaddstr(row++, 0, line.text.c_str());
    }
    refresh();
  }

  const UserDirs& dirs_;
  WatchState state_;
  EventFeed feed_;
  std::optional<WatcherPresence> presence_;
  std::future<absl::StatusOr<PendingQuestions>> asking_;
  absl::Time asked_;
  absl::Time drawn_;
  std::optional<absl::Status> ending_;
};

}  // namespace

bool CanWatchFullScreen() {
  int error;
  if (isatty(STDIN_FILENO) == 0 || isatty(STDOUT_FILENO) == 0 ||
      setupterm(nullptr, STDOUT_FILENO, &error) != OK) {
    return false;
  }
  const bool can_move_cursor = tigetstr("cup") != nullptr;
  del_curterm(set_curterm(nullptr));  // initscr loads its own.
  return can_move_cursor;
}

absl::Status WatchFullScreen(const UserDirs& dirs, WatchState state) {
  ASSIGN_OR_RETURN(EventFeed feed, EventFeed::OfAllRuns(dirs));
  std::setlocale(LC_CTYPE, "");
  initscr();
  const absl::Cleanup restore = [] { endwin(); };
  SetUpCurses();
  return WatchScreen(dirs, std::move(state), std::move(feed)).Run();
}

}  // namespace cordon
