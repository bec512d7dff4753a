#pragma once

#include <memory>
#include <string_view>

#include "arena/v1/arena.pb.h"

namespace arena {

class Host;

// What anyone may read about a server. Thread-safe; calls may wait for the disk. An empty task name
// means the default task, and an unknown one throws an Error that lists the valid names.
class Board {
 public:
  explicit Board(Host& host);
  ~Board();

  v1::ListTasksResponse Tasks() const;

  // All of a task's entries, ranked. The pointer stays the same for as long as they do, so callers
  // can cache what they make of it.
  std::shared_ptr<const v1::GetLeaderboardResponse> Standings(std::string_view task);
  v1::GetLeaderboardResponse StandingsPage(const v1::GetLeaderboardRequest& request);

  v1::GetEntryResponse Entry(const v1::GetEntryRequest& request);
  v1::OpenMatches OpenMatches(std::string_view task) const;

  // Throws an Error that names the cause unless results can be stored.
  void CheckHealth();

 private:
  struct Cache;

  Host& host_;
  std::unique_ptr<Cache> cache_;
};

}  // namespace arena
