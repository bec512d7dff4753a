#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace arena {

// Learns each action's mean reward as a function of the context, and knows how unsure it is.
// Used by one thread at a time.
class UncertainModel {
 public:
  virtual ~UncertainModel() = default;

  // `features` is [round][feature], no row of it all 0; the results are [round][action].
  virtual void Estimate(std::span<const float> features, std::span<double> means,
                        std::span<double> deviations) = 0;

  // Learns from the rounds last given to Estimate.
  virtual void Update(std::span<const std::uint32_t> actions, std::span<const double> rewards) = 0;
};

struct UncertainModelOptions {
  std::size_t features;
  std::size_t actions;
  std::size_t rounds;
  double lambda;    // The weight of the regulariser.
  double discount;  // What a round does to the weight of every earlier one; 1 forgets nothing.
};

}  // namespace arena
