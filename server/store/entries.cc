#include "server/store/entries.h"

#include <string>
#include <vector>

#include "server/match/ranking.h"
#include "server/store/blobs.h"
#include "server/store/entry_updates.h"
#include "server/store/sql.h"

namespace arena {

std::int64_t StandingsRevision(Database& database, std::string_view fingerprint) {
  std::int64_t revision = 0;
  database.Read([&](SQLite::Database& sql) {
    revision = Integer(sql, "SELECT revision FROM tasks WHERE fingerprint = ?", fingerprint);
  });
  return revision;
}

v1::GetLeaderboardResponse ReadStandings(Database& database, std::string_view fingerprint,
                                         std::uint32_t final_runs) {
  struct Stored {
    std::uint32_t id;
    std::string owner, summary, metrics;
  };
  std::vector<Stored> rows;
  database.Read([&](SQLite::Database& sql) {
    auto row = Query(sql,
                     "SELECT id, owner, summary, metrics FROM entries"
                     " WHERE task = ? AND NOT hidden AND length(summary) > 0",
                     fingerprint);
    while (row.executeStep()) rows.push_back(row.getColumns<Stored, 4>());
  });
  // Parsing takes longer than reading, and matches would wait for the transaction.
  v1::GetLeaderboardResponse board;
  for (const Stored& row : rows) {
    v1::Entry& entry = *board.add_entries();
    entry.set_id(row.id);
    entry.set_owner(row.owner);
    *entry.mutable_result() = Parse<v1::Result>(row.summary);
    entry.set_abandoned(entry.result().abandoned());
    entry.mutable_metrics()->swap(*Parse<v1::Report>(row.metrics).mutable_metrics());
  }
  RankEntries(final_runs, board);
  return board;
}

std::string EntryFingerprint(Database& database, std::int64_t entry) {
  std::string fingerprint;
  database.Read([&](SQLite::Database& sql) {
    auto row = Query(sql, "SELECT task FROM entries WHERE id = ?", entry);
    if (row.executeStep()) fingerprint = row.getColumn(0).getString();
  });
  return fingerprint;
}

void ReadEntryResults(Database& database, std::int64_t entry, std::int64_t first,
                      const std::function<bool(std::int64_t, v1::Result)>& visit) {
  // One transaction for each match, so that a huge entry holds up no play.
  for (std::int64_t number = first;; ++number) {
    std::string frame;
    database.Read([&](SQLite::Database& sql) {
      auto row = Query(sql,
                       "SELECT number, result FROM matches JOIN results ON match = number"
                       " WHERE entry = ? AND number >= ? ORDER BY number LIMIT 1",
                       entry, number);
      if (!row.executeStep()) return;
      number = row.getColumn(0);
      frame = row.getColumn(1).getString();
    });
    if (frame.empty() || !visit(number, Parse<v1::Result>(Decompress(frame)))) return;
  }
}

void SetEntryHidden(Database& database, std::int64_t entry, bool hidden) {
  database.Write(Database::Durability::kSurvivesPowerLoss, [&](SQLite::Database& sql) {
    if (Execute(sql, "UPDATE entries SET hidden = ? WHERE id = ?", hidden, entry) == 0) {
      throw Error(ErrorCode::kNotFound, "there is no entry {}", entry);
    }
    BumpRevision(sql, entry);
  });
}

}  // namespace arena
