#ifndef CORDON_CORE_JOURNAL_FORMAT_EXIT_TIME_MARKER_H_
#define CORDON_CORE_JOURNAL_FORMAT_EXIT_TIME_MARKER_H_

#include <linux/futex.h>

#include <future>
#include <string>
#include <thread>

namespace cordon::journal {

// Has the kernel set a file's modification time at the moment this process
// dies, even of SIGKILL. After a kill, that time tells the run's last writes
// from the user's next ones.
//
// A sleeping thread owns a robust futex in a shared mapping of the file. When
// the thread ends the kernel marks the futex, which is a write to the file.
// Some file systems (tmpfs) do not date such writes.
class ExitTimeMarker {
 public:
  explicit ExitTimeMarker(const std::string& path);
  ExitTimeMarker(const ExitTimeMarker&) = delete;
  ExitTimeMarker& operator=(const ExitTimeMarker&) = delete;
  ~ExitTimeMarker();

 private:
  void Arm(const std::string& path);

  void* mapping_ = nullptr;
  robust_list_head list_ = {};
  robust_list futex_ = {};
  std::promise<void> armed_;
  std::promise<void> done_;
  std::thread thread_;
};

}  // namespace cordon::journal

#endif  // CORDON_CORE_JOURNAL_FORMAT_EXIT_TIME_MARKER_H_
