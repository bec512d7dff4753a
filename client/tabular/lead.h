#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>

namespace arena {

// Knows which action is strictly the best while values change one at a time, and seldom has to look
// at the others again.
class Lead {
 public:
  explicit Lead(std::span<const double> values) {
    for (std::uint32_t action = 1; action < values.size(); ++action) {
      rival_ = std::max(rival_, std::min(values[leader_], values[action]));
      if (values[action] > values[leader_]) leader_ = action;
    }
    tied_ = rival_ == values[leader_];
  }

  // Empty if actions tie for the best value.
  std::optional<std::uint32_t> leader() const {
    return tied_ ? std::nullopt : std::optional(leader_);
  }

  // Call it after each change.
  void Follow(std::uint32_t changed, std::span<const double> values) {
    // Indexing spares the CPU a branch that it cannot predict.
    const std::array contenders = {values[changed], rival_};
    rival_ = std::max(rival_, contenders[static_cast<std::size_t>(changed == leader_)]);
    if (tied_ || values[leader_] <= rival_) *this = Lead(values);
  }

 private:
  double rival_ = -std::numeric_limits<double>::infinity();  // No other action's value is higher.
  std::uint32_t leader_ = 0;
  bool tied_;
};

}  // namespace arena
