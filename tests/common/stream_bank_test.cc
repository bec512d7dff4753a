#include "common/stream_bank.h"

#include <gtest/gtest.h>

#include <vector>

namespace arena {
namespace {

TEST(StreamBank, GivesWhatEachStreamWouldAlone) {
  std::vector<RandomStream> uniform;
  for (const int run : {0, 1, 2}) uniform.emplace_back(PracticeKey(1, run), "test");
  std::vector<RandomStream> normal = uniform;
  StreamBank uniform_bank(uniform, &RandomStream::FillUniform);
  StreamBank normal_bank(normal, &RandomStream::FillNormal);
  for (int round = 0; round < 1000; ++round) {
    const std::span uniform_row = uniform_bank.Next();
    const std::span normal_row = normal_bank.Next();
    ASSERT_EQ(uniform_row.size(), 3);
    for (const int run : {0, 1, 2}) {
      ASSERT_EQ(uniform_row[run], uniform[run].Uniform());
      ASSERT_EQ(normal_row[run], normal[run].Normal());
    }
  }
}

}  // namespace
}  // namespace arena
