#include "server/host/unsaved_moves.h"

#include <algorithm>
#include <vector>

namespace arena {

void UnsavedMoves::Add(const v1::Act& act) {
  if (act.probabilities().empty()) {
    log_.Add(act.actions(), std::vector(act.actions_size(), Moves::kNoProbability));
  } else {
    log_.Add(act.actions(), act.probabilities());
  }
}

bool UnsavedMoves::SaveIsDue(const Match& match) const {
  // A save costs about as much as two steps, so it should cover many.
  const std::size_t enough = std::clamp<std::size_t>(64 * match.rewards().size(), 3072, 1 << 17);
  const auto age = std::chrono::steady_clock::now() - begun_at_;
  return log_.size() >= enough || (log_.size() > 0 && age > std::chrono::seconds(2));
}

}  // namespace arena
