#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>

#include "server/host/board.h"
#include "server/http/reply.h"

namespace arena {

// Renders an entry with its curves once for each version of its standings. Curves are slow to
// render, and when a leader changes every open page asks for the same ones. Thread-safe.
class EntryCache {
 public:
  explicit EntryCache(Board& board) : board_(board), tasks_(board.Tasks()) {}

  // The first page of a GetEntryResponse.
  SharedReply Json(std::uint32_t id);

 private:
  struct Rendered {
    std::shared_ptr<const v1::GetLeaderboardResponse> standings;
    SharedReply json;
  };

  // Null if no leaderboard shows the entry.
  std::shared_ptr<const v1::GetLeaderboardResponse> StandingsWith(std::uint32_t id);

  Board& board_;
  const v1::ListTasksResponse tasks_;
  std::mutex mutex_;
  std::map<std::uint32_t, Rendered> by_id_;
};

}  // namespace arena
