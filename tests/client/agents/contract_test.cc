// What the play loop may assume of every agent in the registry.
#include <gmock/gmock.h>

#include <cmath>
#include <future>
#include <string>
#include <vector>

#include "client/agents/registry.h"
#include "tests/client/agents/toy_task.h"

namespace arena {
namespace {

using testing::Each;

std::vector<std::string> AgentNames() {
  std::vector<std::string> names;
  for (const AgentSpec& spec : RegisteredAgents()) names.push_back(spec.name);
  return names;
}

class EveryAgent : public testing::TestWithParam<std::string> {
 protected:
  static const AgentSpec& Spec() { return FindAgent(GetParam()); }

  static void ExpectValidPlay(const ToyTask& task, const ParamValues& params = {}) {
    const Playthrough play = PlayToyTask(GetParam(), params, task);
    EXPECT_THAT(play.actions, Each(testing::Lt(task.spec.num_actions())));
    EXPECT_THAT(play.probabilities, Each(testing::AllOf(testing::Gt(0), testing::Le(1))));
    for (const auto& [name, value] : play.metrics) EXPECT_TRUE(std::isfinite(value)) << name;
  }
};

TEST_P(EveryAgent, PlaysTables) { ExpectValidPlay(ToyTask::Table()); }

TEST_P(EveryAgent, PlaysWithoutContexts) { ExpectValidPlay(ToyTask::NoContext()); }

TEST_P(EveryAgent, PlaysImagesInAnyBatchSizeThatItOffers) {
  const bool has_batch = Params(Spec().params, {}).Has("batch");
  for (const char* batch : {"1", "7", "1000"}) {
    ExpectValidPlay(ToyTask::Images(), has_batch ? ParamValues{{"batch", batch}} : ParamValues{});
  }
}

TEST_P(EveryAgent, RepeatsItselfGivenTheSameStreamOnAnyThread) {
  const ToyTask task = ToyTask::Images();
  const std::string& name = GetParam();
  auto elsewhere = std::async(std::launch::async, [&] { return PlayToyTask(name, {}, task); });
  const Playthrough first = PlayToyTask(name, {}, task);
  const Playthrough second = elsewhere.get();
  EXPECT_EQ(first.actions, second.actions);
  EXPECT_EQ(first.probabilities, second.probabilities);
  EXPECT_EQ(first.metrics, second.metrics);
}

TEST_P(EveryAgent, DescribesItselfAndSpellsItsDefaultsCanonically) {
  EXPECT_NE(Spec().summary, "");
  for (const ParamSpec& param : Spec().params) {
    EXPECT_NE(param.help, "") << param.name;
    EXPECT_EQ(param.canonical(param.default_value), param.default_value) << param.name;
  }
}

INSTANTIATE_TEST_SUITE_P(Registry, EveryAgent, testing::ValuesIn(AgentNames()),
                         [](const auto& agent) { return agent.param; });

}  // namespace
}  // namespace arena
