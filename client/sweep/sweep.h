#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "arena/v1/arena.pb.h"
#include "client/rpc/connection.h"
#include "client/rpc/plan.h"

namespace arena {

struct PlannedMatch {
  const AgentSetting* setting;
  RunRange runs;
};

// Every match of the settings, in order. The settings must outlive the plan.
std::vector<PlannedMatch> PlanSweep(std::span<const AgentSetting> settings);

struct SweepOptions {
  int jobs = 1;  // Matches played at once.
  // Told the whole percent of the rounds that have been played, whenever it grows.
  std::function<void(int percent)> on_progress;
  // Shown each match's own result, in the plan's order.
  std::function<void(const v1::Result&)> on_match;
};

// Plays the matches and gives one result for each setting among them. No two callbacks run at once.
// After a failure no match starts, but those under way finish, since a ranked one that was dropped
// would count as abandoned; then the first failure is thrown.
std::vector<v1::Result> PlaySweep(const Connection& connection, std::span<const PlannedMatch> plan,
                                  const SweepOptions& options);

}  // namespace arena
