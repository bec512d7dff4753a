#include "client/rpc/move_log.h"

#include <gmock/gmock.h>

#include <vector>

#include "common/random.h"
#include "common/wire.h"

namespace arena {
namespace {

struct Batch {
  std::vector<std::uint32_t> actions;
  std::vector<double> probabilities;

  bool operator==(const Batch&) const = default;
};

TEST(MoveLog, GivesBackEveryBatchExactlyHoweverOftenProbabilitiesRepeat) {
  RandomStream random(PracticeKey(1, 0), "test");
  for (const double share_repeated : {0.0, 0.5, 1.0}) {
    MoveLog log;
    std::vector<Batch> added;
    for (const int size : {50, 50, 50, 7}) {
      Batch& batch = added.emplace_back(Batch{{kMaxActions - 1}, {1}});
      while (std::ssize(batch.actions) < size) {
        batch.actions.push_back(random.Below(kMaxActions));
        batch.probabilities.push_back(random.Uniform() < share_repeated ? 1 : random.Uniform());
      }
      log.Add(batch.actions, batch.probabilities);
    }
    std::vector<Batch> replayed;
    log.Replay(50, [&](auto actions, auto probabilities) {
      replayed.push_back(
          {{actions.begin(), actions.end()}, {probabilities.begin(), probabilities.end()}});
    });
    EXPECT_EQ(replayed, added);
  }
}

}  // namespace
}  // namespace arena
