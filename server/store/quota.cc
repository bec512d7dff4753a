#include "server/store/quota.h"

#include <absl/strings/str_replace.h>
#include <fmt/chrono.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "server/store/sql.h"

namespace arena {
namespace {

constexpr std::chrono::hours kQuotaWindow{24};

struct QuotaUse {
  Timestamp started_at;
  std::int64_t runs;
  std::string setting;
};

// The owner's other matches that use quota, oldest first. One that has not acted holds its runs
// only while it has a stream, unless `looking_counts`: its agent may never have got its id.
std::vector<QuotaUse> OtherUses(SQLite::Database& sql, const MatchRecord& record, Timestamp since,
                                bool looking_counts) {
  auto row = Query(sql,
                   "SELECT started_at, runs, setting FROM matches"
                   " WHERE ranked AND task = ?2 AND owner = ?3 AND started_at > ?4"
                   " AND number != ?1 AND state != 'void'"
                   " AND (rounds_played > 0 OR ?5 OR (state = 'open' AND waiting_since IS NULL))"
                   " ORDER BY started_at",
                   record.number, record.fingerprint, record.owner, since, looking_counts);
  std::vector<QuotaUse> uses;
  while (row.executeStep()) {
    uses.push_back({TimeIn(row.getColumn(0)), row.getColumn(1), row.getColumn(2)});
  }
  return uses;
}

std::int64_t RunsFree(std::int64_t quota, const std::vector<QuotaUse>& uses) {
  for (const QuotaUse& use : uses) quota -= use.runs;
  return quota;
}

Error DailyRefusal(std::int64_t asked, std::int64_t quota, const std::vector<QuotaUse>& uses) {
  const std::int64_t free = RunsFree(quota, uses);
  const std::string refusal =
      fmt::format("the quota is {} ranked runs in any 24 hours (daily_runs): {} asked for, {} left",
                  quota, asked, std::max<std::int64_t>(free, 0));
  std::int64_t freed = 0;
  for (const QuotaUse& use : uses) {
    freed += use.runs;
    if (free + freed < asked) continue;
    const auto when = std::chrono::ceil<std::chrono::seconds>(use.started_at + kQuotaWindow);
    return {ErrorCode::kResourceExhausted, "{}; enough are available again at {:%F %T} UTC",
            refusal, when};
  }
  return {ErrorCode::kResourceExhausted, "{}; ask for fewer", refusal};
}

std::int64_t DailyRunsLeft(SQLite::Database& sql, const MatchRecord& record,
                           const v1::TaskSpec& task) {
  const auto uses = OtherUses(sql, record, Now() - kQuotaWindow, !task.practice());
  const std::int64_t left = RunsFree(task.daily_runs(), uses) - record.start.runs();
  // A match that is under way keeps its place, even if the host has lowered the quota since.
  if (left < 0 && record.rounds_played == 0) {
    throw DailyRefusal(record.start.runs(), task.daily_runs(), uses);
  }
  return std::max<std::int64_t>(left, 0);
}

std::int64_t ExamRunsLeft(SQLite::Database& sql, const MatchRecord& record,
                          const v1::TaskSpec& task) {
  const auto uses = OtherUses(sql, record, Timestamp(), false);
  auto row = Query(sql, "SELECT setting FROM matches WHERE number = ?", record.number);
  row.executeStep();
  // This check has admitted only matches of one setting.
  if (!uses.empty() && uses.front().setting != row.getColumn(0).getString()) {
    throw Error(ErrorCode::kFailedPrecondition,
                "{} is an exam (final_runs): each owner has one entry, and yours is {}; "
                "play on with that agent name and those params",
                task.name(), absl::StrReplaceAll(uses.front().setting, {{"\n", " "}, {"\t", "="}}));
  }
  const std::int64_t free = RunsFree(task.final_runs(), uses);
  if (std::cmp_less(free, record.start.runs())) {
    throw Error(ErrorCode::kResourceExhausted,
                "{} is an exam of {} runs (final_runs): {} asked for, {} left", task.name(),
                task.final_runs(), record.start.runs(), free);
  }
  return free - record.start.runs();
}

}  // namespace

std::optional<std::uint32_t> CheckQuota(SQLite::Database& sql, const MatchRecord& record,
                                        const v1::TaskSpec& task) {
  std::vector<std::int64_t> left;
  if (record.ranked() && task.final_runs() > 0) left.push_back(ExamRunsLeft(sql, record, task));
  if (record.ranked() && task.daily_runs() > 0) left.push_back(DailyRunsLeft(sql, record, task));
  if (left.empty()) return std::nullopt;
  return static_cast<std::uint32_t>(std::ranges::min(left));
}

}  // namespace arena
