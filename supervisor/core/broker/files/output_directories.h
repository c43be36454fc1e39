#ifndef CORDON_CORE_BROKER_FILES_OUTPUT_DIRECTORIES_H_
#define CORDON_CORE_BROKER_FILES_OUTPUT_DIRECTORIES_H_

#include <map>
#include <mutex>
#include <string>

#include "absl/container/flat_hash_set.h"
#include "core/base/file_info.h"
#include "core/git/repository.h"
#include "core/journal/provenance/provenance.h"
#include "core/policy/files/file_policy.h"

namespace cordon {

// Examines directories with a disposable name, each once. The broker reports
// what could make one look disposable when it was not, so that a run cannot use
// that to get past the deletion protection or a hide rule. Thread-safe.
class OutputDirectories {
 public:
  // All outlive this object.
  OutputDirectories(const FilePolicy& policy, Provenance& provenance,
                    git::Repositories& repositories)
      : policy_(policy), provenance_(provenance), repositories_(repositories) {}

  DirectoryFacts FactsOf(const std::string& path);

  void WillChange(const std::string& path);
  void UsersFilesArrived(const std::string& path);
  void DirectoryChanged(const std::string& path);

 private:
  DirectoryFacts Examine(const std::string& path);
  bool Preexists(const FileInfo& info);
  void DistrustNewFacts();

  const FilePolicy& policy_;
  Provenance& provenance_;
  git::Repositories& repositories_;

  std::mutex mutex_;
  std::map<std::string, DirectoryFacts> directories_;
  absl::flat_hash_set<FileId> holding_users_files_;
  bool distrusts_new_facts_ = false;
};

}  // namespace cordon

#endif  // CORDON_CORE_BROKER_FILES_OUTPUT_DIRECTORIES_H_
