#include "server/store/entry_updates.h"

#include <cmath>
#include <map>

#include "common/results.h"
#include "server/match/limits.h"
#include "server/store/blobs.h"
#include "server/store/sql.h"

namespace arena {
namespace {

void SaveSummary(SQLite::Database& sql, std::int64_t entry, const v1::Result& summary) {
  Execute(sql, "UPDATE entries SET summary = ? WHERE id = ?", Blob{summary.SerializeAsString()},
          entry);
  RefreshEntryMetrics(sql, entry);
}

}  // namespace

v1::Result Summary(v1::Result result) {
  result.clear_scores();
  result.clear_curves();
  result.clear_match_ids();
  return result;
}

void JoinEntry(SQLite::Database& sql, std::int64_t match, const v1::Result& summary) {
  Execute(sql,
          "INSERT OR IGNORE INTO entries (task, owner, setting)"
          " SELECT task, owner, setting FROM matches WHERE number = ?",
          match);
  auto row = Query(sql,
                   "SELECT entries.id, summary FROM matches"
                   " JOIN entries USING (task, owner, setting) WHERE number = ?",
                   match);
  row.executeStep();
  const std::int64_t entry = row.getColumn(0);
  auto total = Parse<v1::Result>(row.getColumn(1));
  MergeResult(summary, total);
  Execute(sql, "UPDATE matches SET entry = ? WHERE number = ?", entry, match);
  SaveSummary(sql, entry, total);
}

void RebuildEntry(SQLite::Database& sql, std::int64_t entry) {
  auto row = Query(sql, "SELECT result FROM matches JOIN results ON match = number WHERE entry = ?",
                   entry);
  v1::Result total;
  while (row.executeStep()) {
    MergeResult(Summary(Parse<v1::Result>(Decompress(row.getColumn(0).getString()))), total);
  }
  SaveSummary(sql, entry, total);
}

void RefreshEntryMetrics(SQLite::Database& sql, std::int64_t entry) {
  // Only the latest matches, so that a report costs the same however large its entry grows.
  auto row =
      Query(sql, "SELECT metrics, runs FROM matches WHERE entry = ? ORDER BY number DESC LIMIT 100",
            entry);
  v1::Report means;
  std::map<std::string, double> runs_so_far;
  while (row.executeStep()) {
    const auto report = Parse<v1::Report>(row.getColumn(0));
    const double runs = row.getColumn(1);
    for (const auto& [name, value] : report.metrics()) {
      if (runs_so_far.size() == limits::kMetrics && !runs_so_far.contains(name)) continue;
      const double share = runs / (runs_so_far[name] += runs);
      double& mean = (*means.mutable_metrics())[name];
      mean = std::lerp(mean, value, share);
    }
  }
  Execute(sql, "UPDATE entries SET metrics = ? WHERE id = ?", Blob{means.SerializeAsString()},
          entry);
  BumpRevision(sql, entry);
}

void BumpRevision(SQLite::Database& sql, std::int64_t entry) {
  Execute(sql,
          "UPDATE tasks SET revision = revision + 1"
          " WHERE fingerprint = (SELECT task FROM entries WHERE id = ?)",
          entry);
}

}  // namespace arena
