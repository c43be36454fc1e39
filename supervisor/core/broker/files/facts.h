#ifndef CORDON_CORE_BROKER_FILES_FACTS_H_
#define CORDON_CORE_BROKER_FILES_FACTS_H_

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "core/broker/files/output_directories.h"
#include "core/broker/files/survey.h"
#include "core/git/repository.h"
#include "core/journal/provenance/provenance.h"
#include "core/policy/files/file_policy.h"

namespace cordon {

// Answers the file policy's questions from the disk. Thread-safe.
class DiskFacts : public FileFacts {
 public:
  // Both outlive this object.
  DiskFacts(const FilePolicy& policy, Provenance& provenance);

  DirectoryFacts Directory(const std::string& path) override;
  Origin OriginOf(const std::string& path) override;
  std::string FirstBlock(const std::string& path) override;
  bool IsNewer(const std::string& path, const std::string& other) override;
  bool IsTracked(const std::string& path) override;
  bool IsUntracked(const std::string& path) override;
  bool IsIgnored(const std::string& path) override;
  bool IsSaved(const std::string& path) override;
  const std::vector<std::string>& Redirections() override;

  OutputDirectories& output_directories() { return output_directories_; }

 private:
  const FilePolicy& policy_;
  Provenance& provenance_;
  const std::unique_ptr<git::Repositories> repositories_;
  OutputDirectories output_directories_;

  std::once_flag redirections_found_;
  std::vector<std::string> redirections_;
};

}  // namespace cordon

#endif  // CORDON_CORE_BROKER_FILES_FACTS_H_
