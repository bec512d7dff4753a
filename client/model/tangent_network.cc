#include "client/model/tangent_network.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>

#include "client/model/limits.h"
#include "client/model/numeric_scope.h"

namespace arena {
namespace {

// W starts at a tenth of the size that the papers' proofs take, and near that of their authors'
// code. Larger random weights drown what the first thousand rounds can teach.
constexpr double kInputScale = 0.1;

float Dot(std::span<const float> left, std::span<const float> right) {
  return std::transform_reduce(left.begin(), left.end(), right.begin(), 0.0F);
}

// Adds (scale * gradient)^2 to each 1 / variance.
void Tighten(std::span<float> variances, float scale, std::span<const float> gradient) {
  for (std::size_t i = 0; i < variances.size(); ++i) {
    const float slope = scale * gradient[i];
    variances[i] /= 1 + variances[i] * slope * slope;
  }
}

}  // namespace

TangentNetwork::TangentNetwork(const UncertainModelOptions& options, const Training& training,
                               RandomStream& random)
    : options_(options),
      training_(training),
      random_(random),
      hidden_(1, training.hidden),
      slopes_(1, training.hidden),
      every_feature_(options.features),
      squares_(1, options.features),
      unit_variances_(1, training.hidden) {
  if (training.hidden % 2 != 0) throw InvalidArgument("`hidden` must be even: units come in pairs");
  const std::size_t weights = options.actions * options.features * hidden_.stride();
  CheckModelSize(static_cast<double>(3 * weights * sizeof(float)), "lower `hidden`");
  CheckModelSize(static_cast<double>(options.rounds * squares_.stride() * sizeof(float)),
                 "the task is too long for an agent that keeps every context");
  contexts_ = Matrix(options.rounds, options.features);
  std::iota(every_feature_.begin(), every_feature_.end(), 0);
  for (std::size_t action = 0; action < options.actions; ++action) {
    inputs_.push_back(RandomBlock(options.features, kInputScale, 1));
  }
  output_ = RandomBlock(1, 1, -1);
}

// Units come in pairs with equal inputs and opposite outputs, so that f starts at 0 everywhere.
TangentNetwork::Block TangentNetwork::RandomBlock(std::size_t rows, double scale, float pair_sign) {
  const double deviation = scale * std::sqrt(2.0 / static_cast<double>(training_.hidden));
  Matrix weights(rows, training_.hidden);
  Matrix variances(rows, training_.hidden);
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t unit = 0; unit < training_.hidden; unit += 2) {
      weights[row][unit] = static_cast<float>(deviation * random_.Normal());
      weights[row][unit + 1] = pair_sign * weights[row][unit];
    }
    std::ranges::fill(variances[row], static_cast<float>(1 / options_.lambda));
  }
  return {{weights}, weights, variances};
}

void TangentNetwork::Estimate(std::span<const float> features, std::span<double> means,
                              std::span<double> deviations) {
  const NumericScope scope;
  const std::size_t rounds = features.size() / options_.features;
  for (std::size_t round = 0; round < rounds; ++round) {
    const auto context = features.subspan(round * options_.features, options_.features);
    const float scale = 1 / std::sqrt(Dot(context, context));
    std::ranges::transform(context, contexts_[actions_.size() + round].begin(),
                           [scale](float feature) { return scale * feature; });
  }
  for (std::size_t action = 0; action < options_.actions; ++action) {
    for (std::size_t round = 0; round < rounds; ++round) {
      means[round * options_.actions + action] = Evaluate(actions_.size() + round, action);
      deviations[round * options_.actions + action] = Deviation(actions_.size() + round, action);
    }
  }
}

void TangentNetwork::Update(std::span<const std::uint32_t> actions,
                            std::span<const double> rewards) {
  const NumericScope scope;
  const std::size_t first = actions_.size();
  actions_.insert(actions_.end(), actions.begin(), actions.end());
  rewards_.insert(rewards_.end(), rewards.begin(), rewards.end());
  for (std::size_t round = first; round < actions_.size(); ++round) AddToConfidence(round);
  for (std::size_t step = 0; step < training_.steps * actions.size(); ++step)
    Replay(DrawPastRound());
  DriftToPrior(actions.size());
}

