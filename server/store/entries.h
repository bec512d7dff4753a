#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "arena/v1/arena.pb.h"
#include "server/store/database.h"

namespace arena {

// Grows whenever any process changes what ReadStandings gives.
std::int64_t StandingsRevision(Database& database, std::string_view fingerprint);

// A task's entries that are not hidden, ranked. The task's name is left to the caller.
v1::GetLeaderboardResponse ReadStandings(Database& database, std::string_view fingerprint,
                                         std::uint32_t final_runs);

// Empty if there is no such entry.
std::string EntryFingerprint(Database& database, std::int64_t entry);

// Visits the results of an entry's matches, in order from the match number `first`, for as long as
// `visit` returns true.
void ReadEntryResults(Database& database, std::int64_t entry, std::int64_t first,
                      const std::function<bool(std::int64_t number, v1::Result)>& visit);

// Throws an Error if there is no such entry.
void SetEntryHidden(Database& database, std::int64_t entry, bool hidden);

}  // namespace arena
