#pragma once

#include <string>

#include "server/host/host.h"
#include "server/match/plan.h"
#include "server/store/matches.h"

// How a match ends.
namespace arena {

// Throws an Error if the match's task can no longer be loaded.
MatchPlan PlanOf(Host& host, const MatchRecord& record);

// Returns the match's result, with its id, once it and `unsaved` are on disk.
v1::Result Conclude(Host& host, const MatchRecord& record, v1::Result result,
                    const MoveChunk& unsaved);

// Ends the match if it has waited for a stream since `latest` or before.
void SettleIfWaiting(Host& host, const std::string& match_id, Timestamp latest);

}  // namespace arena
