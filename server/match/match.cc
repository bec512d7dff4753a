#include "server/match/match.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/error.h"

namespace arena {

Match::Match(MatchPlan plan) : plan_(std::move(plan)) {
  runs_.reserve(plan_.runs());
  for (std::uint32_t run = 0; run < plan_.runs(); ++run) runs_.push_back(plan_.NewRun(run));
  actions_.reserve(plan_.moves());
  // Scoring during play saves the replay, but would multiply the memory of a small match.
  if (Scorer::Bytes(plan_) <= plan_.moves() * sizeof(Action) / 4) {
    scorer_ = std::make_unique<Scorer>(plan_);
  }
}

void Match::Show(v1::Contexts& contexts) {
  const std::uint32_t count = next_batch();
  const std::size_t run_bytes = count * plan_.task->context_bytes();
  contexts.set_first_round(rounds_played_ + 1);
  contexts.set_count(count);
  contexts.mutable_data()->resize(runs_.size() * run_bytes);
  if (run_bytes == 0) return;
  const auto data = std::as_writable_bytes(std::span(*contexts.mutable_data()));
  for (std::size_t run = 0; run < runs_.size(); ++run) {
    runs_[run]->Show(count, data.subspan(run * run_bytes, run_bytes));
  }
}

bool Match::Play(const v1::Act& act) {
  if (RepeatsLastBatch(act)) return false;
  Check(act);
  actions_.insert(actions_.end(), act.actions().data(), act.actions().data() + act.actions_size());
  PlayNextBatch();
  return true;
}

void Match::Replay(std::span<const Action> actions) {
  actions_.insert(actions_.end(), actions.begin(), actions.end());
  while (!finished() && (rounds_played_ + next_batch()) * runs_.size() <= actions_.size()) {
    PlayNextBatch();
  }
  if (rounds_played_ * runs_.size() != actions_.size()) {
    throw Error(ErrorCode::kInternal, "the stored actions do not make whole batches");
  }
}

v1::Result Match::Score(const std::stop_token& stop) const {
  return scorer_ ? scorer_->Result(plan_.start) : ScoreMatch(plan_, actions_, stop);
}

bool Match::RepeatsLastBatch(const v1::Act& act) const {
  return rounds_played_ > 0 &&
         act.first_round() + rewards_.size() / runs_.size() == rounds_played_ + 1 &&
         std::ranges::equal(act.actions(), actions().last(rewards_.size()));
}

void Match::Check(const v1::Act& act) const {
  if (finished()) {
    throw Error(ErrorCode::kFailedPrecondition, "the match has ended: all its rounds are played");
  }
  if (act.first_round() != rounds_played_ + 1) {
    const bool played = act.first_round() >= 1 && act.first_round() <= rounds_played_;
    throw Error(ErrorCode::kFailedPrecondition, "out of turn: first_round must be {}, not {}{}",
                rounds_played_ + 1, act.first_round(),
                played ? ", which was played and cannot be changed" : "");
  }
  const std::size_t expected = runs_.size() * next_batch();
  if (std::cmp_not_equal(act.actions_size(), expected)) {
    throw InvalidArgument("expected {} actions ({} runs x {} rounds), got {}", expected,
                          runs_.size(), next_batch(), act.actions_size());
  }
  const std::uint32_t num_actions = plan_.task->spec().num_actions();
  if (const std::uint32_t highest = std::ranges::max(act.actions()); highest >= num_actions) {
    throw InvalidArgument("action {} is out of range: this task's actions are 0 to {}", highest,
                          num_actions - 1);
  }
  if (!act.probabilities().empty() && act.probabilities_size() != act.actions_size()) {
    throw InvalidArgument("expected {} probabilities, one for each action, or none; got {}",
                          expected, act.probabilities_size());
  }
  for (const double probability : act.probabilities()) {
    if (std::isnan(probability) || probability <= 0 || probability > 1) {
      throw InvalidArgument("a chosen action's probability must be above 0 and at most 1, not {}",
                            probability);
    }
  }
}

void Match::PlayNextBatch() {
  const std::size_t count = next_batch();
  const std::span<const Action> batch = actions().subspan(rounds_played_ * runs_.size());
  rewards_.resize(runs_.size() * count);
  if (scorer_) {
    PlayAndScore(batch, count);
  } else {
    for (std::size_t run = 0; run < runs_.size(); ++run) {
      runs_[run]->Play(batch.subspan(run * count, count),
                       std::span(rewards_).subspan(run * count, count));
    }
  }
  rounds_played_ += count;
}

// A few runs at a time, so that their outcomes stay in the cache.
void Match::PlayAndScore(std::span<const Action> batch, std::size_t count) {
  const std::size_t group = std::max<std::size_t>(1, 256 / count);
  std::vector<Outcome> room(group * count);
  for (std::size_t first = 0; first < runs_.size(); first += group) {
    const std::size_t runs = std::min(group, runs_.size() - first);
    const std::span outcomes = std::span(room).first(runs * count);
    for (std::size_t i = 0; i < runs; ++i) {
      runs_[first + i]->Judge(batch.subspan((first + i) * count, count),
                              outcomes.subspan(i * count, count));
    }
    scorer_->Add(first, rounds_played_, count, outcomes);
    std::ranges::transform(outcomes, &rewards_[first * count], &Outcome::observed);
  }
}

}  // namespace arena
