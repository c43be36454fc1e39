#ifndef CORDON_CORE_BROKER_FILES_MOVE_REVIEW_H_
#define CORDON_CORE_BROKER_FILES_MOVE_REVIEW_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "core/broker/files/file_call.h"
#include "core/policy/files/file_moves.h"

namespace cordon {

// A move is judged by every name that it takes away or brings into place.
struct MoveReview {
  struct Version {
    FileId id;
    int64_t changed_ns = 0;  // Only for a protected file, whose content counts.

    friend bool operator==(const Version&, const Version&) = default;
  };

  MoveJudgement top;
  // What stands in the way below the top: the first of each rule.
  std::vector<Judgement> objections;
  // Every object that needs approval, by its path below the top.
  absl::flat_hash_map<std::string, Version> questioned;
  std::vector<FileId> adopted;  // What enters from a free zone.
  MovedContents contents;

  bool enters_free_zone() const {
    return top.departure.zone != Zone::kFree && top.arrival.zone == Zone::kFree;
  }
  bool leaves_free_zone() const {
    return top.departure.zone == Zone::kFree && top.arrival.zone != Zone::kFree;
  }

  // Whether an approval to `earlier` covers all that this review would ask
  // about.
  bool IsCoveredBy(const MoveReview& earlier) const;
};

// Reviews the move of what was at `from` to `to`. It lies at `present` now,
// which is one of the two.
ErrnoOr<MoveReview> ReviewMove(FileCall& file_call, const std::string& from,
                               const std::string& to, const Node& present);

}  // namespace cordon

#endif  // CORDON_CORE_BROKER_FILES_MOVE_REVIEW_H_
