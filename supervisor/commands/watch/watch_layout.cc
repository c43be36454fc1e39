#include "commands/watch/watch_layout.h"

#include <algorithm>
#include <cwchar>
#include <functional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/base/wrap.h"

namespace cordon {
namespace {

using Lines = std::vector<ScreenLine>;
using View = WatchState::View;

// From this width on, the stream has room for the pid and the operation.
constexpr size_t kWideScreen = 110;

enum class Keep { kStart, kEnd };

// `text`, made inert, then padded or cut to `width` cells of this locale.
std::string Fit(absl::string_view text, size_t width,
                Keep keep = Keep::kStart) {
  const std::string inert = Printable(text);
  std::vector<std::pair<std::string, size_t>> glyphs;
  size_t used = 0;
  for (size_t at = 0; at < inert.size();) {
    wchar_t wide;
    mbstate_t state = {};
    const auto size = static_cast<ptrdiff_t>(
        std::mbrtowc(&wide, &inert[at], inert.size() - at, &state));
    const int cells = size > 0 ? wcwidth(wide) : -1;
    glyphs.emplace_back(cells < 0 ? "?" : inert.substr(at, size),
                        cells < 0 ? 1 : cells);
    used += glyphs.back().second;
    at += std::max<ptrdiff_t>(size, 1);
  }
  const std::string mark(used > width ? std::min<size_t>(width, 2) : 0, '.');
  size_t first = 0;
  size_t last = glyphs.size();
  while (used + mark.size() > width) {
    used -= glyphs[keep == Keep::kStart ? --last : first++].second;
  }
  std::string fitted = keep == Keep::kEnd ? mark : "";
  for (; first < last; ++first) fitted += glyphs[first].first;
  if (keep == Keep::kStart) fitted += mark;
  return fitted.append(width - used - mark.size(), ' ');
}

void AddWrapped(Lines& lines, absl::string_view text, size_t columns,
                LineStyle style = LineStyle::kPlain) {
  for (std::string& row : WrapToRows(Printable(text), columns, "    ")) {
    lines.push_back({std::move(row), style});
  }
}

ScreenLine TitleBar(const WatchState& state, const WatchFrame& frame) {
  const WatchState::Counters& counters = state.counters();
  std::string text = absl::StrCat(
      " cordon watch   ", Counted(frame.live_runs, "run"), "   ",
      Counted(counters.events, "event"), "   ", counters.refused, " refused");
  if (counters.missed > 0) {
    absl::StrAppend(&text, "   ", counters.missed, " missed");
  }
  if (state.paused()) text += "   PAUSED";
  if (state.filter().verdict) text += "   refusals only";
  if (!state.filter().text.empty()) {
    absl::StrAppend(&text, "   /", state.filter().text);
  }
  return {text, LineStyle::kBar};
}

Lines CounterLines(const WatchState::Counters& counters) {
  std::string calls = " calls";
  for (const auto& [op, count] : counters.by_op) {
    absl::StrAppend(&calls, "  ", Name(op), " ", count);
  }
  std::vector<std::pair<size_t, absl::string_view>> ranked;
  ranked.reserve(counters.by_host.size());
  for (const auto& [host, count] : counters.by_host) {
    ranked.emplace_back(count, host);
  }
  std::sort(ranked.begin(), ranked.end(), std::greater<>());
  ranked.resize(std::min<size_t>(ranked.size(), 5));
  std::string hosts = " hosts";
  for (const auto& [count, host] : ranked) {
    absl::StrAppend(&hosts, "  ", host, " ", count);
  }
  return {{calls}, {hosts}};
}

Lines QuestionPane(const WatchState& state, const WatchFrame& frame,
                   size_t max_rows) {
  if (state.questions().empty()) return {};
  const Question& question = state.questions()[state.chosen_question()];
  Lines body;
  AddWrapped(body, " " + Headline(question), frame.columns,
             LineStyle::kQuestion);
  for (const std::string& line : DetailLines(question)) {
    AddWrapped(body, line, frame.columns);
  }
  for (const std::string& line : DescribeWiderKeys(question)) {
    AddWrapped(body, line, frame.columns);
  }
  const size_t room = std::max<size_t>(max_rows, 3) - 2;
  const size_t excess = body.size() - std::min(body.size(), room);
  const size_t first = state.view() == View::kQuestion
                           ? std::min(state.question_scroll(), excess)
                           : 0;

  Lines lines = {
      {absl::StrCat(
           " QUESTION ", state.chosen_question() + 1, " of ",
           state.questions().size(), "   ", Basename(question.workspace), "   ",
           std::max<int64_t>(
               absl::ToInt64Seconds(question.deadline - frame.now), 0),
           " s left", state.questions().size() > 1 ? "   Tab next" : ""),
       LineStyle::kHeading}};
  lines.insert(lines.end(), body.begin() + first,
               body.end() - (excess - first));
  std::string keys = " Allow? " + DescribeKeys(question);
  if (first < excess) {
    absl::StrAppend(&keys, state.view() == View::kStream ? ", m " : "; ",
                    Counted(excess - first, "more line"));
  }
  lines.push_back({keys, LineStyle::kQuestion});
  return lines;
}

// "API_TOKEN: GET /v1/items". Empty for a call that uses no secret.
std::string DescribeSecretUse(const Action& action) {
  if (action.method.empty()) return action.secret;
  return absl::StrCat(action.secret, ": ", action.method,
                      action.path.empty() ? "" : " ", action.path);
}

Lines DetailPane(const WatchState& state, const WatchFrame& frame) {
  const WatchState::Row* row = state.Selected();
  if (!state.shows_detail() || row == nullptr) return {};
  const Event& event = row->event;
  Lines lines = {
      {absl::StrCat(" DETAIL   run ", event.run, " in ", row->workspace),
       LineStyle::kHeading}};
  const std::pair<absl::string_view, std::string> fields[] = {
      {"call", DescribeAction(event.action)},
      {"secret", DescribeSecretUse(event.action)},
      {"program", absl::StrCat(event.action.exe, ", pid ", event.action.pid)},
      {"verdict", absl::StrCat(Name(event.verdict), " by ", Name(event.decider),
                               ", rule ", event.rule, " (", event.source, ")")},
      {"reason", event.reason},
      {"to allow", event.remedy}};
  for (const auto& [label, value] : fields) {
    if (value.empty()) continue;
    AddWrapped(lines, absl::StrFormat("  %-9s %s", label, value),
               frame.columns);
  }
  return lines;
}

struct StreamCells {
  std::string time, process, op, syscall, transport, verdict, rule, target;
};

std::string JoinCells(const StreamCells& cells, size_t columns) {
  const bool wide = columns >= kWideScreen;
  const std::pair<const std::string&, size_t> fixed[] = {
      {cells.time, 8},
      {cells.process, wide ? 18 : 8},
      {cells.op, wide ? 8 : 0},
      {cells.syscall, wide ? 10 : 9},
      {cells.transport, 7},
      {cells.verdict, 7},
      {cells.rule, wide ? 16 : 10}};
  std::string text;
  size_t used = 0;
  for (const auto& [cell, width] : fixed) {
    if (width == 0) continue;
    absl::StrAppend(&text, Fit(cell, width), " ");
    used += width + 1;
  }
  return text +
         Fit(cells.target, columns - std::min(columns, used), Keep::kEnd);
}

StreamCells CellsOf(const WatchState::Row& row, size_t columns) {
  const Event& event = row.event;
  Action action = event.action;
  for (std::string* path : {&action.target, &action.from}) {
    if (*path != row.workspace && IsWithin(*path, row.workspace)) {
      *path = std::string(RelativePath(*path, row.workspace));
    }
  }
  const std::string op(Name(action.op));
  return {absl::FormatTime("%H:%M:%S", event.time, absl::LocalTimeZone()),
          columns >= kWideScreen ? DescribeActor(action)
                                 : std::string(Basename(action.exe)),
          op,
          action.syscall.empty() ? op : action.syscall,
          std::string(Name(action.via)),
          std::string(Name(event.verdict)),
          action.op == Op::kSecret && event.verdict == Outcome::kAllow
              ? action.secret
              : event.rule,
          action.method.empty()
              ? DescribeTarget(action)
              : absl::StrCat(action.method, " ", action.target, action.path)};
}

Lines StreamPane(const WatchState& state, size_t columns, size_t rows) {
  if (rows < 2) return Lines(rows);
  Lines lines = {{JoinCells({"TIME", "PROCESS", "OP", "SYSCALL", "VIA",
                             "VERDICT", "RULE", "TARGET"},
                            columns),
                  LineStyle::kHeading}};
  const size_t room = rows - 1;
  const std::vector<const WatchState::Row*> visible =
      state.Visible(std::max(room, state.cursor() + 1));
  const size_t newest = visible.size() - std::min(visible.size(), room);
  for (size_t i = visible.size(); i-- > newest;) {
    const bool refused = visible[i]->event.verdict == Outcome::kDeny;
    lines.push_back({JoinCells(CellsOf(*visible[i], columns), columns),
                     state.paused() && i == state.cursor()
                         ? LineStyle::kSelected
                     : refused ? LineStyle::kRefused
                               : LineStyle::kPlain});
  }
  if (state.counters().events == 0) {
    lines.push_back({" Calls appear here as your runs make them."});
  }
  lines.resize(rows);
  return lines;
}

ScreenLine KeyBar(const WatchState& state) {
  std::string text = state.message();
  if (state.view() == View::kFilter) {
    text = absl::StrCat("Filter: ", state.filter().text,
                        "_   (Enter keeps it, Esc drops it)");
  } else if (state.view() == View::kAllowedHost) {
    text = absl::StrCat("Allow ", state.host_to_allow(),
                        "? p this project, u all projects, Esc no");
  } else if (text.empty() && state.view() == View::kQuestion) {
    text = "Up, Down, PgUp, PgDn scroll   Esc back";
  } else if (text.empty()) {
    text =
        "q quit  Space pause  Up select  Enter detail  / filter  x refused  "
        "h allow host";
  }
  return {" " + text, LineStyle::kBar};
}

}  // namespace

Lines LayOutWatch(const WatchState& state, const WatchFrame& frame) {
  Lines lines = {TitleBar(state, frame)};
  const auto left = [&] {
    return frame.rows - std::min(frame.rows, lines.size() + 1);
  };
  const auto add = [&lines](const Lines& pane) {
    lines.insert(lines.end(), pane.begin(), pane.end());
  };
  if (state.view() == View::kQuestion) {
    add(QuestionPane(state, frame, left()));
  } else {
    add(QuestionPane(state, frame, frame.rows / 2));
    add(CounterLines(state.counters()));
    Lines detail = DetailPane(state, frame);
    detail.resize(std::min(detail.size(), left() * 2 / 3));
    add(StreamPane(state, frame.columns, left() - detail.size()));
    add(detail);
  }
  lines.resize(std::max<size_t>(frame.rows, 1) - 1);
  lines.push_back(KeyBar(state));
  for (ScreenLine& line : lines) line.text = Fit(line.text, frame.columns);
  return lines;
}

}  // namespace cordon
