#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "client/model/kernels.h"
#include "client/model/matrix.h"
#include "client/model/reward_model.h"
#include "client/model/split_batch.h"

namespace arena {

// Dense layers with ReLUs between them, and their training step written out: it computes what
// autograd and torch::optim would, up to rounding.
class TunedMlp : public RewardModel {
 public:
  // `sizes` runs from the features to the actions. The weights start at 0.
  TunedMlp(std::span<const std::size_t> sizes, OptimizerOptions optimizer);

  // [input][output], then a row of biases. It never moves, so tensors may point into it.
  Matrix& weights(std::size_t layer) { return layers_[layer].weights.values; }

  void SetBatch(std::span<const float> features) override;
  void Predict(std::span<double> values) override;
  double TrainStep(std::span<const std::uint32_t> actions,
                   std::span<const double> rewards) override;

 private:
  struct Layer {
    Weights weights;
    // The rows of `weights` whose input has ever been other than 0. No other row has a gradient.
    std::vector<std::uint32_t> live_rows;
    Matrix transposed;  // Scratch: [output][input].
    Matrix outputs;     // [round][output], then a column of ones for the next layer's biases.
    Matrix deltas;      // [round][output]: the loss's gradient before the ReLU.
  };

  void Forward();
  void Backward();
  UpdateRule NextUpdateRule();

  OptimizerOptions optimizer_;
  double steps_taken_ = 0;
  std::vector<Layer> layers_;
  std::vector<std::uint8_t> feature_is_live_;
  SplitBatch batch_;
  std::size_t rounds_ = 0;
  bool outputs_are_current_ = false;
};

}  // namespace arena
