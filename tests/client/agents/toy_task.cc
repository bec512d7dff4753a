#include "tests/client/agents/toy_task.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include "client/agents/registry.h"
#include "client/core/features.h"
#include "client/core/team.h"

namespace arena {
namespace {

constexpr std::uint32_t kActions = 3;
constexpr std::uint32_t kRounds = 601;  // A prime, so that every last batch is short.

// draw(feature, best action, random) makes one value of a context.
template <typename Value, typename Draw>
ToyTask MakeTask(const std::string& dtype, const std::vector<std::uint32_t>& shape, Draw draw) {
  ToyTask task;
  task.spec.set_name("toy");
  task.spec.set_num_actions(kActions);
  task.spec.set_num_rounds(kRounds);
  task.spec.set_dtype(dtype);
  task.spec.mutable_context_shape()->Assign(shape.begin(), shape.end());
  const std::size_t width = NumFeatures(task.spec);

  RandomStream random(PracticeKey(0, 0), "toy task");
  std::vector<Value> values;
  for (std::uint32_t round = 0; round < kRounds; ++round) {
    const std::uint32_t best = width == 0 ? 1 : random.Below(kActions);
    task.best_actions.push_back(best);
    for (std::size_t i = 0; i < width; ++i)
      values.push_back(static_cast<Value>(draw(i, best, random)));
  }
  const auto bytes = std::as_bytes(std::span(values));
  task.contexts.assign(bytes.begin(), bytes.end());

  for (std::size_t feature = 0; feature < width; ++feature) {
    double sum = 0;
    double squares = 0;
    for (std::size_t i = feature; i < values.size(); i += width) {
      sum += values[i];
      squares += std::pow(values[i], 2);
    }
    task.spec.add_feature_mean(static_cast<float>(sum / kRounds));
    task.spec.add_feature_std(
        static_cast<float>(std::sqrt(squares / kRounds - std::pow(sum / kRounds, 2))));
  }
  return task;
}

}  // namespace

ToyTask ToyTask::Images() {
  return MakeTask<std::uint8_t>("uint8", {6, 5},
                                [](std::size_t pixel, std::uint32_t best, RandomStream& random) {
                                  return pixel / 9 == best ? random.Below(256) : 0;
                                });
}

ToyTask ToyTask::Table() {
  return MakeTask<float>(
      "float32", {4}, [](std::size_t column, std::uint32_t best, RandomStream& random) {
        if (column == kActions) return 7.0;
        return std::pow(1000, column) * ((column == best ? -4 : -5) + 0.1 * random.Normal());
      });
}

ToyTask ToyTask::NoContext() {
  return MakeTask<float>("float32", {0}, [](auto&&... /*unused*/) { return 0; });
}

Playthrough PlayToyTask(std::string_view agent, const ParamValues& params, const ToyTask& task,
                        int seed) {
  const AgentSpec& spec = FindAgent(agent);
  const Params checked(spec.params, params);
  const auto player =
      MakeTeam(spec, task.spec, checked, {RandomStream(PracticeKey(seed, 0), "agent")});
  const std::uint32_t batch = checked.Has("batch") ? checked.Integer("batch") : 1;
  const std::size_t bytes = ContextBytes(task.spec);
  RandomStream noise(PracticeKey(0, 0), "noise");

  // Anything that the agent fails to fill in stays invalid.
  Playthrough play{std::vector(kRounds, kActions),
                   std::vector(kRounds, std::numeric_limits<double>::quiet_NaN())};
  for (std::uint32_t first = 0; first < kRounds; first += batch) {
    const std::size_t count = std::min(batch, kRounds - first);
    const ContextBatch contexts{first + 1, count,
                                std::span(task.contexts).subspan(first * bytes, count * bytes)};
    const auto actions = std::span(play.actions).subspan(first, count);
    player->Act(contexts, actions, std::span(play.probabilities).subspan(first, count));
    std::vector<double> rewards;
    for (std::size_t round = first; round < first + count; ++round) {
      const double mean = play.actions[round] == task.best_actions[round] ? 1 : 0;
      rewards.push_back(mean + 0.1 * noise.Normal());
      if (round >= kRounds - kRounds / 4) play.late_accuracy += mean / std::floor(kRounds / 4.0);
    }
    player->Learn(contexts, actions, rewards);
  }
  play.metrics = player->Metrics();
  return play;
}

}  // namespace arena
