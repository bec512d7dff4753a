#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>

#include "arena/v1/arena.pb.h"
#include "server/http/reply.h"

namespace arena {

// Renders each version of a task's standings once, however many clients poll them. Thread-safe.
class LeaderboardCache {
 public:
  using Standings = std::shared_ptr<const v1::GetLeaderboardResponse>;

  SharedReply Json(const Standings& standings);
  SharedReply Csv(const Standings& standings);

 private:
  // JSON by the bytes of the message that it stands for.
  using Fragments = std::unordered_map<std::string, std::string>;

  struct Rendered {
    Standings standings;
    SharedReply json, csv;  // Null until asked for.
    Fragments fragments;    // Of the last JSON that was rendered.
  };

  Rendered& Find(const Standings& standings);
  static std::string RenderJson(const v1::GetLeaderboardResponse& board, Fragments& fragments);

  std::mutex mutex_;
  std::unordered_map<std::string, Rendered> by_task_;
};

}  // namespace arena
