// Replays the logs of past runs against a draft of the team's policy.

#ifndef CORDON_UI_TEAM_PREVIEW_H_
#define CORDON_UI_TEAM_PREVIEW_H_

#include <cstddef>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "core/base/status.h"
#include "core/base/user_dirs.h"
#include "core/events/event.h"
#include "modes/call.h"

namespace cordon::ui {

struct StoppedCall {
  Op op = Op::kSyscall;
  std::string target;
  modes::Ruling effect;  // Never kAllow.
  size_t count = 0;
};

struct TeamPreview {
  size_t runs = 0;
  size_t judged = 0;    // Calls that went through at the time.
  size_t refused = 0;   // Of those, under the draft.
  size_t held = 0;      // Those that would now have needed an approval.
  size_t confined = 0;  // Commands that would have stayed in the sandbox.
  // A few hundred at most: refusals first, then the most frequent.
  std::vector<StoppedCall> stopped;
  std::vector<std::string> notes;  // What was left out, and why.
};

// Each call is judged with today's files and configuration, and with the flags
// that its run's log implies. No model is asked: the built-in reviewer takes
// its place.
absl::StatusOr<TeamPreview> PreviewTeamPolicy(const UserDirs& dirs,
                                              absl::string_view team_yaml);

}  // namespace cordon::ui

#endif  // CORDON_UI_TEAM_PREVIEW_H_
