// Predicts the verdict on a file, outside any run.

#ifndef CORDON_COMMANDS_POLICY_JUDGE_PATH_H_
#define CORDON_COMMANDS_POLICY_JUDGE_PATH_H_

#include <string>

#include "core/policy/files/file_rules.h"
#include "core/policy/files/judgement.h"

namespace cordon {

// What a new run would be told if it tried `op` on `path`, which is absolute.
// For kWrite or kCreate it does not matter which of the two is named.
Judgement JudgePath(const FileRules& rules, FileOp op, const std::string& path);

}  // namespace cordon

#endif  // CORDON_COMMANDS_POLICY_JUDGE_PATH_H_
