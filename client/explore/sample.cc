#include "client/explore/sample.h"

namespace arena {

Choice SampleAction(std::span<const double> probabilities, RandomStream& random) {
  // The draw keeps 2^-33 clear of 0 and 1, far more than rounding takes from the total, so it never
  // lands on an action of probability 0. Counting spares the CPU a branch that it cannot predict.
  const double draw = random.Uniform();
  std::uint32_t action = 0;
  double total = 0;
  for (const double probability : probabilities.first(probabilities.size() - 1)) {
    total += probability;
    action += static_cast<std::uint32_t>(total <= draw);
  }
  return {action, probabilities[action]};
}

}  // namespace arena
