#ifndef CORDON_CORE_BROKER_PROCESS_CALLER_ACTOR_H_
#define CORDON_CORE_BROKER_PROCESS_CALLER_ACTOR_H_

#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "core/broker/process/caller.h"
#include "core/policy/files/file_facts.h"

namespace cordon {

// Answers the policy's questions about a caller from /proc. The caller chooses
// its own arguments, so the answers may avoid a question, but never skip a
// backup.
class CallerActor : public Actor {
 public:
  explicit CallerActor(const Caller& caller) : caller_(caller) {}

  absl::string_view Executable() const override { return caller_.Executable(); }
  std::string Directory() const override;
  std::vector<std::string> Arguments() const override {
    return caller_.Arguments();
  }
  bool IsStashing() const override;
  bool HasOpen(const std::string& path) const override;
  std::string RemovalRoot(const std::string& path,
                          absl::string_view top) const override;

  // The highest directory, up to `top`, that holds `path` and that the caller
  // has among its `operands` or has open; or `path` itself.
  std::string EnclosingOperand(const std::string& path, absl::string_view top,
                               const std::vector<std::string>& operands) const;

  // The words of `arguments` that are not options, as paths. A link in the last
  // place is followed only if a slash comes after it.
  std::vector<std::string> Operands(
      const std::vector<std::string>& arguments) const;

  // For git: whether it is `git worktree remove`.
  bool IsRemovingWorktree() const;

 private:
  std::vector<std::string> OpenPaths() const;

  const Caller& caller_;
};

}  // namespace cordon

#endif  // CORDON_CORE_BROKER_PROCESS_CALLER_ACTOR_H_
