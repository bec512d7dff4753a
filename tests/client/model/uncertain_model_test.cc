#include <gmock/gmock.h>

#include <cmath>
#include <vector>

#include "client/model/ridge.h"
#include "client/model/tangent_network.h"
#include "common/error.h"

namespace arena {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;

struct Estimates {
  std::vector<double> means;
  std::vector<double> deviations;
};

// Every model here has two features and two actions.
Estimates Estimate(UncertainModel& model, const std::vector<float>& features) {
  Estimates estimates{std::vector<double>(features.size()), std::vector<double>(features.size())};
  model.Estimate(features, estimates.means, estimates.deviations);
  return estimates;
}

void Teach(UncertainModel& model, const std::vector<float>& features,
           const std::vector<std::uint32_t>& actions, const std::vector<double>& rewards) {
  Estimate(model, features);
  model.Update(actions, rewards);
}

auto AreNear(double first, double second) {
  return ElementsAre(DoubleNear(first, 1e-9), DoubleNear(second, 1e-9));
}

TEST(Ridge, SolvesEachActionsOwnRegression) {
  const auto model = MakeRidgeModel({.features = 2, .actions = 2, .lambda = 2, .discount = 1});
  Teach(*model, {1, 0, 1, 1}, {0, 0}, {1, 2});
  // A = [4 1; 1 3], so A^-1 = [3 -1; -1 4] / 11; and b = (3, 2).
  const Estimates estimates = Estimate(*model, {0, 1});
  EXPECT_THAT(estimates.means, AreNear(5.0 / 11, 0));
  EXPECT_THAT(estimates.deviations, AreNear(std::sqrt(4.0 / 11), std::sqrt(0.5)));
}

TEST(Ridge, DiscountsTheDataAndNotTheRegularizer) {
  const auto model = MakeRidgeModel({.features = 2, .actions = 2, .lambda = 1, .discount = 0.5});
  Teach(*model, {2, 0}, {0}, {3});
  Teach(*model, {0, 1}, {1}, {0});
  // For action 0 and feature 0, A = 1 + 4 / 4 and b = 6 / 4.
  const Estimates estimates = Estimate(*model, {1, 0});
  EXPECT_THAT(estimates.means, AreNear(0.75, 0));
  EXPECT_THAT(estimates.deviations, AreNear(std::sqrt(0.5), 1));
}

TEST(Ridge, RefusesASizeThatCouldExhaustMemory) {
  EXPECT_THROW(MakeRidgeModel({.features = 200'000, .actions = 2, .lambda = 1, .discount = 1}),
               Error);
}

class Tangent : public testing::Test {
 protected:
  TangentNetwork Make(double lambda, double learning_rate, std::size_t steps = 1) {
    return {{.features = 2, .actions = 2, .rounds = 10, .lambda = lambda, .discount = 1},
            {.hidden = 40, .steps = steps, .learning_rate = learning_rate},
            random_};
  }

 private:
  RandomStream random_{PracticeKey(1, 0), "test"};
};

TEST_F(Tangent, StartsAtZero) {
  TangentNetwork model = Make(1, 0.1);
  EXPECT_THAT(Estimate(model, {3, -4}).means, testing::Each(DoubleNear(0, 1e-6)));
}

// At first Z is lambda I, so lambda times the variance is |g|^2. A small step moves f by the
// learning rate times the error times that same |g|^2, if both use the true gradient.
TEST_F(Tangent, MeasuresItsDeviationByTheGradientThatItDescends) {
  constexpr double kLambda = 0.01;
  constexpr double kRate = 1e-3;
  TangentNetwork model = Make(kLambda, kRate);
  const double steepness = kLambda * std::pow(Estimate(model, {3, -4}).deviations[1], 2);
  Teach(model, {3, -4}, {1}, {2});
  EXPECT_NEAR(Estimate(model, {3, -4}).means[1] / (kRate * 2 * steepness), 1, 0.005);
}

TEST_F(Tangent, GrowsSureOfThePlayedActionOnly) {
  TangentNetwork model = Make(0.001, 0);
  const Estimates before = Estimate(model, {3, -4});
  Teach(model, {3, -4, 3, -4}, {0, 0}, {0, 0});
  const Estimates after = Estimate(model, {3, -4});
  EXPECT_LT(after.deviations[0], 0.25 * before.deviations[0]);
  EXPECT_GT(after.deviations[1], 0.95 * before.deviations[1]);
}

TEST_F(Tangent, FitsRewardsFarFromItsOwnScale) {
  TangentNetwork model = Make(1e-6, 0.3, 100);
  Teach(model, {1, 0, 0, 1}, {0, 1}, {5000, -5000});
  EXPECT_NEAR(Estimate(model, {1, 0}).means[0], 5000, 50);
}

}  // namespace
}  // namespace arena
