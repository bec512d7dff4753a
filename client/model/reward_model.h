#pragma once

#include <cstdint>
#include <span>

namespace arena {

// Learns each action's mean reward as a function of the context. Used by one thread at a time.
class RewardModel {
 public:
  virtual ~RewardModel() = default;

  // Sets the batch, [round][feature], that the calls below work on.
  virtual void SetBatch(std::span<const float> features) = 0;

  // Fills in [round][action].
  virtual void Predict(std::span<double> values) = 0;

  // Takes one optimiser step on the mean squared error between the chosen actions' values and their
  // rewards. Returns that error as it was before the step.
  virtual double TrainStep(std::span<const std::uint32_t> actions,
                           std::span<const double> rewards) = 0;
};

struct OptimizerOptions {
  bool adam;  // Or else plain SGD.
  double learning_rate;
};

}  // namespace arena
