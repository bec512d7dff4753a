#include "client/adaptive/change_detector.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace arena::adaptive {
namespace {

constexpr std::array<double, 2> kBreadthPrior = {1 - 0.8, 0.8};
constexpr double kBroadGroupChance = 0.9;
constexpr double kGreedyCellChance = 0.1;  // That the cell which shifts is the greedy one.
constexpr Index kCandidatesPerWidth = 3;
constexpr double kMaxLogFactor = 50;  // Far beyond doubt, and far from overflow.

double ChanceAboveZero(Normal x) { return std::erfc(-x.mean / std::sqrt(2 * x.variance)) / 2; }

// E[max(x - level, 0)].
double ExpectedExcess(Normal x, double level) {
  x.mean -= level;
  const double density_term = std::sqrt(x.variance / (2 * std::numbers::pi)) *
                              std::exp(-x.mean * x.mean / (2 * x.variance));
  return density_term + x.mean * ChanceAboveZero(x);
}

Normal Posterior(Normal prior, double score, double information) {
  const double variance = 1 / (information + 1 / prior.variance);
  return {.mean = variance * (score + prior.mean / prior.variance), .variance = variance};
}

// How much likelier the data are with a shift than without: the Savage-Dickey ratio at zero.
double BayesFactor(Normal prior, Normal posterior) {
  const auto log_density_at_zero = [](Normal x) {
    return -(x.mean * x.mean / x.variance + std::log(x.variance)) / 2;
  };
  const double log_factor = log_density_at_zero(prior) - log_density_at_zero(posterior);
  return std::exp(std::min(log_factor, kMaxLogFactor));
}

}  // namespace

ChangeDetector::ChangeDetector(int num_actions, double hazard)
    : num_actions_(num_actions),
      hazard_(hazard),
      group_chance_{1.0 / num_actions, kBroadGroupChance} {}

void ChangeDetector::AddCandidate(Index round, Index count) {
  candidates_.push_back({.round = round, .prior_odds = hazard_ * static_cast<double>(count)});
  // Only a few of each doubling width remain, so their number grows as the logarithm of time.
  for (Index newest = std::ssize(candidates_) - 1; newest >= kCandidatesPerWidth;
       newest -= kCandidatesPerWidth) {
    const auto oldest = candidates_.begin() + (newest - kCandidatesPerWidth);
    if (oldest->width != candidates_[newest].width) break;
    oldest->width *= 2;
    oldest->prior_odds += std::next(oldest)->prior_odds;
    candidates_.erase(std::next(oldest));
  }
}

void ChangeDetector::Observe(const Clue& clue, Normal shift) {
  for (Candidate& candidate : candidates_) {
    GroupEvidence& group = candidate.groups[clue.cell.group];
    Evidence& cell = group.cells[clue.cell.action];
    cell.score += cell.visible * clue.residual / clue.variance;
    cell.information += cell.visible * cell.visible / clue.variance;
    cell.visible *= 1 - clue.absorbed;

    const Normal posterior = Posterior(shift, cell.score, cell.information);
    cell.bayes_factor = BayesFactor(shift, posterior);
    if (clue.cell.action != clue.cell.group) {
      // That a worse action has become worse still is no reason to start again.
      cell.bayes_factor *= ChanceAboveZero(posterior) / ChanceAboveZero(shift);
    }

    const double before = std::exchange(group.bayes_factor, 1);
    for (const auto& [action, evidence] : group.cells) {
      group.bayes_factor += CellPrior({clue.cell.group, action}) * (evidence.bayes_factor - 1);
    }
    for (std::size_t breadth = 0; breadth < kBreadths; ++breadth) {
      candidate.log_bayes_factors[breadth] +=
          std::log(GroupFactor(breadth, group.bayes_factor) / GroupFactor(breadth, before));
    }
  }
}

double ChangeDetector::Odds() const {
  double odds = 0;
  for (const Candidate& candidate : candidates_) odds += OddsOf(candidate);
  return odds;
}

Index ChangeDetector::ChangeRound() const {
  double remaining = Odds() * .5;
  for (const Candidate& candidate : candidates_) {
    remaining -= OddsOf(candidate);
    if (remaining <= 0) return candidate.round;
  }
  return candidates_.back().round;
}

VectorXd ChangeDetector::ExpectedGains(Index group, const std::vector<Normal>& shifts,
                                       const VectorXd& gaps) const {
  VectorXd unplayed(num_actions_);  // The gain if the cell has shifted, with no evidence on it.
  for (Index action = 0; action < num_actions_; ++action) {
    unplayed(action) = ExpectedExcess(shifts[action], gaps(action));
  }
  const GroupEvidence unseen;
  VectorXd gains = VectorXd::Zero(num_actions_);
  for (const Candidate& candidate : candidates_) {
    const auto found = candidate.groups.find(group);
    const GroupEvidence& evidence = found == candidate.groups.end() ? unseen : found->second;
    // The odds of a change here that touches this group, leaving out the group's own evidence.
    double odds = 0;
    for (std::size_t breadth = 0; breadth < kBreadths; ++breadth) {
      odds += OddsOf(candidate, breadth) * group_chance_[breadth] /
              GroupFactor(breadth, evidence.bayes_factor);
    }
    gains += odds * unplayed;
    for (const auto& [action, cell] : evidence.cells) {
      const Normal posterior = Posterior(shifts[action], cell.score, cell.information);
      const double played = cell.bayes_factor * ExpectedExcess(posterior, gaps(action));
      gains(action) += odds * (played - unplayed(action));
    }
  }
  for (Index action = 0; action < num_actions_; ++action)
    gains(action) *= CellPrior({group, action});
  return gains / (1 + Odds());
}

double ChangeDetector::CellPrior(Cell cell) const {
  return cell.action == cell.group ? kGreedyCellChance
                                   : (1 - kGreedyCellChance) / (num_actions_ - 1);
}

// A group's Bayes factor for a change that may or may not have touched it.
double ChangeDetector::GroupFactor(std::size_t breadth, double bayes_factor) const {
  return 1 + group_chance_[breadth] * (bayes_factor - 1);
}

double ChangeDetector::OddsOf(const Candidate& candidate, std::size_t breadth) {
  return candidate.prior_odds * kBreadthPrior[breadth] *
         std::exp(std::min(candidate.log_bayes_factors[breadth], 10 * kMaxLogFactor));
}

double ChangeDetector::OddsOf(const Candidate& candidate) {
  return OddsOf(candidate, 0) + OddsOf(candidate, 1);
}

}  // namespace arena::adaptive
