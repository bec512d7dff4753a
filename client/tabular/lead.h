#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <span>

namespace arena {

// Watches whether one action stays strictly the best while values change one at a time, without
// looking at the others again.
class Lead {
 public:
  explicit Lead(std::span<const double> values) {
    for (std::size_t action = 1; action < values.size(); ++action) {
      rival_ = std::max(rival_, std::min(values[leader_], values[action]));
      if (values[action] > values[leader_]) leader_ = action;
    }
    if (rival_ == values[leader_]) rival_ = kInfinity;
  }

  // Call it after each change. True means that the sole best action is the same as at the start;
  // false only that it may not be.
  bool Survives(std::size_t changed, std::span<const double> values) {
    if (changed != leader_) rival_ = std::max(rival_, values[changed]);
    return values[leader_] > rival_;
  }

 private:
  static constexpr double kInfinity = std::numeric_limits<double>::infinity();

  std::size_t leader_ = 0;
  double rival_ = -kInfinity;  // No other value is higher. Infinite after a tie: nobody leads.
};

}  // namespace arena
