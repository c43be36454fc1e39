#include "core/journal/format/exit_time_marker.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <cstdint>

#include "core/base/fd.h"
#include "core/base/files.h"

namespace cordon::journal {

ExitTimeMarker::ExitTimeMarker(const std::string& path)
    : thread_([this, path, done = done_.get_future()] {
        sigset_t all;
        sigfillset(&all);
        pthread_sigmask(SIG_BLOCK, &all, nullptr);
        Arm(path);
        armed_.set_value();
        done.wait();
      }) {
  armed_.get_future().wait();
}

ExitTimeMarker::~ExitTimeMarker() {
  done_.set_value();
  thread_.join();
  if (mapping_ != nullptr) munmap(mapping_, sizeof(pid_t));
}

// Never touches the mapping: only the first write to a page dates the file.
void ExitTimeMarker::Arm(const std::string& path) {
  const UniqueFd file(
      open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, kPrivateFileMode));
  const pid_t owner = gettid();
  if (write(file.get(), &owner, sizeof owner) != sizeof owner) return;

  void* mapping = mmap(nullptr, sizeof owner, PROT_READ | PROT_WRITE,
                       MAP_SHARED, file.get(), 0);
  if (mapping == MAP_FAILED) return;
  mapping_ = mapping;
  list_.list.next = &futex_;
  futex_.next = &list_.list;
  list_.futex_offset =
      reinterpret_cast<intptr_t>(mapping) - reinterpret_cast<intptr_t>(&futex_);
  syscall(SYS_set_robust_list, &list_, sizeof list_);
}

}  // namespace cordon::journal
