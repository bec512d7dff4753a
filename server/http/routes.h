#pragma once

#include <chrono>
#include <map>
#include <mutex>
#include <string>
#include <string_view>

#include "server/host/board.h"
#include "server/host/metrics.h"
#include "server/http/entry_cache.h"
#include "server/http/leaderboard_cache.h"
#include "server/http/reply.h"

namespace arena {

// What each URL means. Knows nothing of sockets. Thread-safe.
class Routes {
 public:
  Routes(Board& board, Metrics& metrics, int grpc_port);

  // Answers a path with its query. A failure becomes a reply with a fitting status.
  SharedReply Get(std::string_view target);

 private:
  SharedReply Route(std::string_view target);
  SharedReply Leaderboard(std::string_view task, std::string_view format);
  SharedReply Entry(std::string_view id, std::string_view page_token);
  SharedReply Health();

  Board& board_;
  Metrics& metrics_;
  std::map<std::string_view, SharedReply> constant_replies_;  // By path.
  LeaderboardCache leaderboards_;
  EntryCache entries_;

  std::mutex health_mutex_;
  std::chrono::steady_clock::time_point health_checked_;  // When the last check ended.
  std::string health_failure_;                            // Empty if it passed.
};

}  // namespace arena
