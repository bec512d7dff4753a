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
  explicit ActionValues(std::size_t num_actions, double initial_value = 0, StepSize step_size = {})
      : step_size_(step_size), values_(num_actions, initial_value), traces_(num_actions, 0) {}

  void Update(std::size_t action, double reward) { UpdateBy(NextStep(action), action, reward); }

  // Takes a step of the caller's choosing, as in exercise 2.4.
  void UpdateBy(double step, std::size_t action, double reward) {
    // Q + step * (R - Q), arranged so that a step of 1 leaves no rounding error from Q.
    values_[action] = (1 - step) * values_[action] + step * reward;
  }

  std::span<const double> values() const { return values_; }

 private:
  double NextStep(std::size_t action) {
    const auto [alpha, unbiased] = step_size_;
    double& trace = traces_[action];
    if (alpha == 0) return 1 / ++trace;
    if (!unbiased) return alpha;
    trace += alpha * (1 - trace);
    return alpha / trace;
  }

  StepSize step_size_;
  std::vector<double> values_;
  std::vector<double> traces_;  // For a sample average, each action's count of rewards.
};

}  // namespace arena
