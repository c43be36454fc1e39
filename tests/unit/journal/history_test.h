#ifndef CORDON_TESTS_UNIT_JOURNAL_HISTORY_TEST_H_
#define CORDON_TESTS_UNIT_JOURNAL_HISTORY_TEST_H_

#include <functional>
#include <string>
#include <vector>

#include "commands/history/read/areas.h"
#include "commands/history/read/span.h"
#include "commands/history/undo/undo.h"
#include "core/base/files.h"
#include "gtest/gtest.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"
#include "tests/unit/journal/recorded_run.h"

namespace cordon::journal {

// A project with the files a, b and d/f, each holding its own name, beside the
// folders `outside` and `state`.
class HistoryTest : public ::testing::Test {
 protected:
  void SetUp() override {
    ASSERT_TRUE(MakeDirectories(workspace_).ok());
    Shell("mkdir d ../outside; echo a >a; echo b >b; echo f >d/f");
  }

  static UndoRequest Forced() {
    return {.later_edits = UndoRequest::LaterEdits::kOverwrite};
  }

  // As the user.
  std::string Shell(const std::string& script) {
    const test::Result result =
        test::Process({"/bin/sh", "-ec", script},
                      {workspace_, {{"PATH", "/usr/bin:/bin"}}})
            .Wait();
    EXPECT_EQ(result.status, 0) << script << result;
    return result.out;
  }

  RunInfo Record(const std::function<void(RecordedRun&)>& changes,
                 const std::string& task = "") {
    RecordedRun run(dirs_, workspace_, task);
    changes(run);
    run.Finish();
    return run.info();
  }

  Span SpanOf(const RunInfo& run) { return SpanOfRun(dirs_, "", run).value(); }

  // Both return the paths that were left.
  std::vector<std::string> TakeBack(const Span& span,
                                    const UndoRequest& request = {}) {
    const UndoResult result = Undo(span, request).value();
    std::vector<std::string> paths;
    paths.reserve(result.left.size());
    for (const UndoResult::Left& left : result.left) {
      paths.push_back(ShownPath(left.path, workspace_));
    }
    return paths;
  }
  std::vector<std::string> TakeBack(const RunInfo& run,
                                    const UndoRequest& request = {}) {
    return TakeBack(SpanOf(run), request);
  }

  const test::ScratchDirectory scratch_;
  const UserDirs dirs_ = {.state = scratch_ / "state"};
  const std::string workspace_ = scratch_ / "project";
};

}  // namespace cordon::journal

#endif  // CORDON_TESTS_UNIT_JOURNAL_HISTORY_TEST_H_
