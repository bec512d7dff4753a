#include "client/model/tuned_mlp.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "client/model/numeric_scope.h"

namespace arena {
namespace {

constexpr double kAdamEpsilon = 1e-8;

void AddTo(std::span<float> total, std::span<const float> row) {
  for (std::size_t i = 0; i < total.size(); ++i) total[i] += row[i];
}

}  // namespace

TunedMlp::TunedMlp(std::span<const std::size_t> sizes, OptimizerOptions optimizer)
    : optimizer_(optimizer), feature_is_live_(sizes.front() + 1), batch_(sizes.front()) {
  for (std::size_t i = 1; i < sizes.size(); ++i) {
    const std::size_t inputs = sizes[i - 1];
    const std::size_t outputs = sizes[i];
    const Matrix zeros(inputs + 1, outputs);
    Layer& layer = layers_.emplace_back();
    layer.weights = optimizer.adam ? Weights{zeros, zeros, zeros} : Weights{zeros};
    layer.outputs = Matrix(0, outputs + 1);
    layer.deltas = Matrix(0, outputs);
    if (i == 1) continue;
    layer.transposed = Matrix(outputs, inputs);
    layer.live_rows.resize(inputs + 1);
    std::iota(layer.live_rows.begin(), layer.live_rows.end(), 0);
  }
}

void TunedMlp::SetBatch(std::span<const float> features) {
  batch_.Assign(features);
  rounds_ = batch_.ByRound().rows - 1;
  outputs_are_current_ = false;
  for (Layer& layer : layers_) {
    // The last row is the background's; only the first layer uses it.
    layer.outputs.SetRows(rounds_ + 1);
    layer.deltas.SetRows(rounds_ + 1);
  }

  const SparseView by_feature = batch_.ByFeature();
  std::vector<std::uint32_t>& live_rows = layers_.front().live_rows;
  live_rows.clear();
  for (std::uint32_t feature = 0; feature < by_feature.rows; ++feature) {
    if (by_feature.starts[feature] < by_feature.starts[feature + 1]) feature_is_live_[feature] = 1;
    if (feature_is_live_[feature] != 0) live_rows.push_back(feature);
  }
}

void TunedMlp::Predict(std::span<double> values) {
  const NumericScope scope;
  Forward();
  const std::size_t num_actions = layers_.back().deltas.columns();
  for (std::size_t round = 0; round < rounds_; ++round) {
    std::ranges::copy(layers_.back().outputs[round].first(num_actions),
                      &values[round * num_actions]);
  }
}

double TunedMlp::TrainStep(std::span<const std::uint32_t> actions,
                           std::span<const double> rewards) {
  const NumericScope scope;
  Forward();
  Layer& last = layers_.back();
  const double share = 1.0 / static_cast<double>(rounds_);
  double loss = 0;
  for (std::size_t round = 0; round < rounds_; ++round) {
    const double error = last.outputs[round][actions[round]] - rewards[round];
    loss += share * error * error;
    std::ranges::fill(last.deltas[round], 0);
    last.deltas[round][actions[round]] = static_cast<float>(2 * share * error);
  }
  Backward();
  return loss;
}

void TunedMlp::Forward() {
  if (outputs_are_current_) return;
  outputs_are_current_ = true;

  Layer& first = layers_.front();
  Multiply(batch_.ByRound(), first.weights.values, first.outputs);
  for (std::size_t round = 0; round < rounds_; ++round) {
    AddTo(first.outputs[round].first(first.deltas.columns()), first.outputs[rounds_]);
  }

  for (std::size_t i = 1; i < layers_.size(); ++i) {
    Matrix& inputs = layers_[i - 1].outputs;
    for (std::size_t round = 0; round < rounds_; ++round) {
      for (float& input : inputs[round].first(inputs.columns() - 1)) input = std::max(input, 0.0F);
      inputs[round].back() = 1;
    }
    Multiply(inputs.View().Rows(0, rounds_), layers_[i].weights.values, layers_[i].outputs);
  }
}

// Carries the last layer's deltas back, and updates each layer once its old weights have served.
void TunedMlp::Backward() {
  outputs_are_current_ = false;
  const UpdateRule rule = NextUpdateRule();

  for (std::size_t i = layers_.size() - 1; i > 0; --i) {
    Layer& layer = layers_[i];
    Layer& below = layers_[i - 1];
    layer.transposed.CopyFrom(layer.weights.values.View().Transposed());
    Multiply(layer.deltas.View().Rows(0, rounds_), layer.transposed, below.deltas);
    for (std::size_t round = 0; round < rounds_; ++round) {
      const std::span<const float> outputs = below.outputs[round];
      const std::span<float> deltas = below.deltas[round];
      for (std::size_t unit = 0; unit < deltas.size(); ++unit) {
        const float delta = deltas[unit];
        deltas[unit] = outputs[unit] == 0 ? 0 : delta;
      }
    }
    Descend(below.outputs.View().Rows(0, rounds_).Transposed(), layer.deltas, layer.live_rows, rule,
            layer.weights);
  }

  // Every round contains the background, so its deltas are the sum of theirs.
  Layer& first = layers_.front();
  std::ranges::fill(first.deltas[rounds_], 0);
  for (std::size_t round = 0; round < rounds_; ++round) {
    AddTo(first.deltas[rounds_], first.deltas[round]);
  }
  Descend(batch_.ByFeature(), first.deltas, first.live_rows, rule, first.weights);
}

UpdateRule TunedMlp::NextUpdateRule() {
  if (!optimizer_.adam) return {.rate = static_cast<float>(optimizer_.learning_rate)};
  ++steps_taken_;
  // Adam's corrected moments are the decayed sums over their total weights.
  const auto total_weight = [&](double beta) {
    return (1 - std::pow(beta, steps_taken_)) / (1 - beta);
  };
  const double root = std::sqrt(total_weight(UpdateRule::kBeta2));
  const double rate = optimizer_.learning_rate * root / total_weight(UpdateRule::kBeta1);
  return {.adam = true,
          .rate = static_cast<float>(rate),
          .epsilon = static_cast<float>(kAdamEpsilon * root)};
}

}  // namespace arena
