#ifndef CORDON_CORE_BROKER_FILES_FILE_CONTEXT_H_
#define CORDON_CORE_BROKER_FILES_FILE_CONTEXT_H_

#include <shared_mutex>
#include <string>
#include <vector>

#include "core/approval/approver.h"
#include "core/broker/files/facts.h"
#include "core/broker/files/new_files.h"
#include "core/broker/files/shared_files.h"
#include "core/broker/files/worktree_removal.h"
#include "core/broker/process/own_terminals.h"
#include "core/broker/resolve/resolver.h"
#include "core/broker/staging/staging.h"
#include "core/confine/confinement.h"
#include "core/journal/journal.h"
#include "core/journal/provenance/provenance.h"
#include "core/policy/files/file_policy.h"

namespace cordon {

// What the workers share while they serve file calls.
struct FileContext {
  const FilePolicy& policy;
  const Confinement confinement;
  const View view;
  Approver& approver;
  journal::Journal& journal;

  const std::vector<std::string> granted_roots =
      policy.zones().GrantableFreeRoots();
  Provenance& provenance = journal.provenance();
  DiskFacts facts{policy, provenance};
  OwnTerminals terminals;
  NewFiles new_files;
  Staging staging{*this};
  HardLinkIndex hard_links{policy.rules().workspace};
  WorktreeRemovals worktree_removals;

  // Outside the free zones, only a rename or a link can give a name to an
  // object that has been judged under another. They lock this exclusively, and
  // all else shares it, so that what is acted on is what was judged.
  std::shared_mutex& file_tree_mutex = journal.file_tree_mutex();
};

}  // namespace cordon

#endif  // CORDON_CORE_BROKER_FILES_FILE_CONTEXT_H_
