#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace arena {

// How far an estimate moves towards each new reward.
struct StepSize {
  // A constant step; 0 stands for 1/n, which gives the sample average.
  double alpha = 0;
  // Divides alpha by the trace of exercise 2.7, so that the initial value counts for nothing.
  bool unbiased = false;
};

// An estimate of each action's value, as in chapter 2 of Sutton and Barto.
class ActionValues {
 public:
  explicit ActionValues(std::size_t num_actions, double initial_value = 0, StepSize step_size = {});

  void Update(std::size_t action, double reward);
  // Takes a step of the caller's choosing, as in exercise 2.4.
  void UpdateBy(double step, std::size_t action, double reward);

  std::span<const double> values() const { return values_; }

 private:
  double NextStep(std::size_t action);

  StepSize step_size_;
  std::vector<double> values_;
  std::vector<double> traces_;  // For a sample average, each action's count of rewards.
};

}  // namespace arena
