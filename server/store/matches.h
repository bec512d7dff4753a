#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "arena/v1/arena.pb.h"
#include "common/move_log.h"
#include "server/match/plan.h"
#include "server/store/database.h"

// The life of a match in the database. Each function is one transaction.
namespace arena {

enum class MatchState : std::uint8_t {
  kOpen,
  kScored,  // Finished or abandoned.
  kLapsed,  // Never resumed, with nothing to count: it was practice, or never acted.
  kVoid,    // Cut off by the server and never resumed, or voided by the host. Uses no quota.
};

std::string_view StateName(MatchState state);

struct MatchRecord {
  std::int64_t number = 0;  // The row's key.
  std::string id;
  std::string resume_hash;
  std::string fingerprint;
  std::string owner;
  v1::Start start;
  Key secret{};
  Timestamp started_at;
  MatchState state = MatchState::kOpen;
  std::uint32_t rounds_played = 0;
  std::optional<Timestamp> waiting_since;
  bool left_by_agent = false;
  std::int64_t entry = 0;  // 0 unless the match counts.
  v1::Report metrics;

  bool ranked() const { return !start.has_seed(); }
};

// Moves that are not stored yet: those up to the end of `last_round`.
struct MoveChunk {
  std::uint32_t last_round = 0;
  MoveLog moves;
};

// These two throw an Error if the task's quotas leave no room for the match. They return the runs
// that the owner has left after it, if there is a quota. The first sets `record.number`.
std::optional<std::uint32_t> InsertMatch(Database& database, MatchRecord& record,
                                         const v1::TaskSpec& task);
std::optional<std::uint32_t> MarkResumed(Database& database, const MatchRecord& record,
                                         const v1::TaskSpec& task);

// These two throw an Error if the match has ended meanwhile. A ranked result joins its entry.
void SaveMoves(Database& database, const MatchRecord& record, const MoveChunk& chunk,
               Database::Durability durability);
void SaveResult(Database& database, const MatchRecord& record, const MoveChunk& chunk,
                const v1::Result& result);

// Saves the last moves of a match that lost its stream, and starts its grace period.
void MarkWaiting(Database& database, const MatchRecord& record, const MoveChunk& chunk,
                 bool left_by_agent);

void SaveMetrics(Database& database, const MatchRecord& record, const v1::Report& metrics);

// Ends a match without a score. One that had a score leaves its entry.
void DiscardMatch(Database& database, std::int64_t number, MatchState state);

// Starts the grace period again for every open match, or for one.
void RestartGrace(Database& database);
void RestartGrace(Database& database, std::string_view id);

// Deletes the oldest ended practice match, if it started before `oldest` or all practice matches
// take more than `max_bytes`. Returns whether it did.
bool ExpirePractice(Database& database, Timestamp oldest, std::int64_t max_bytes);

// Throws an Error if there is no such match.
MatchRecord FindMatch(Database& database, std::string_view id);
std::vector<MatchRecord> ListRankedMatches(Database& database);
std::vector<std::string> MatchesWaitingSince(Database& database, Timestamp latest);
v1::OpenMatches ListOpenMatches(Database& database, const v1::TaskSpec& task);

// Calls `visit` with each stored chunk in turn.
void ReadMoves(Database& database, const MatchRecord& record,
               const std::function<void(const Moves&)>& visit);
v1::Result ReadResult(Database& database, const MatchRecord& record);

}  // namespace arena
