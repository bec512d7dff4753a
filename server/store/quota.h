#pragma once

#include <cstdint>
#include <optional>

#include "server/store/matches.h"

namespace arena {

// Throws an Error if `daily_runs` or `final_runs` leaves no room for this stored match beside its
// owner's others. Returns the runs left after it, if there is a quota. Call it within the
// transaction that admits the match: then matches started at once cannot both take the last runs.
std::optional<std::uint32_t> CheckQuota(SQLite::Database& sql, const MatchRecord& record,
                                        const v1::TaskSpec& task);

}  // namespace arena
