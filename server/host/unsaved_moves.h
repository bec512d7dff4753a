#pragma once

#include <chrono>
#include <cstddef>

#include "common/move_log.h"
#include "server/match/match.h"
#include "server/store/matches.h"

namespace arena {

// The end of a match that the database does not have yet. Not thread-safe.
class UnsavedMoves {
 public:
  // Call it after each batch that the match has accepted.
  void Add(const v1::Act& act);

  MoveChunk Chunk(const Match& match) const { return {match.rounds_played(), log_}; }
  // Takes back a chunk that could not be saved, ahead of the moves that came since.
  void Restore(const MoveChunk& chunk) { log_.Prepend(chunk.moves); }

  // Whether there are enough, or old enough, moves to be worth a transaction.
  bool SaveIsDue(const Match& match) const;
  // Whether play must wait for the disk to catch up, so that memory stays bounded.
  bool Overflowing() const { return log_.size() >= kMostMoves; }

 private:
  static constexpr std::size_t kMostMoves = std::size_t{1} << 19;

  MoveLog log_;
  std::chrono::steady_clock::time_point begun_at_ = std::chrono::steady_clock::now();
};

}  // namespace arena
