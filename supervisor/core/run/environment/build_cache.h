// The private directories that tools get in place of the user's own. Earlier
// runs could write anything there, so no link in the cache is ever followed.

#ifndef CORDON_CORE_RUN_ENVIRONMENT_BUILD_CACHE_H_
#define CORDON_CORE_RUN_ENVIRONMENT_BUILD_CACHE_H_

#include <string>

#include "core/policy/files/file_facts.h"
#include "core/policy/rules.h"

namespace cordon {

// What a command gets as XDG_RUNTIME_DIR.
std::string PrivateRuntimeDir(const UserDirs& dirs);

// Neither of these can fail a run: a tool says for itself what it misses.
//
// Makes the build cache, and a missing TMPDIR.
void MakeToolDirectories(const FileRules& rules, const FileSurvey& survey);
// Adds the links and files that recipes want in the cache.
void FillBuildCache(const Rules& rules);

}  // namespace cordon

#endif  // CORDON_CORE_RUN_ENVIRONMENT_BUILD_CACHE_H_
