#pragma once

#include <cstdint>
#include <span>

#include "common/random.h"

namespace arena {

struct Choice {
  std::uint32_t action;
  double probability;  // That it had of being drawn; never 0.
};

// The action on which a draw of RandomStream::Uniform lands, given probabilities that sum to 1.
inline Choice ActionAt(std::span<const double> probabilities, double draw) {
  // The draw keeps 2^-33 clear of 0 and 1, far more than rounding takes from the total, so it never
  // lands on an action of probability 0. Counting spares the CPU a branch that it cannot predict.
  std::uint32_t action = 0;
  double total = 0;
  for (const double probability : probabilities.first(probabilities.size() - 1)) {
    total += probability;
    action += static_cast<std::uint32_t>(total <= draw);
  }
  return {action, probabilities[action]};
}

// Draws an action, using one number of the stream.
inline Choice SampleAction(std::span<const double> probabilities, RandomStream& random) {
  return ActionAt(probabilities, random.Uniform());
}

}  // namespace arena
