// Other programs that keep repositories, as policies/git.yaml lists them.

#ifndef CORDON_CORE_POLICY_GIT_OTHER_TOOLS_H_
#define CORDON_CORE_POLICY_GIT_OTHER_TOOLS_H_

#include <string>

#include "core/policy/files/judgement.h"

namespace cordon {

// Whether an installed one of them removes `path` in the course of its ordinary
// work. This is a guess, so it only avoids a question.
bool IsVersionControlRemoving(const JudgeContext& context, const Place& place,
                              const std::string& path);

}  // namespace cordon

#endif  // CORDON_CORE_POLICY_GIT_OTHER_TOOLS_H_
