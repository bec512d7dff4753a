#include "client/adaptive/learner.h"

#include <utility>

#include "client/adaptive/factorizations.h"

namespace arena::adaptive {
namespace {

constexpr double kGuessWeight = 2;    // In observations.
constexpr double kMeanDamping = 0.1;  // Holds the mean back while the data say little about it.

}  // namespace

Forecast::Forecast(MatrixXd means, std::vector<MatrixXd> covariances, double noise)
    : means_(std::move(means)), covariances_(std::move(covariances)), noise_(noise) {}

VectorXd Forecast::Deviations(Index round) const {
  VectorXd variances(means_.rows());
  for (Index action = 0; action < variances.size(); ++action) {
    variances(action) = covariances_[action](round, round);
  }
  return variances.cwiseMax(0).cwiseSqrt();
}

void Forecast::Anticipate(Index round, Index action) {
  MatrixXd& covariance = covariances_[action];
  const VectorXd shared = covariance.col(round);
  covariance.noalias() -= shared / (shared(round) + noise_) * shared.transpose();
}

Learner::Learner(int num_actions, std::vector<FeatureBlock> blocks, Prior prior,
                 const Rounds& rounds)
    : blocks_(std::move(blocks)),
      prior_(std::move(prior)),
      weights_(rounds.features.rows(), num_actions),
      num_rounds_(static_cast<double>(rounds.rewards.size())),
      determined_(VectorXd::Zero(weights_.rows())) {
  VectorXd prior_precision(weights_.rows());
  for (Index block = 0, first = 0; block < std::ssize(blocks_); first += blocks_[block++].size) {
    prior_precision.segment(first, blocks_[block].size).setConstant(1 / prior_.weights[block]);
  }
  std::vector<std::vector<Index>> played(num_actions);
  for (Index round = 0; const auto action : rounds.actions) played[action].push_back(round++);
  const Eigen::Map<const VectorXd> rewards(rounds.rewards.data(), std::ssize(rounds.rewards));

  for (Index action = 0; action < num_actions; ++action) {
    const MatrixXd x = rounds.features(Eigen::placeholders::all, played[action]).cast<double>();
    const VectorXd y = rewards(played[action]).array() - prior_.mean;
    MatrixXd precision = x * x.transpose() / prior_.noise;
    precision.diagonal() += prior_precision;
    const MatrixXd& covariance = covariances_.emplace_back(PositiveInverse(std::move(precision)));
    weights_.col(action) = covariance * (x * y) / prior_.noise;
    squared_error_ += (y - x.transpose() * weights_.col(action)).squaredNorm();
    determined_.array() += 1 - covariance.diagonal().array() * prior_precision.array();
  }
}

Prior Learner::BetterPrior(const Prior& guess) const {
  const auto estimate = [](double squares, double count, double guessed) {
    return (squares + kGuessWeight * guessed) / (count + kGuessWeight);
  };
  Prior better{.mean = prior_.mean + weights_.row(0).sum() / (determined_(0) + kMeanDamping),
               .noise = estimate(squared_error_, num_rounds_ - determined_.sum(), guess.noise)};
  for (Index block = 0, first = 0; block < std::ssize(blocks_); first += blocks_[block++].size) {
    const Index size = blocks_[block].size;
    better.weights.push_back(estimate(weights_.middleRows(first, size).squaredNorm(),
                                      determined_.segment(first, size).sum(),
                                      guess.weights[block]));
  }
  return better;
}

MatrixXd Learner::Means(const MatrixView& features) const {
  return (weights_.transpose() * MatrixXd(features.cast<double>())).array() + prior_.mean;
}

Forecast Learner::Predict(const MatrixView& features) const {
  const MatrixXd x = features.cast<double>();
  std::vector<MatrixXd> between_rounds;
  between_rounds.reserve(covariances_.size());
  for (const MatrixXd& covariance : covariances_) {
    between_rounds.emplace_back(x.transpose() * MatrixXd(covariance * x));
  }
  return {Means(features), std::move(between_rounds), prior_.noise};
}

Surprise Learner::Update(const VectorView& features, Index action, double reward) {
  const VectorXd x = features.cast<double>();
  MatrixXd& covariance = covariances_[action];
  const VectorXd shared = covariance * x;
  const double variance = prior_.noise + x.dot(shared);
  const double residual = reward - prior_.mean - weights_.col(action).dot(x);
  const VectorXd gain = shared / variance;
  weights_.col(action) += residual * gain;
  covariance.noalias() -= gain * shared.transpose();
  return {.residual = residual, .variance = variance, .gain = gain.cast<float>()};
}

}  // namespace arena::adaptive
