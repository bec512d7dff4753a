#pragma once

#include <cstddef>
#include <unordered_map>

#include "arena/v1/arena.pb.h"
#include "client/core/agent.h"

namespace arena {

inline constexpr std::size_t kMaxDistinctContexts = 10'000;

// Numbers a run's distinct contexts from 0, in the order in which they first appear.
class ContextIndex {
 public:
  explicit ContextIndex(const v1::TaskSpec& task);

  // Throws an Error past kMaxDistinctContexts.
  std::size_t Number(const ContextBatch& contexts, std::size_t round);

 private:
  std::size_t width_;
  // By a 64-bit hash, so that large contexts cost no more memory than small ones. The chance of a
  // collision in a run is below 10^-11.
  std::unordered_map<std::size_t, std::size_t> numbers_;
};

}  // namespace arena
