#include "client/tabular/action_values.h"

namespace arena {

ActionValues::ActionValues(std::size_t num_actions, double initial_value, StepSize step_size)
    : step_size_(step_size), values_(num_actions, initial_value), traces_(num_actions, 0) {}

void ActionValues::Update(std::size_t action, double reward) {
  UpdateBy(NextStep(action), action, reward);
}

void ActionValues::UpdateBy(double step, std::size_t action, double reward) {
  // Q + step * (R - Q), arranged so that a step of 1 leaves no rounding error from Q.
  values_[action] = (1 - step) * values_[action] + step * reward;
}

double ActionValues::NextStep(std::size_t action) {
  const auto [alpha, unbiased] = step_size_;
  double& trace = traces_[action];
  if (alpha == 0) return 1 / ++trace;
  if (!unbiased) return alpha;
  trace += alpha * (1 - trace);
  return alpha / trace;
}

}  // namespace arena