double TangentNetwork::Evaluate(std::size_t round, std::size_t action) {
  Multiply(contexts_.View().Rows(round, 1), inputs_[action].weights.values, hidden_);
  const std::span<float> hidden = hidden_[0];
  const std::span<float> slopes = slopes_[0];
  const std::span<const float> output = output_.weights.values[0];
  for (std::size_t unit = 0; unit < hidden.size(); ++unit) {
    const float weight = output[unit];
    slopes[unit] = hidden[unit] > 0 ? weight : 0;
    hidden[unit] = std::max(hidden[unit], 0.0F);
  }
  return std::sqrt(training_.hidden) * Dot(output, hidden);
}

double TangentNetwork::Deviation(std::size_t round, std::size_t action) {
  std::ranges::transform(contexts_[round], contexts_[round], squares_[0].begin(),
                         std::multiplies());
  Multiply(squares_.View(), inputs_[action].variances, unit_variances_);

  // Without the least term, a context that wakes no unit would seem to be known for certain.
  double variance = std::numeric_limits<float>::min();
  for (std::size_t unit = 0; unit < training_.hidden; ++unit) {
    variance += slopes_[0][unit] * slopes_[0][unit] * unit_variances_[0][unit] +
                hidden_[0][unit] * hidden_[0][unit] * output_.variances[0][unit];
  }
  return std::sqrt(variance);
}

void TangentNetwork::AddToConfidence(std::size_t round) {
  Evaluate(round, actions_[round]);
  for (const std::size_t feature : every_feature_) {
    Tighten(inputs_[actions_[round]].variances[feature], contexts_[round][feature], slopes_[0]);
  }
  Tighten(output_.variances[0], 1, hidden_[0]);
}

// One step down this round's squared error, cut short where it would overshoot the reward.
void TangentNetwork::Replay(std::size_t round) {
  const double error = Evaluate(round, actions_[round]) - rewards_[round];
  const double steepness = Dot(slopes_[0], slopes_[0]) + Dot(hidden_[0], hidden_[0]);
  const double rate = std::min(training_.learning_rate, 1 / steepness);
  const UpdateRule rule{.rate = static_cast<float>(rate * error / std::sqrt(training_.hidden))};

  Descend(contexts_.View().Rows(round, 1).Transposed(), slopes_, every_feature_, rule,
          inputs_[actions_[round]].weights);
  for (std::size_t unit = 0; unit < training_.hidden; ++unit) {
    output_.weights.values[0][unit] -= rule.rate * hidden_[0][unit];
  }
}

// A round's chance goes as discount^age.
std::size_t TangentNetwork::DrawPastRound() {
  const std::size_t rounds = actions_.size();
  if (options_.discount == 1) return random_.Below(rounds);
  const auto age =
      static_cast<std::size_t>(std::log(random_.Uniform()) / std::log(options_.discount));
  return rounds - 1 - age % rounds;
}

// Applies at once the regulariser's share of this batch's steps, and the discount on Z.
void TangentNetwork::DriftToPrior(std::size_t new_rounds) {
  const double discount = options_.discount;
  const auto rounds = static_cast<double>(actions_.size());
  const double history = discount == 1 ? rounds : (1 - std::pow(discount, rounds)) / (1 - discount);
  const auto steps = static_cast<double>(training_.steps * new_rounds);
  const auto pull =
      static_cast<float>(-std::expm1(-steps * training_.learning_rate * options_.lambda / history));
  const auto kept = static_cast<float>(std::pow(discount, new_rounds));
  const auto restored = static_cast<float>((1 - kept) * options_.lambda);
  const auto drift = [&](Block& block) {
    for (std::size_t row = 0; row < block.initial.rows(); ++row) {
      const std::span<float> weights = block.weights.values[row];
      const std::span<const float> initial = block.initial[row];
      for (std::size_t i = 0; i < weights.size(); ++i)
        weights[i] += pull * (initial[i] - weights[i]);
      if (discount == 1) continue;
      for (float& variance : block.variances[row]) variance /= kept + restored * variance;
    }
  };
  std::ranges::for_each(inputs_, drift);
  drift(output_);
}

}  // namespace arena
