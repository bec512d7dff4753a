#pragma once

#include <cstdint>

#include "arena/v1/arena.pb.h"
#include "server/store/database.h"

// Keeps each entry's row equal to the sum of its matches, within the caller's transaction.
namespace arena {

// Without scores, curves or match ids.
v1::Result Summary(v1::Result result);

// Counts a ranked match, making its entry if need be.
void JoinEntry(SQLite::Database& sql, std::int64_t match, const v1::Result& summary);

// For when a match has left the entry.
void RebuildEntry(SQLite::Database& sql, std::int64_t entry);

void RefreshEntryMetrics(SQLite::Database& sql, std::int64_t entry);

// Tells every process's cache that the entry's leaderboard has changed.
void BumpRevision(SQLite::Database& sql, std::int64_t entry);

}  // namespace arena
