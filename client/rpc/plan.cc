#include "client/rpc/plan.h"

#include <absl/strings/match.h>

#include <algorithm>
#include <utility>

#include "client/core/features.h"
#include "common/error.h"
#include "common/wire.h"

namespace arena {
namespace {

// How many rounds, over all of a match's runs, are sure to fit in each of its messages.
std::size_t RoundsPerMessage(const v1::TaskSpec& task) {
  constexpr std::size_t kActBytesPerRound = 12;
  constexpr std::size_t kHeadroom = std::size_t{64} << 10;
  const std::size_t mean_and_std_bytes = 2 * sizeof(float) * NumFeatures(task);
  return std::max<std::size_t>(1, (kMaxMessageBytes - kHeadroom - mean_and_std_bytes) /
                                      (ContextBytes(task) + kActBytesPerRound));
}

Params FitParams(const AgentSpec& agent, ParamValues given, const v1::TaskSpec& task) {
  Params params(agent.params, given);
  const bool chosen = std::ranges::any_of(
      given, [](const auto& pair) { return absl::EqualsIgnoreCase(pair.first, "batch"); });
  if (chosen || !params.Has("batch")) return params;
  std::size_t batch = std::min<std::size_t>(params.Integer("batch"), RoundsPerMessage(task));
  if (task.max_batch() > 0) batch = std::min<std::size_t>(batch, task.max_batch());
  given["batch"] = fmt::to_string(batch);
  return {agent.params, given};
}

}  // namespace

AgentSetting::AgentSetting(const AgentSpec& agent, const ParamValues& given, v1::TaskSpec task,
                           std::uint32_t runs, std::optional<std::uint64_t> seed)
    : agent(&agent),
      task(std::move(task)),
      params(FitParams(agent, given, this->task)),
      runs(runs),
      seed(seed) {
  if (runs == 0) throw InvalidArgument("at least one run is needed");
}

std::uint32_t AgentSetting::BatchSize() const {
  return params.Has("batch") ? std::max(1, params.Integer("batch")) : 1;
}

std::vector<RunRange> CutIntoMatches(const AgentSetting& setting) {
  const v1::TaskSpec& task = setting.task;
  const std::size_t batch = std::min(setting.BatchSize(), task.num_rounds());
  const std::uint64_t widest = std::max<std::size_t>(
      1, std::min<std::size_t>({RoundsPerMessage(task) / batch, task.max_runs(),
                                static_cast<std::size_t>(setting.agent->lockstep_runs)}));
  const std::uint64_t count = (setting.runs + widest - 1) / widest;
  const auto boundary = [&](std::uint64_t match) {
    return static_cast<std::uint32_t>(match * setting.runs / count);
  };
  std::vector<RunRange> matches;
  matches.reserve(count);
  for (std::uint64_t i = 0; i < count; ++i) {
    matches.push_back({boundary(i), boundary(i + 1) - boundary(i)});
  }
  return matches;
}

v1::Start StartMessage(const AgentSetting& setting, RunRange runs) {
  v1::Start start;
  start.set_task(setting.task.name());
  start.set_agent(setting.agent->name);
  start.mutable_params()->insert(setting.params.values().begin(), setting.params.values().end());
  start.set_batch_size(setting.BatchSize());
  start.set_runs(runs.count);
  if (setting.seed) {
    start.set_seed(*setting.seed);
    start.set_first_run(runs.first);
  }
  return start;
}

}  // namespace arena
