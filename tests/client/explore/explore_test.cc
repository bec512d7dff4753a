#include <gmock/gmock.h>

#include <cmath>
#include <limits>
#include <vector>

#include "client/explore/links.h"
#include "client/explore/sample.h"

namespace arena {
namespace {

using Row = std::vector<double>;

auto IsNear(const Row& expected) {
  return testing::Pointwise(testing::DoubleNear(1e-12), expected);
}

Row Apply(decltype(Boltzmann) link, double parameter, const Row& values) {
  Row probabilities(values.size());
  link(parameter, values, probabilities);
  return probabilities;
}

TEST(Links, UniformSpreadsEvenly) {
  Row probabilities(4);
  Uniform(probabilities);
  EXPECT_THAT(probabilities, testing::Each(0.25));
}

TEST(Links, GreedySharesAmongTiesEvenAtInfinity) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  Row probabilities(3);
  Greedy(Row{kInfinity, 2, kInfinity}, probabilities);
  EXPECT_THAT(probabilities, IsNear({0.5, 0, 0.5}));
}

TEST(Links, EpsilonGreedyExploresTheBestActionToo) {
  EXPECT_THAT(Apply(EpsilonGreedy, 0.2, {-3, -1, -2, -4}), IsNear({0.05, 0.85, 0.05, 0.05}));
  EXPECT_THAT(Apply(EpsilonGreedy, 1, {0, 1}), IsNear({0.5, 0.5}));
}

TEST(Links, BoltzmannIsTheSoftmax) {
  EXPECT_THAT(Apply(Boltzmann, 2, {0, std::log(3) / 2}), IsNear({0.25, 0.75}));
  EXPECT_THAT(Apply(Boltzmann, 0, {5, -5}), IsNear({0.5, 0.5}));
}

TEST(Links, BoltzmannSurvivesAnyLambda) {
  constexpr double kHuge = std::numeric_limits<double>::max();
  EXPECT_THAT(Apply(Boltzmann, kHuge, {1e30, -1e30, 1e30}), IsNear({0.5, 0, 0.5}));
  EXPECT_THAT(Apply(Boltzmann, -kHuge, {1e30, -1e30, 1e30}), IsNear({0, 1, 0}));
}

TEST(Links, InverseGapGivesTheBestWhatTheOthersLeave) {
  EXPECT_THAT(Apply(InverseGap, 2, {0, 1, -2.5}), IsNear({0.2, 0.7, 0.1}));
  EXPECT_THAT(Apply(InverseGap, 2, {1, 1, 0}), IsNear({0.4, 0.4, 0.2}));
  EXPECT_THAT(Apply(InverseGap, 0, {0, 1}), IsNear({0.5, 0.5}));
}

TEST(SampleAction, DrawsInProportionAndNeverTheImpossible) {
  constexpr int kDraws = 100'000;
  const Row probabilities{0, 0.1, 0, 0.6, 0.3, 0};
  RandomStream random(PracticeKey(1, 0), "test");
  Row shares(probabilities.size());
  for (int draw = 0; draw < kDraws; ++draw) {
    const Choice choice = SampleAction(probabilities, random);
    ASSERT_GT(choice.probability, 0);
    ASSERT_EQ(choice.probability, probabilities.at(choice.action));
    shares[choice.action] += 1.0 / kDraws;
  }
  EXPECT_THAT(shares, testing::Pointwise(testing::DoubleNear(0.006), probabilities));
}

}  // namespace
}  // namespace arena
