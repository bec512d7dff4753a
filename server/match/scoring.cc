#include "server/match/scoring.h"

#include <algorithm>
#include <array>
#include <vector>

#include "common/results.h"
#include "server/match/stopping.h"

namespace arena {
namespace {

constexpr std::uint32_t kMaxCurvePoints = 10'000;
constexpr std::uint32_t kRecoveryWindow = 200;

std::uint32_t DivideRoundingUp(std::uint32_t a, std::uint32_t b) { return (a + b - 1) / b; }

std::uint32_t CurveBinRounds(const v1::TaskSpec& task) {
  // One run's noise-free reward in each round would give away the labels of private data.
  const std::uint32_t narrowest = task.practice() ? 1 : 100;
  return std::max(narrowest, DivideRoundingUp(task.num_rounds(), kMaxCurvePoints));
}

struct OutcomeSums {
  double observed = 0;
  double expected = 0;
  double optimal = 0;
  double best = 0;
  double random = 0;
  double count = 0;

  void Add(const Outcome& outcome) {
    observed += outcome.observed;
    expected += outcome.expected;
    optimal += outcome.optimal;
    best += outcome.best;
    random += outcome.random;
    ++count;
  }

  OutcomeSums& operator+=(const OutcomeSums& other) {
    observed += other.observed;
    expected += other.expected;
    optimal += other.optimal;
    best += other.best;
    random += other.random;
    count += other.count;
    return *this;
  }

  double Regret() const { return (best - expected) / count; }
};

// Sums one run's outcomes by phase, and times its recovery from each change.
class RunTally {
 public:
  explicit RunTally(int num_phases)
      : phases_(num_phases),
        recovered_after_(num_phases),
        excess_history_(num_phases > 1 ? kRecoveryWindow : 0) {}

  static std::size_t Bytes(std::size_t num_phases) {
    return sizeof(RunTally) + num_phases * (sizeof(OutcomeSums) + sizeof(std::uint32_t)) +
           (num_phases > 1 ? kRecoveryWindow * sizeof(double) : 0);
  }

  void Add(const Outcome& outcome) {
    phases_[outcome.phase].Add(outcome);
    if (outcome.phase > 0 && recovered_after_[outcome.phase] == 0) WatchRecovery(outcome);
  }

  // The result of this run alone.
  v1::Result Result() const {
    v1::Score score;
    OutcomeSums all;
    for (std::size_t phase = 0; phase < phases_.size(); ++phase) {
      const OutcomeSums& sums = phases_[phase];
      all += sums;
      score.mutable_observed()->add_phases(sums.observed / sums.count);
      score.mutable_expected()->add_phases(sums.expected / sums.count);
      score.mutable_optimal()->add_phases(sums.optimal / sums.count);
      score.add_phase_regrets(sums.Regret());
      if (phase == 0) continue;
      v1::Recovery& recovery = *score.add_recoveries();
      recovery.set_runs(recovered_after_[phase] > 0 ? 1 : 0);
      recovery.set_rounds(recovered_after_[phase]);
    }
    score.mutable_observed()->set_overall(all.observed / all.count);
    score.mutable_expected()->set_overall(all.expected / all.count);
    score.mutable_optimal()->set_overall(all.optimal / all.count);
    score.set_regret(all.Regret());

    v1::Result result;
    result.set_runs(1);
    *result.mutable_observed() = score.observed();
    *result.mutable_expected() = score.expected();
    *result.mutable_optimal() = score.optimal();
    result.set_regret(score.regret());
    *result.mutable_phase_regrets() = score.phase_regrets();
    *result.mutable_recoveries() = score.recoveries();
    result.set_oracle_reward(all.best / all.count);
    result.set_random_reward(all.random / all.count);
    *result.add_scores() = std::move(score);
    return result;
  }

 private:
  void WatchRecovery(const Outcome& outcome) {
    const OutcomeSums& phase = phases_[outcome.phase];
    const auto rounds = static_cast<std::uint32_t>(phase.count);
    // The phase's regret so far, less half of random play's.
    const double excess = (phase.best - phase.expected) - (phase.best - phase.random) / 2;
    double& window_ago = excess_history_[rounds % kRecoveryWindow];
    if (rounds >= kRecoveryWindow && excess < (rounds == kRecoveryWindow ? 0 : window_ago)) {
      recovered_after_[outcome.phase] = rounds;
    }
    window_ago = excess;
  }

