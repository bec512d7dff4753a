#pragma once

#include <span>

#include "client/explore/sample.h"
#include "common/random.h"

namespace arena {

// An independent normal belief about each action's mean reward. The deviations are either all
// positive or all 0.
struct Beliefs {
  std::span<const double> means;
  std::span<const double> deviations;
};

// A way to choose under uncertainty. `scratch` has room for a number per action.
using BeliefRule = Choice (*)(const Beliefs& beliefs, std::span<double> scratch,
                              RandomStream& random);

// The action with the highest mean plus deviation; ties break at random.
Choice UpperConfidenceBound(const Beliefs& beliefs, std::span<double> scratch,
                            RandomStream& random);

// The action with the highest draw from its belief. The probability of that has no closed form, so
// it is integrated numerically.
Choice ThompsonSample(const Beliefs& beliefs, std::span<double> scratch, RandomStream& random);

}  // namespace arena
