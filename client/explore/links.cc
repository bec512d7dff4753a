#include "client/explore/links.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

namespace arena {
namespace {

struct Best {
  double value;
  double count;  // Of the actions that have this value.
};

Best FindBest(std::span<const double> values) {
  const double value = std::ranges::max(values);
  // Unlike ==, this compiles to no branch, which the CPU could not predict.
  int count = 0;
  for (const double other : values) count += static_cast<int>(other >= value);
  return {value, static_cast<double>(count)};
}

}  // namespace

void Uniform(std::span<double> probabilities) {
  std::ranges::fill(probabilities, 1.0 / static_cast<double>(probabilities.size()));
}

void Greedy(std::span<const double> values, std::span<double> probabilities) {
  EpsilonGreedy(0, values, probabilities);
}

void EpsilonGreedy(double epsilon, std::span<const double> values,
                   std::span<double> probabilities) {
  const Best best = FindBest(values);
  const double explore = epsilon / static_cast<double>(values.size());
  const std::array shares = {explore, explore + (1 - epsilon) / best.count};
  for (std::size_t action = 0; action < values.size(); ++action) {
    probabilities[action] = shares[static_cast<std::size_t>(values[action] >= best.value)];
  }
}

void Boltzmann(double lambda, std::span<const double> values, std::span<double> probabilities) {
  // Measured from the likeliest action, every exponent is at most 0 and the total is at least 1.
  const double likeliest = lambda < 0 ? std::ranges::min(values) : std::ranges::max(values);
  double total = 0;
  for (std::size_t action = 0; action < values.size(); ++action) {
    probabilities[action] = std::exp(lambda * (values[action] - likeliest));
    total += probabilities[action];
  }
  for (double& probability : probabilities) probability /= total;
}

void InverseGap(double gamma, std::span<const double> values, std::span<double> probabilities) {
  const Best best = FindBest(values);
  double rest = 1;
  for (std::size_t action = 0; action < values.size(); ++action) {
    const double gap = best.value - values[action];
    probabilities[action] = gap > 0 ? 1 / (static_cast<double>(values.size()) + gamma * gap) : 0;
    rest -= probabilities[action];
  }
  for (std::size_t action = 0; action < values.size(); ++action) {
    if (values[action] == best.value) probabilities[action] = rest / best.count;
  }
}

}  // namespace arena
