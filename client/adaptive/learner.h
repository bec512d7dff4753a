#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "client/adaptive/matrix.h"

namespace arena::adaptive {

// A view of what was seen, played and earned in some rounds.
struct Rounds {
  MatrixView features;
  std::span<const std::uint32_t> actions;
  std::span<const double> rewards;
};

// What a learner assumes before it sees a reward.
struct Prior {
  double mean = 0;              // Of every action's reward.
  double noise = 0;             // The variance of a reward around its expectation.
  std::vector<double> weights;  // The variance of a weight, for each block of features.
};

// A learner's beliefs about the expected rewards in a batch of rounds.
class Forecast {
 public:
  // `means` is actions by rounds. Each action has a covariance between the rounds.
  Forecast(MatrixXd means, std::vector<MatrixXd> covariances, double noise);

  const MatrixXd& means() const { return means_; }
  VectorXd Deviations(Index round) const;

  // Allows for a reward that is on its way: it will settle doubts about similar rounds too.
  void Anticipate(Index round, Index action);

 private:
  MatrixXd means_;
  std::vector<MatrixXd> covariances_;
  double noise_;
};

// How a reward differed from its prediction, and what the learner made of it.
struct Surprise {
  double residual = 0;
  double variance = 0;  // Of the residual: the noise and the learner's own doubt.
  Vector gain;          // The action's weights moved by gain × residual.
};

// One Bayesian linear regression for each action. The first feature must be the constant 1.
class Learner {
 public:
  // The posterior after `rounds`.
  Learner(int num_actions, std::vector<FeatureBlock> blocks, Prior prior, const Rounds& rounds);

  // The prior under which the constructor's rounds would have been likelier: one of MacKay's
  // evidence updates, drawn toward `guess` as if by a few more observations.
  Prior BetterPrior(const Prior& guess) const;

  // Expected rewards, actions by rounds.
  MatrixXd Means(const MatrixView& features) const;
  Forecast Predict(const MatrixView& features) const;

  // Learns from one more round, as a Kalman filter.
  Surprise Update(const VectorView& features, Index action, double reward);

  double noise() const { return prior_.noise; }

 private:
  std::vector<FeatureBlock> blocks_;
  Prior prior_;
  MatrixXd weights_;  // Features by actions.
  std::vector<MatrixXd> covariances_;

  // How the constructor's rounds were fitted.
  double num_rounds_ = 0;
  double squared_error_ = 0;
  VectorXd determined_;  // For each feature, how many actions' weights the data settled.
};

}  // namespace arena::adaptive