  std::vector<OutcomeSums> phases_;
  std::vector<std::uint32_t> recovered_after_;  // 0 until it has.
  std::vector<double> excess_history_;
};

// Sums all runs' outcomes by round.
class CurveTally {
 public:
  explicit CurveTally(const v1::TaskSpec& task)
      : bin_rounds_(CurveBinRounds(task)),
        bins_(DivideRoundingUp(task.num_rounds(), bin_rounds_)) {}

  void Add(std::uint32_t rounds_before, const Outcome& outcome) {
    bins_[rounds_before / bin_rounds_].Add(outcome);
  }

  v1::Curves Curves() const {
    v1::Curves curves;
    curves.set_bin_rounds(bin_rounds_);
    for (const OutcomeSums& bin : bins_) {
      curves.add_observed(static_cast<float>(bin.observed / bin.count));
      curves.add_expected(static_cast<float>(bin.expected / bin.count));
      curves.add_optimal(static_cast<float>(bin.optimal / bin.count));
    }
    return curves;
  }

 private:
  std::uint32_t bin_rounds_;
  std::vector<OutcomeSums> bins_;
};

}  // namespace

struct Scorer::Tallies {
  std::vector<RunTally> runs;
  CurveTally curves;
};

Scorer::Scorer(const MatchPlan& plan)
    : tallies_(
          std::make_unique<Tallies>(std::vector(plan.runs(), RunTally(plan.task->num_phases())),
                                    CurveTally(plan.task->spec()))) {}

Scorer::~Scorer() = default;

std::size_t Scorer::Bytes(const MatchPlan& plan) {
  return sizeof(Tallies) + plan.runs() * RunTally::Bytes(plan.task->num_phases()) +
         std::min(plan.rounds(), kMaxCurvePoints) * sizeof(OutcomeSums);
}

void Scorer::Add(std::uint32_t first_run, std::uint32_t rounds_before, std::uint32_t rounds,
                 std::span<const Outcome> outcomes) {
  RunTally* run = &tallies_->runs[first_run];
  std::uint32_t round = 0;
  for (const Outcome& outcome : outcomes) {
    run->Add(outcome);
    tallies_->curves.Add(rounds_before + round, outcome);
    if (++round < rounds) continue;
    round = 0;
    ++run;
  }
}

v1::Result Scorer::Result(const v1::Start& start) const {
  v1::Result result;
  for (const RunTally& run : tallies_->runs) MergeResult(run.Result(), result);
  result.set_agent(start.agent());
  *result.mutable_params() = start.params();
  result.set_task(start.task());
  *result.mutable_curves() = tallies_->curves.Curves();
  return result;
}

v1::Result ScoreMatch(const MatchPlan& plan, std::span<const Action> actions,
                      const std::stop_token& stop) {
  Scorer scorer(plan);
  std::array<Outcome, 256> outcomes{};
  for (std::uint32_t number = 0; number < plan.runs(); ++number) {
    std::vector<Action> chosen = plan.OfRun(number, actions);
    chosen.resize(plan.rounds(), kRandomPlay);
    const std::unique_ptr<Run> run = plan.NewRun(number);
    for (std::uint32_t round = 0; round < chosen.size(); round += outcomes.size()) {
      ThrowIfStopping(stop);
      const std::span judged(outcomes.data(), std::min(outcomes.size(), chosen.size() - round));
      run->Judge(std::span(chosen).subspan(round, judged.size()), judged);
      scorer.Add(number, round, judged.size(), judged);
    }
  }
  v1::Result result = scorer.Result(plan.start);
  result.set_abandoned(actions.size() < plan.moves() ? plan.runs() : 0);
  return result;
}

std::size_t MaxResultBytes(const Task& task, std::uint32_t runs) {
  // Four doubles and a Recovery for each phase; four doubles and the tags besides.
  const std::size_t score_bytes = task.num_phases() * std::size_t{48} + 64;
  return (runs + 2) * score_bytes + 3 * sizeof(float) * kMaxCurvePoints;
}

}  // namespace arena
