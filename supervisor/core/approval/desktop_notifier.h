#ifndef CORDON_CORE_APPROVAL_DESKTOP_NOTIFIER_H_
#define CORDON_CORE_APPROVAL_DESKTOP_NOTIFIER_H_

#include <memory>
#include <string>
#include <vector>

#include "core/approval/question.h"
#include "core/confine/helpers/helper_process.h"

namespace cordon {

// Keeps one desktop notification up while a run has open questions, through the
// helper `cordon-notify`. Without a session bus it does nothing.
// Not thread-safe.
class DesktopNotifier {
 public:
  ~DesktopNotifier();

  // `open` is all the open questions, oldest first.
  void Show(const std::vector<Question>& open);

 private:
  bool tried_ = false;
  std::unique_ptr<HelperProcess> helper_;
  std::string shown_id_;
};

}  // namespace cordon

#endif  // CORDON_CORE_APPROVAL_DESKTOP_NOTIFIER_H_
