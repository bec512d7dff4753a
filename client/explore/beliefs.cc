#include "client/explore/beliefs.h"

#include <algorithm>
#include <boost/math/quadrature/gauss_kronrod.hpp>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

#include "client/explore/links.h"

namespace arena {
namespace {

// A normal draw strays further than this many deviations about once in 10^12.
constexpr double kReach = 7;

double NormalDensity(double z) {
  return std::exp(-z * z / 2) * std::numbers::inv_sqrtpi / std::numbers::sqrt2;
}

double NormalBelow(double z) { return z > kReach ? 1 : std::erfc(-z / std::numbers::sqrt2) / 2; }

double ChanceOfHighestDraw(const Beliefs& beliefs, std::size_t action) {
  const auto [means, deviations] = beliefs;
  // The density of this action's draw, z deviations up, times the chance that all others are lower.
  const auto wins_at = [&](double z) {
    const double draw = means[action] + z * deviations[action];
    double density = NormalDensity(z);
    for (std::size_t other = 0; other < means.size(); ++other) {
      if (other != action) density *= NormalBelow((draw - means[other]) / deviations[other]);
    }
    return density;
  };
  constexpr int kMaxHalvings = 10;
  constexpr double kRelativeError = 1e-3;
  const double chance = boost::math::quadrature::gauss_kronrod<double, 31>::integrate(
      wins_at, -kReach, kReach, kMaxHalvings, kRelativeError);
  return std::clamp(chance, std::numeric_limits<double>::min(), 1.0);
}

}  // namespace

Choice UpperConfidenceBound(const Beliefs& beliefs, std::span<double> scratch,
                            RandomStream& random) {
  std::ranges::transform(beliefs.means, beliefs.deviations, scratch.begin(), std::plus());
  Greedy(scratch, scratch);
  return SampleAction(scratch, random);
}

Choice ThompsonSample(const Beliefs& beliefs, std::span<double> scratch, RandomStream& random) {
  if (beliefs.deviations.front() == 0) return UpperConfidenceBound(beliefs, scratch, random);
  random.FillNormal(scratch);
  for (std::size_t action = 0; action < scratch.size(); ++action) {
    scratch[action] = beliefs.means[action] + scratch[action] * beliefs.deviations[action];
  }
  const auto best = static_cast<std::uint32_t>(std::ranges::max_element(scratch) - scratch.begin());
  return {best, ChanceOfHighestDraw(beliefs, best)};
}

}  // namespace arena
