#pragma once

#include <array>
#include <map>
#include <vector>

#include "client/adaptive/gaps.h"
#include "client/adaptive/matrix.h"

namespace arena::adaptive {

// A normal distribution.
struct Normal {
  double mean = 0;
  double variance = 0;
};

// One reward, as evidence of a change.
struct Clue {
  Cell cell;
  double residual = 0;  // The reward less the learner's prediction.
  double variance = 0;  // Of the residual, if nothing has changed.
  double absorbed =
      0;  // The share of it by which the learner's prediction for the cell then moved.
};

// Weighs, by Bayes' rule, whether the rewards have changed, when, and in which cells.
//
// A change touches either a few groups or most of them, and in each of those it shifts one cell.
// So a cell found unchanged makes the others of its group more suspect, and a cell found changed
// makes every group more suspect.
class ChangeDetector {
 public:
  // `hazard` is the chance of a change in any one round.
  ChangeDetector(int num_actions, double hazard);

  // Starts to consider a change at `round`, which stands for the `count` rounds from there on.
  void AddCandidate(Index round, Index count);

  // `shift` is what a change would add to the cell's reward. Its variance must be positive.
  void Observe(const Clue& clue, Normal shift);

  // The odds of a change at any of the candidates, against none.
  double Odds() const;

  // When the change came, if it did: the posterior median. There must be a candidate.
  Index ChangeRound() const;

  // For each action in a group, the expected amount by which a change has lifted it above the
  // greedy action. `shifts` and `gaps` are by action.
  VectorXd ExpectedGains(Index group, const std::vector<Normal>& shifts,
                         const VectorXd& gaps) const;

 private:
  // What the rewards since one candidate say about a shift in one cell.
  struct Evidence {
    double score = 0;  // The slope and curvature of the shift's log-likelihood at zero.
    double information = 0;
    double visible = 1;  // The share of a shift that the learner would not have absorbed by now.
    double bayes_factor = 1;
  };
  struct GroupEvidence {
    std::map<Index, Evidence> cells;  // Those played, by action.
    double bayes_factor = 1;
  };
  static constexpr std::size_t kBreadths = 2;
  struct Candidate {
    Index round = 0;
    Index width = 1;  // How many candidates have merged into this one.
    double prior_odds = 0;
    std::map<Index, GroupEvidence> groups;              // Those seen.
    std::array<double, kBreadths> log_bayes_factors{};  // For a narrow change, and a broad one.
  };

  double CellPrior(Cell cell) const;
  double GroupFactor(std::size_t breadth, double bayes_factor) const;
  static double OddsOf(const Candidate& candidate, std::size_t breadth);
  static double OddsOf(const Candidate& candidate);

  int num_actions_;
  double hazard_;
  std::array<double, kBreadths> group_chance_;  // That a change of each breadth touches a group.
  std::vector<Candidate> candidates_;           // Oldest first.
};

}  // namespace arena::adaptive
