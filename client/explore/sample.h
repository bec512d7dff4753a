#pragma once

#include <cstdint>
#include <span>

#include "common/random.h"

namespace arena {

struct Choice {
  std::uint32_t action;
  double probability;  // That it had of being drawn; never 0.
};

// Draws an action from probabilities that sum to 1, using one number of the stream.
Choice SampleAction(std::span<const double> probabilities, RandomStream& random);

}  // namespace arena
