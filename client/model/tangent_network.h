#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "client/model/kernels.h"
#include "client/model/matrix.h"
#include "client/model/uncertain_model.h"
#include "common/random.h"

namespace arena {

// The model of NeuralUCB (Zhou, Li and Gu, 2020) and NeuralTS (Zhang, Zhou, Li and Gu, 2021).
//
// With m hidden units and a context x scaled to length 1, the mean for action a is
// f = sqrt(m) v' relu(W_a x). Having one W_a for each action is the papers' disjoint encoding. The
// deviation is sqrt(g' Z^-1 g), where g is f's gradient with respect to the weights, over sqrt(m),
// and Z = lambda I + sum g g' over the rounds played.
//
// As in the papers' experiments, only the diagonal of Z is kept, and the weights follow stochastic
// gradients of the history's loss, sum (f - r)^2 / 2 + m lambda |weights - initial|^2 / 2.
class TangentNetwork : public UncertainModel {
 public:
  struct Training {
    std::size_t hidden;    // m
    std::size_t steps;     // Rounds replayed for each one played.
    double learning_rate;  // The papers' step size, times m.
  };

  // The stream must outlive the network.
  TangentNetwork(const UncertainModelOptions& options, const Training& training,
                 RandomStream& random);

  void Estimate(std::span<const float> features, std::span<double> means,
                std::span<double> deviations) override;
  void Update(std::span<const std::uint32_t> actions, std::span<const double> rewards) override;

 private:
  // A block of weights, and the matching part of the diagonal of Z^-1.
  struct Block {
    Weights weights;
    Matrix initial;
    Matrix variances;
  };

  Block RandomBlock(std::size_t rows, double scale, float pair_sign);
  double Evaluate(std::size_t round, std::size_t action);
  double Deviation(std::size_t round, std::size_t action);  // Follows Evaluate.
  void AddToConfidence(std::size_t round);
  void Replay(std::size_t round);
  std::size_t DrawPastRound();
  void DriftToPrior(std::size_t new_rounds);

  UncertainModelOptions options_;
  Training training_;
  RandomStream& random_;
  std::vector<Block> inputs_;  // W_a, as [feature][unit].
  Block output_;               // v, as one row.

  Matrix contexts_;  // A row for each round of the run.
  std::vector<std::uint32_t> actions_;
  std::vector<double> rewards_;

  // Left by Evaluate: g is `hidden_` for v, and x times `slopes_` for W_a.
  Matrix hidden_;
  Matrix slopes_;

  std::vector<std::uint32_t> every_feature_;
  Matrix squares_;         // Scratch.
  Matrix unit_variances_;  // Scratch.
};

}  // namespace arena
