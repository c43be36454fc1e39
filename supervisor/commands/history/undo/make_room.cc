#include "commands/history/undo/make_room.h"

#include <fcntl.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/journal/tree.h"

namespace cordon::journal {
namespace {

// What an undo needs beside the bytes that it restores: its record and journal,
// and a block for each name.
constexpr uint64_t kRoomForRecord = 256 << 10;
constexpr uint64_t kRoomForRestored = 4096;
constexpr uint64_t kRoomForStep = 512;
constexpr uint64_t kInodesForRecord = 16;

}  // namespace

size_t MakeRoom(Plan& plan, const std::string& workspace) {
  uint64_t bytes = kRoomForRecord;
  uint64_t inodes = kInodesForRecord;
  std::vector<Step*> discardable;
  const ErrnoOr<FileInfo> top = StatAt(AT_FDCWD, workspace);
  for (Step& step : plan.steps) {
    if (!step.acts()) continue;
    bytes += kRoomForStep;
    if (step.action == StepAction::kRestore &&
        (step.file == nullptr ||
         step.file->source == FilePlan::Source::kCopy)) {
      bytes += kRoomForRestored + step.wanted->info.size;
      ++inodes;
    }
    const FilePlan* file = step.file_now;
    if (step.vacates() && !step.edited_later && file != nullptr &&
        (file->version == nullptr || file->source == FilePlan::Source::kCopy) &&
        top.ok() && step.now.device == top->device) {
      discardable.push_back(&step);
    }
  }
  std::sort(
      discardable.begin(), discardable.end(),
      [](const Step* a, const Step* b) { return a->now.size > b->now.size; });
  Tree tree;
  size_t discarded = 0;
  for (Step* step : discardable) {
    struct statvfs disk;
    if (statvfs(workspace.c_str(), &disk) != 0 ||
        (disk.f_bavail * disk.f_frsize >= bytes &&
         (disk.f_files == 0 || disk.f_favail >= inodes))) {
      break;
    }
    const ErrnoOr<Tree::Place> place = tree.LocateForChange(step->path());
    if (place.ok() && unlinkat(place->parent_fd, place->name.c_str(), 0) == 0) {
      step->now = {};
      ++discarded;
    }
  }
  return discarded;
}

}  // namespace cordon::journal
