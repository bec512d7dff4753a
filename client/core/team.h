#pragma once

#include <memory>
#include <vector>

#include "arena/v1/arena.pb.h"
#include "client/core/agent.h"
#include "client/core/agent_spec.h"
#include "client/core/params.h"
#include "common/random.h"

namespace arena {

// An Agent that plays one run for each stream, in lockstep, from `make` or `make_team`.
std::unique_ptr<Agent> MakeTeam(const AgentSpec& spec, const v1::TaskSpec& task,
                                const Params& params, std::vector<RandomStream> streams);

}  // namespace arena
