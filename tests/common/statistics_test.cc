#include "common/statistics.h"

#include <gtest/gtest.h>

#include "common/random.h"

namespace arena {
namespace {

Sample NormalSample(RandomStream& stream, int size, double deviation) {
  Sample sample;
  for (int i = 0; i < size; ++i) sample.Add(deviation * stream.Normal());
  return sample;
}

TEST(Sample, GivesStudentsInterval) {
  Sample sample;
  for (const double value : {1, 2, 3, 4, 5}) sample.Add(value);
  EXPECT_DOUBLE_EQ(sample.mean(), 3);
  EXPECT_NEAR(sample.Ci95(), 2.776445 * 0.707107, 1e-5);
}

TEST(Sample, OfOneValueHasNoInterval) { EXPECT_EQ(Sample(1, 7, 0).Ci95(), 0); }

TEST(Sample, MergesAsIfValuesWereAddedSingly) {
  Sample merged(2, 1.5, 0.7071067811865476);  // 1, 2
  merged.Add(Sample(3, 4, 1));                // 3, 4, 5
  EXPECT_DOUBLE_EQ(merged.mean(), 3);
  EXPECT_DOUBLE_EQ(merged.StandardDeviation(), 1.5811388300841898);
}

TEST(Sample, IntervalsCoverTheTrueMean95PercentOfTheTime) {
  RandomStream stream(PracticeKey(1, 0), "test");
  for (const int size : {2, 5, 30}) {
    int covered = 0;
    for (int trial = 0; trial < 10'000; ++trial) {
      const Sample sample = NormalSample(stream, size, 1);
      covered += std::abs(sample.mean()) <= sample.Ci95() ? 1 : 0;
    }
    EXPECT_NEAR(covered, 9500, 90) << size;
  }
}

TEST(MeansDiffer, RaisesFalseAlarmsAt5PercentUnderUnequalVariances) {
  RandomStream stream(PracticeKey(2, 0), "test");
  int alarms = 0;
  for (int trial = 0; trial < 10'000; ++trial) {
    const Sample wide = NormalSample(stream, 6, 5);
    alarms += MeansDiffer(wide, NormalSample(stream, 40, 1)) ? 1 : 0;
  }
  EXPECT_NEAR(alarms, 500, 90);
}

TEST(MeansDiffer, HandlesSamplesWithoutSpread) {
  EXPECT_TRUE(MeansDiffer(Sample(5, 0, 0), Sample(5, 1, 0)));
  EXPECT_FALSE(MeansDiffer(Sample(5, 1, 0), Sample(5, 1, 0)));
  EXPECT_FALSE(MeansDiffer(Sample(1, 0, 0), Sample(5, 9, 1)));
}

}  // namespace
}  // namespace arena
