#include "server/host/settlement.h"

#include <vector>

#include "common/log.h"
#include "server/match/scoring.h"

namespace arena {
namespace {

void Discard(Host& host, const MatchRecord& record) {
  const bool cut_off = record.ranked() && !record.left_by_agent;
  DiscardMatch(host.database(), record.number, cut_off ? MatchState::kVoid : MatchState::kLapsed);
  host.metrics().MatchEnded(Metrics::MatchEnd::kVoid);
  log::Debug("match {} was not resumed, and does not count", record.id);
}

}  // namespace

MatchPlan PlanOf(Host& host, const MatchRecord& record) {
  return {host.tasks().ServedOrRetired(record.fingerprint), record.start, record.secret};
}

v1::Result Conclude(Host& host, const MatchRecord& record, v1::Result result,
                    const MoveChunk& unsaved) {
  result.add_match_ids(record.id);
  SaveResult(host.database(), record, unsaved, result);
  const bool abandoned = result.abandoned() > 0;
  host.metrics().MatchEnded(abandoned ? Metrics::MatchEnd::kAbandoned
                                      : Metrics::MatchEnd::kFinished);
  log::Info("{} match {} {}: task={} owner={:?} agent={:?} runs={} regret={:.4f}",
            record.ranked() ? "ranked" : "practice", record.id,
            abandoned ? "abandoned" : "finished", result.task(), record.owner, result.agent(),
            result.runs(), result.regret());
  return result;
}

void SettleIfWaiting(Host& host, const std::string& match_id, Timestamp latest) {
  const MatchRecord record = FindMatch(host.database(), match_id);
  if (record.waiting_since.value_or(Timestamp::max()) > latest) return;
  if (!record.ranked() || record.rounds_played == 0) return Discard(host, record);
  const MatchPlan plan = PlanOf(host, record);
  if (!record.left_by_agent && record.rounds_played < plan.rounds()) return Discard(host, record);

  std::vector<Action> actions;
  ReadMoves(host.database(), record, [&](const Moves& moves) {
    actions.insert(actions.end(), moves.actions.begin(), moves.actions.end());
  });
  Conclude(host, record, ScoreMatch(plan, actions, host.stop_token()), {});
}

}  // namespace arena
