#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "arena/v1/arena.pb.h"
#include "client/core/agent_spec.h"
#include "client/core/params.h"

namespace arena {

// Some runs of one agent, with one choice of parameters, on one task.
struct AgentSetting {
  // Checks the parameters. Unless `given` sets the batch, it shrinks to what the task allows. The
  // agent's spec must outlive the setting.
  AgentSetting(const AgentSpec& agent, const ParamValues& given, v1::TaskSpec task,
               std::uint32_t runs, std::optional<std::uint64_t> seed);

  std::uint32_t BatchSize() const;

  const AgentSpec* agent;
  v1::TaskSpec task;
  Params params;
  std::uint32_t runs;
  std::optional<std::uint64_t> seed;  // Without one the runs are ranked.
};

// The runs of a setting that one match plays in lockstep.
struct RunRange {
  std::uint32_t first;
  std::uint32_t count;

  bool operator==(const RunRange&) const = default;
};

// The fewest matches that the agent and the server allow, of nearly equal sizes. The cut depends on
// the setting alone, so that merging the matches in order always rounds in the same way.
std::vector<RunRange> CutIntoMatches(const AgentSetting& setting);

v1::Start StartMessage(const AgentSetting& setting, RunRange runs);

}  // namespace arena
