#include "server/host/unsaved_moves.h"

#include <algorithm>

namespace arena {

void UnsavedMoves::Add(const v1::Act& act) {
  const std::size_t moves = probabilities_.size() + act.actions_size();
  const std::span given(act.probabilities().data(), act.probabilities().size());
  probabilities_.insert(probabilities_.end(), given.begin(), given.end());
  probabilities_.resize(moves, Moves::kNoProbability);
}

MoveChunk UnsavedMoves::Chunk(const Match& match) const {
  const std::span actions = match.actions().last(probabilities_.size());
  return {match.rounds_played(), {{actions.begin(), actions.end()}, probabilities_}};
}

void UnsavedMoves::MarkSaved(const MoveChunk& chunk) {
  // A new vector gives the room back, where erasing would keep it.
  probabilities_ =
      std::vector(probabilities_.begin() + std::ssize(chunk.moves.actions), probabilities_.end());
  saved_at_ = std::chrono::steady_clock::now();
}

bool UnsavedMoves::SaveIsDue(const Match& match) const {
  // A save costs about as much as two steps, so it should cover many.
  const std::size_t enough = std::clamp<std::size_t>(64 * match.rewards().size(), 3072, 1 << 17);
  return probabilities_.size() >= enough ||
         (!probabilities_.empty() &&
          std::chrono::steady_clock::now() - saved_at_ > std::chrono::seconds(2));
}

}  // namespace arena
