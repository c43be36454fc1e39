// The property that the model holds. Both functions undo the span, and add a
// failure to the current test for each way in which the result breaks it.

#ifndef CORDON_TESTS_UNIT_JOURNAL_MODEL_PROPERTY_H_
#define CORDON_TESTS_UNIT_JOURNAL_MODEL_PROPERTY_H_

#include <string>
#include <vector>

#include "commands/history/read/span.h"
#include "tests/unit/journal/recorded_run.h"

namespace cordon::journal {

// Undo names nothing either, except that it may take a link that the store had
// before the span for another name of a file in `linked_from_store`.
void ExpectExact(const Span& span, const Files& wanted,
                 const std::vector<std::string>& linked_from_store = {});

// The absolute paths of files that have more links than names in `files`.
std::vector<std::string> LinkedFromStore(const std::string& workspace,
                                         const Files& files);

// Each path is as `before`, or is named, or differs only by the user's `edits`;
// and none of those is gone. What runs wrote within the span has an 'R' in it.
void ExpectExactOrNamed(const Span& span, const Files& before,
                        const std::vector<std::string>& edits);

}  // namespace cordon::journal

#endif  // CORDON_TESTS_UNIT_JOURNAL_MODEL_PROPERTY_H_
