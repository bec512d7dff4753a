#include "common/random.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <vector>

namespace arena {
namespace {

TEST(KeyStream, MatchesThePublishedChaCha20Vector) {
  std::array<std::uint32_t, 16> block{};
  FillKeyStream(Key{}, 0, block);
  EXPECT_EQ(block[0], 0xade0b876);
  EXPECT_EQ(block[15], 0x8665eeb2);
}

TEST(RandomStream, ContinuesTheKeyStreamAcrossRefills) {
  const Key key = PracticeKey(1, 0);
  std::vector<std::uint32_t> expected(1024);
  FillKeyStream(DeriveKey(key, "test"), 0, expected);
  RandomStream stream(key, "test");
  for (const std::uint32_t word : expected) ASSERT_EQ(stream.Bits(), word);
}

TEST(RandomStream, DiffersBySeedRunAndPurpose) {
  const auto first = [](std::uint64_t seed, std::uint32_t run, std::string_view purpose) {
    return RandomStream(PracticeKey(seed, run), purpose).Bits();
  };
  EXPECT_NE(first(1, 2, "a"), first(2, 1, "a"));
  EXPECT_NE(first(1, 2, "a"), first(1, 3, "a"));
  EXPECT_NE(first(1, 2, "a"), first(1, 2, "b"));
}

TEST(RandomStream, BelowHasNoBiasForLargeBounds) {
  // Without rejection, multiples of 3 would take half of these draws.
  RandomStream stream(PracticeKey(1, 0), "test");
  int multiples = 0;
  for (int i = 0; i < 30'000; ++i) multiples += stream.Below(3U << 30) % 3 == 0 ? 1 : 0;
  EXPECT_NEAR(multiples, 10'000, 330);
}

TEST(RandomStream, NormalFollowsTheBellCurveIntoItsTails) {
  std::vector<double> draws(2'000'000);
  RandomStream(PracticeKey(1, 0), "test").FillNormal(draws);
  const auto size = static_cast<double>(draws.size());
  for (const double x : {-4.0, -3.0, -1.0, -0.1, 0.0, 0.2, 2.0, 3.7}) {
    const double share = std::erfc(-x / std::numbers::sqrt2) / 2;
    double below = 0;
    for (const double draw : draws) below += draw < x ? 1 : 0;
    EXPECT_NEAR(below, size * share, 4 * std::sqrt(size * share * (1 - share))) << x;
  }
}

TEST(RandomStream, FillNormalEqualsSingleDraws) {
  std::vector<double> draws(1000);
  RandomStream(PracticeKey(1, 0), "test").FillNormal(draws);
  RandomStream stream(PracticeKey(1, 0), "test");
  for (const double draw : draws) ASSERT_EQ(stream.Normal(), draw);
}

}  // namespace
}  // namespace arena
