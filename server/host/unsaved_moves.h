#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "server/match/match.h"
#include "server/store/matches.h"

namespace arena {

// The end of a match that the database does not have yet. Not thread-safe.
class UnsavedMoves {
 public:
  // Call it after each batch that the match has accepted.
  void Add(const v1::Act& act);

  MoveChunk Chunk(const Match& match) const;
  void MarkSaved(const MoveChunk& chunk);

  // Whether there are enough, or old enough, moves to be worth a transaction.
  bool SaveIsDue(const Match& match) const;
  // Whether play must wait for the disk to catch up, so that memory stays bounded.
  bool Overflowing() const { return probabilities_.size() >= kMostMoves; }

 private:
  static constexpr std::size_t kMostMoves = std::size_t{1} << 19;

  // The match itself keeps the actions.
  std::vector<double> probabilities_;
  std::chrono::steady_clock::time_point saved_at_ = std::chrono::steady_clock::now();
};

}  // namespace arena
