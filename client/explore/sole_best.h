#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "client/explore/links.h"
#include "client/explore/sample.h"

namespace arena {

// ActionAt on the probabilities of EpsilonGreedy, in constant time, where one action is best.
class SoleBestSampler {
 public:
  // There must be at least two actions.
  SoleBestSampler(double epsilon, std::size_t num_actions) {
    std::vector<double> values(num_actions);
    values[1] = 1;
    std::vector<double> probabilities(num_actions);
    EpsilonGreedy(epsilon, values, probabilities);
    shares_ = {probabilities[0], probabilities[1]};
    actions_per_share_ = 1 / shares_[0];
  }

  Choice At(std::uint32_t best, double draw) const {
    // The actions lie along (0, 1) in order, equally wide but for the best one's bonus.
    const double up_to_best = std::min<double>(draw * actions_per_share_, best);
    const double past_best = (draw - (shares_[1] - shares_[0])) * actions_per_share_;
    const auto action = static_cast<std::uint32_t>(std::max(up_to_best, past_best));
    return {action, shares_[static_cast<std::size_t>(action == best)]};
  }

 private:
  std::array<double, 2> shares_{};  // Of any other action, and of the best.
  double actions_per_share_;        // Infinite if epsilon is 0.
};

}  // namespace arena
